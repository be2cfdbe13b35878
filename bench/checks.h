// Cheap checks of an entry's output. They throw VariantFailure.
#pragma once

#include <functional>
#include <vector>

#include "bench/operands.h"

namespace tunewright::bench {

// Compares a few thousand elements, in runs spread from the buffer's start to its end.
void check_sample(Operands& operands, std::size_t buffer, Tolerance tolerance,
                  const std::function<double(std::int64_t index)>& expected);

// Checks every element. The buffers are keys in and out, then any values in and out.
void check_sorted(Operands& operands);

// Adds up `size` totals over the indices below `count`, on all cores: one core would take seconds
// for each entry. `add(totals, index)` is called once for each index, with its own thread's totals.
std::vector<double> add_up(std::int64_t count, std::size_t size,
                           const std::function<void(std::vector<double>&, std::int64_t)>& add);

}  // namespace tunewright::bench
