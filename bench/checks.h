// Cheap checks of an entry's output. They throw VariantFailure.
#pragma once

#include <functional>

#include "bench/operands.h"

namespace tunewright::bench {

// Compares a few thousand elements, in runs spread from the buffer's start to its end.
void check_sample(Operands& operands, std::size_t buffer, Tolerance tolerance,
                  const std::function<double(std::int64_t index)>& expected);

// Checks every element. The buffers are keys in and out, then any values in and out.
void check_sorted(Operands& operands);

}  // namespace tunewright::bench
