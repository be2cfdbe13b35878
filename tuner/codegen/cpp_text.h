// Users' names and values as C++.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tuner/cache/formulas.h"

namespace tunewright::inline codegen {

std::string cpp_identifier(std::string_view name);
std::string cpp_string(std::string_view text);

// Embedded files, to be pasted in their order.
std::string without_project_includes(const char* files);

// "Scalar::of(4)"
std::string cpp_scalar(const Value& value);

// The field that holds a value in a configuration's type, such as "Integer<4>".
std::string cpp_field(const Value& value);

// The initialiser of a std::array.
std::string cpp_array(const std::vector<std::string>& items, std::string_view separator = ", ");

// Statements that compute `wanted` from `const Scalar* in`, each as the variable cpp_slot(slot).
std::string cpp_steps(const Formulas& formulas, std::span<const Formulas::Slot> wanted);
std::string cpp_slot(Formulas::Slot slot);

}  // namespace tunewright::inline codegen
