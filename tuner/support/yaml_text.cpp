#include "tuner/support/yaml_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/emitter.h>

namespace tunewright::inline support {

std::string yaml_text(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;
  return {emitter.c_str() + 1, emitter.size() - 2};
}

std::string yaml_list(const std::vector<std::string>& items) {
  std::vector<std::string> quoted;
  quoted.reserve(items.size());
  for (const std::string& item : items) quoted.push_back(yaml_text(item));
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

}  // namespace tunewright::inline support
