// Turns benchmarks as they are stored, by name, into series that can be judged.
#pragma once

#include "tuner/store/history.h"

namespace tunewright::inline store {

// Gives each program its own benchmark where several have one of the same name. A program that
// only follows another, as after its file was renamed or moved, carries that one's history on.
// Benchmarks that no run holds are dropped.
void separate_programs(History& history);

// Converts a benchmark's values and accepted levels to what its last run would have reported.
void convert_to_last_run(History::Benchmark& benchmark, const History& history);

}  // namespace tunewright::inline store
