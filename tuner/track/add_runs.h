#pragma once

#include <filesystem>
#include <vector>

#include "tuner/support/progress.h"

namespace tunewright::track {

// The options of `track add`, which docs/regressions.md describes.
struct AddRequest {
  std::vector<std::filesystem::path> files;
  std::filesystem::path database;
  std::optional<std::string> commit, date;
  std::string machine;
  std::optional<std::string> toolkit, driver;
  std::vector<std::filesystem::path> caches;
};

struct AddedRun {
  bool is_new = false;
  std::string date, commit;
  std::size_t benchmarks = 0;
  std::vector<std::string> devices;
};

// One for each file. It adds all of them, or throws InputError and adds none.
std::vector<AddedRun> add_runs(const AddRequest& request, const Listener& listener);

}  // namespace tunewright::track
