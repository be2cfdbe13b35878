#include "tuner/support/json_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/support/files.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"
#include "tuner/support/number_text.h"

namespace tunewright::inline support {
namespace {

constexpr std::string_view kBlank = " \t\r\n";

// Where the string that opens at `quote` ends. A line's end stops one that is never closed.
std::size_t end_of_string(std::string_view text, std::size_t quote) {
  std::size_t i = quote + 1;
  while (i < text.size() && text[i] != '"' && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return i;
}

}  // namespace

JsonFile::JsonFile(const std::filesystem::path& file, std::string text,
                   const std::vector<std::string_view>& list_names)
    : name_(file.string()), text_(std::move(text)) {
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, 3);  // the parser's offsets leave it out
  find_list(list_names);
  try {
    root_ = cuts_.empty() ? parse_json(text_) : parse_json(without_entries());
  } catch (const JsonError& error) {
    throw InputError(fmt::format("{}:{}: {} (the file is cut off, or is not JSON in UTF-8)", name_,
                                 error.line, error.what()));
  }
}

// Every line keeps its number.
std::string JsonFile::without_entries() const {
  std::string frame = text_.substr(0, cuts_[0] + 1);
  frame.append(std::count(&text_[cuts_[0]], &text_[cuts_.back()], '\n'), '\n');
  const bool is_whole = text_.find_first_not_of(kBlank, cuts_.back() + 1) != std::string::npos;
  return frame += is_whole ? text_.substr(cuts_.back()) : text_[cuts_[0]] == '[' ? "]}" : "}}";
}

void JsonFile::find_list(const std::vector<std::string_view>& names) {
  const std::string_view text = text_;
  std::string_view key;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      const std::size_t end = end_of_string(text, i);
      key = text.substr(i + 1, end - i - 1);
      i = end;
    } else if (text[i] == '{' || text[i] == '[') {
      if (++depth != 2 || std::ranges::count(names, key) == 0) continue;
      list_name_ = key;
      cuts_.push_back(i);
    } else if (text[i] == '}' || text[i] == ']') {
      if (--depth != 1 || cuts_.empty()) continue;
      cuts_.push_back(i);
      return;
    } else if (text[i] == ',' && depth == 2 && !cuts_.empty()) {
      cuts_.push_back(i);
    }
  }
  if (!cuts_.empty()) cuts_.push_back(text.size());
}

std::string JsonFile::for_each_entry(const std::function<void(const Json::Value&)>& read) const {
  const bool unclosed = !cuts_.empty() && cuts_.back() == text_.size();
  for (std::size_t i = 1; i < cuts_.size(); ++i) {
    throw_if_interrupted();
    const std::size_t begin = text_.find_first_not_of(kBlank, cuts_[i - 1] + 1);
    if (begin >= cuts_[i]) continue;
    const bool keyed = text_[cuts_[0]] == '{';
    const std::string_view piece = std::string_view(text_).substr(begin, cuts_[i] - begin);
    try {
      for (const Json::Value& entry :
           parse_json(fmt::format("{}{}{}", keyed ? '{' : '[', piece, keyed ? '}' : ']'))) {
        read(entry);
      }
    } catch (const JsonError& error) {
      if (unclosed && i + 1 == cuts_.size()) {
        return origin_at(begin) + ": the file ends inside this entry, which is left out";
      }
      throw InputError(origin_at(begin) + ": " + error.what());
    } catch (const InputError& error) {
      throw InputError(origin_at(begin) + ": " + error.what());
    }
  }
  return unclosed ? name_ + " is not closed, as after an unfinished run; all its entries are read"
                  : "";
}

std::string JsonFile::origin_at(std::size_t offset) const {
  return fmt::format("{}:{}", name_,
                     1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n'));
}

const Json::Value& member(const Json::Value& object, std::string_view name) {
  return object.isObject() ? object[std::string(name)] : Json::Value::nullSingleton();
}

std::string text_member(const Json::Value& object, const std::string& name) {
  const Json::Value& value = member(object, name);
  return value.isString() ? value.asString() : "";
}

std::optional<double> number_in(const Json::Value& json) {
  if (json.isNumeric()) return json.asDouble();
  const std::optional<Value> quoted = parse_number(json.isString() ? json.asString() : "");
  return quoted ? std::optional(to_double(*quoted)) : std::nullopt;
}

}  // namespace tunewright::inline support
