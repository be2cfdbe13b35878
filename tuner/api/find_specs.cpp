#include "tuner/api/find_specs.h"

#include <regex>
#include "tuner/spec/spec.h"
#include "tuner/spec/yaml_node.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::inline api {
namespace {

// A folder may hold any YAML, so only what looks like a spec is asked for its name.
void add_if_spec(SpecFiles& found, const fs::path& file, const Listener& listener) try {
  if (file.extension() != ".yaml" && file.extension() != ".yml") return;
  if (const std::string text = read_file(file);
      !std::regex_search(text.substr(0, 1 << 16), std::regex("(^|\n)extends:")) &&
      (text.find("backend") == std::string::npos || text.find("arguments") == std::string::npos))
    return;
  found[YamlNode::load(file).at("name").text()].insert(fs::canonical(file));
} catch (const InputError& error) {
  listener.warn(error.what());
}

void search_folder(SpecFiles& found, const fs::path& folder, int depth,
                   std::set<fs::path>& folders_read, const Listener& listener) {
  folders_read.insert(folder);
  for (const fs::directory_entry& item :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (item.path().filename().string().starts_with('.')) continue;
    std::error_code unreadable;
    if (item.is_regular_file(unreadable)) add_if_spec(found, item, listener);
    if (depth > 0 && item.is_directory(unreadable) &&
        !fs::exists(item.path() / "CMakeCache.txt", unreadable)) {
      search_folder(found, item, depth - 1, folders_read, listener);
    }
  }
}

}  // namespace

SpecFiles find_specs(std::span<const fs::path> places, std::set<fs::path>& folders_read,
                     const Context& context) {
  SpecFiles named, found;
  for (const fs::path& place : places) {
    if (fs::is_directory(place)) {
      search_folder(found, place, 1, folders_read, context.listener);
    } else {
      named[context.read_spec(place).name].insert(fs::canonical(place));
    }
  }
  named.merge(found);
  return named;
}

}  // namespace tunewright::inline api
