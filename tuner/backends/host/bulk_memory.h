// Fills, copies and comparisons in host memory. Those of large buffers use every core.
#pragma once

#include <cstddef>

#include "tuner/judge/element.h"

namespace tunewright::inline host_backend {

void fill_elements(std::byte* to, std::uint64_t count, const Pattern& pattern);
void copy_bytes(std::byte* to, const std::byte* from, std::size_t count);
void set_bytes(std::byte* to, std::size_t count, unsigned char value);
Mismatches compare_elements(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                            Encoding encoding, Tolerance tolerance);
double largest_finite_magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding);

}  // namespace tunewright::inline host_backend
