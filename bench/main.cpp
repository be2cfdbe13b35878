// `tunewright bench`, with the project's own specs and caches as its defaults, and with entries
// that time the cache library.
#include <algorithm>

#include "bench/cache_entries.h"
#include "tuner/api/shipped_specs.h"
#include "tuner/cli/bench_defaults.h"
#include "tuner/cli/program.h"

namespace {

std::vector<std::filesystem::path> measured_caches() {
  std::vector<std::filesystem::path> caches;
  std::error_code missing;
  for (const auto& folder : std::filesystem::directory_iterator(TUNEWRIGHT_RESULTS_DIR, missing)) {
    if (exists(folder.path() / "tunings.twc")) caches.push_back(folder.path() / "tunings.twc");
  }
  std::ranges::sort(caches);
  return caches;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tunewright;
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!is_internal_command(words)) {
    bench_defaults() = {shipped_specs(), measured_caches(), bench::register_cache_entries};
    words.insert(words.begin(), "bench");
  }
  return run_program(words);
}
