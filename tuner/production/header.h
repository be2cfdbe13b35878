#pragma once

#include <string>

#include "tuner/production/kernel_code.h"

namespace tunewright {

// A self-contained C++17 header, with a dispatcher for each kernel that hands its caller the winner
// as a type. docs/production.md describes it.
std::string generate_header(std::span<const KernelCode> kernels);

// The kernel's tables and formulas, as the structs `Kernel` and `Block<N>`.
std::string generate_tables(const KernelCode& kernel);

// Of the axes that are compiled in: ", class Axis0" and ", Axis0".
std::string declared_axes(const KernelDefinition& kernel);
std::string passed_axes(const KernelDefinition& kernel);

// Starts the JSON that a program holds for each block that it uses, for `inspect`.
inline constexpr std::string_view kRecordMark = "tunewright tunings 1 ";

}  // namespace tunewright
