#pragma once

#include <json/value.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tunewright::inline support {

// Another program's JSON file. One of its members may be a long list of entries, which are parsed
// one at a time: so memory stays near the size of the file, and the file may end inside the list.
// Every error is an InputError that names the file, and the line where there is one.
class JsonFile {
 public:
  // The list is the first array or object under one of `list_names`.
  JsonFile(const std::filesystem::path& file, std::string text,
           const std::vector<std::string_view>& list_names = {});

  // With the list empty.
  const Json::Value& root() const { return root_; }
  // What the offsets of root()'s values refer to, in a file with no list.
  std::string_view text() const { return text_; }
  const std::string& list_name() const { return list_name_; }

  // An InputError from `read` gets the entry's line. Returns a warning if the file ends early.
  std::string for_each_entry(const std::function<void(const Json::Value&)>& read) const;

  // "run.json:12", for a value under root() in a file with no list.
  std::string origin(const Json::Value& value) const { return origin_at(value.getOffsetStart()); }

 private:
  void find_list(const std::vector<std::string_view>& names);
  std::string without_entries() const;
  std::string origin_at(std::size_t offset) const;

  std::string name_;
  std::string text_;
  Json::Value root_;
  std::string list_name_;
  std::vector<std::size_t> cuts_;  // the list's opening bracket, its commas, and its end
};

// Null if `object` is no object or lacks the member.
const Json::Value& member(const Json::Value& object, std::string_view name);

// Empty unless the member is a string.
std::string text_member(const Json::Value& object, const std::string& name);

// A number, also in quotes.
std::optional<double> number_in(const Json::Value& json);

}  // namespace tunewright::inline support
