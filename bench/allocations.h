#pragma once

#include <cstddef>

namespace tunewright::bench {

// How often this thread has called operator new, which a program that links this replaces.
std::size_t allocations_so_far();

}  // namespace tunewright::bench
