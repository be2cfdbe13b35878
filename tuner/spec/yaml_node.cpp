#include "tuner/spec/yaml_node.h"

#include <algorithm>

#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"

namespace tunewright::inline spec {

void YamlNode::fail(const std::string& cause) const { throw InputError(origin_ + ": " + cause); }

const std::string& YamlNode::text() const {
  if (kind_ == Kind::null) fail(label_ + " has no value");
  if (kind_ != Kind::scalar) {
    fail(label_ + " must be a single value, not a " + (is_map() ? "map" : "list"));
  }
  return text_;
}

bool YamlNode::flag() const {
  for (const char* word : {"true", "True", "TRUE", "yes", "on"}) {
    if (text() == word) return true;
  }
  for (const char* word : {"false", "False", "FALSE", "no", "off"}) {
    if (text() == word) return false;
  }
  fail(label_ + " must be true or false, not '" + text_ + "'");
}

std::size_t YamlNode::choice(std::string_view what, std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) fail(unknown_name(what, text_, {words.begin(), words.end()}));
  return found - words.begin();
}

std::span<const YamlNode> YamlNode::items() const {
  if (kind_ == Kind::null || kind_ == Kind::list) return items_;
  return {this, 1};
}

std::span<const YamlNode::Member> YamlNode::entries() const {
  if (kind_ != Kind::null && kind_ != Kind::map) fail(label_ + " must be a map of `key: value`");
  return entries_;
}

void YamlNode::allow_keys(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : entries()) {
    if (std::ranges::count(keys, key.text()) == 0) key.fail(unknown_name("key", key.text(), keys));
  }
}

const YamlNode* YamlNode::find(std::string_view key) const {
  for (const Member& entry : entries()) {
    if (entry.key.is_text(key)) return &entry.value;
  }
  return nullptr;
}

void YamlNode::inherit(const YamlNode& base, std::span<const std::string_view> merged) {
  std::vector<Member> all(base.entries().begin(), base.entries().end());
  for (Member own : entries()) {
    const auto same = std::ranges::find_if(
        all, [&](const Member& one) { return one.key.is_text(own.key.text()); });
    if (same != all.end() && std::ranges::count(merged, own.key.text()) != 0)
      own.value.inherit(same->value, {});
    (same != all.end() ? *same : all.emplace_back()) = std::move(own);
  }
  kind_ = Kind::map;
  entries_ = std::move(all);
}

const YamlNode& YamlNode::at(std::string_view key) const {
  const YamlNode* value = find(key);
  if (value == nullptr) fail(label_ + " lacks the key '" + std::string(key) + "'");
  return *value;
}

}  // namespace tunewright::inline spec
