// NumPy's .npy files. Both functions throw an InputError that names the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "tuner/expression/scalar_type.h"

namespace tunewright::inline device {

// A complex number counts as two.
std::uint64_t count_npy_elements(const std::filesystem::path& file);

// In row-major order, converted to `type`: floats are rounded, and integers must fit.
std::vector<std::byte> read_npy(const std::filesystem::path& file, ScalarType type);

}  // namespace tunewright::inline device
