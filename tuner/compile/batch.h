// One run of a compiler over entries that share a source file and macros.
#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "tuner/compile/compile_cache.h"

namespace tunewright::inline compile {

struct BatchResult {
  Status status = Status::ok;
  std::string log;
  std::vector<Build> builds;  // one for each entry; none where a failure may be any one's fault
};

// Stores in the cache what it returns as builds. Ends early, as timed out and with none, on `stop`.
BatchResult compile_batch(const Toolchain& toolchain, std::span<const EntryPoint> entries,
                          CompileCache& cache, const std::stop_token& stop);

// How to go on after `entries` failed together: groups of their positions, each to be tried again.
std::vector<std::vector<std::size_t>> split_batch(const BatchResult& failed, std::size_t entries);

// The files in a make rule, as compilers write one for -M.
std::vector<fs::path> read_make_rule(std::string_view rule);

}  // namespace tunewright::inline compile
