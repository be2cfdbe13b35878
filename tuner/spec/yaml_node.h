#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tunewright::inline spec {

// A YAML value that knows where it was written, with merge keys expanded and repeated keys refused.
// Every accessor throws an InputError with file and line where the value has another shape.
class YamlNode {
 public:
  struct Member;

  static YamlNode load(const std::filesystem::path& file);

  bool is_map() const { return kind_ == Kind::map; }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_text(std::string_view text) const { return kind_ == Kind::scalar && text_ == text; }

  const std::string& text() const;
  bool flag() const;

  // The position of this word in `words`.
  std::size_t choice(std::string_view what, std::span<const std::string_view> words) const;

  // A lone value is a list of one, and an empty value a list or map of none.
  std::span<const YamlNode> items() const;
  std::span<const Member> entries() const;

  void allow_keys(const std::vector<std::string>& keys) const;
  const YamlNode* find(std::string_view key) const;
  const YamlNode& at(std::string_view key) const;

  // Takes the keys that this map lacks from `base`. Under the `merged` keys it does that one level
  // down too, keeping the base's order.
  void inherit(const YamlNode& base, std::span<const std::string_view> merged);

  // That of the file which it was written in.
  const std::filesystem::path& folder() const { return *folder_; }
  // "spec.yaml:12"
  const std::string& origin() const { return origin_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  friend class YamlLoader;
  enum class Kind { null, scalar, list, map };

  Kind kind_ = Kind::null;
  std::string origin_;
  std::shared_ptr<const std::filesystem::path> folder_;
  std::string label_;  // how messages refer to it
  std::string text_;
  std::vector<YamlNode> items_;
  std::vector<Member> entries_;
};

struct YamlNode::Member {
  YamlNode key;
  YamlNode value;
};

}  // namespace tunewright::inline spec
