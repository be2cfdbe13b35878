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

  // "spec.yaml:12"
  const std::string& origin() const { return origin_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  friend class YamlLoader;
  enum class Kind { null, scalar, list, map };

  Kind kind_ = Kind::null;
  std::string origin_;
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
