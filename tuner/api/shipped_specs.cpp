#include "tuner/api/shipped_specs.h"

#include <algorithm>

#include "tuner/support/files.h"
#include "tuner/support/process.h"

namespace tunewright::inline api {

fs::path shipped_folder() {
  return fs::weakly_canonical(data_folder_of(own_executable()) / "configs");
}

std::vector<fs::path> shipped_specs() {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const fs::directory_entry& file : fs::directory_iterator(shipped_folder(), missing)) {
    if (file.path().extension() == ".yaml") files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

std::string resolve_spec(const std::string& word) {
  std::error_code no_name;
  const fs::path shipped = shipped_folder() / (word + ".yaml");
  const bool is_bare = word.find('/') == std::string::npos && !fs::is_regular_file(word, no_name);
  return is_bare && fs::exists(shipped, no_name) ? shipped.string() : word;
}

}  // namespace tunewright::inline api
