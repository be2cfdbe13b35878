#pragma once

#include "bench/google_benchmark.h"

namespace tunewright::inline cli {

// What `bench` runs if it is given no spec. The tool has nothing; the project's own `bench` sets
// it.
struct BenchDefaults {
  std::vector<std::filesystem::path> specs;
  std::vector<std::filesystem::path> caches;
  bench::MoreEntries more_entries;
};

BenchDefaults& bench_defaults();

}  // namespace tunewright::inline cli
