// What a generated launcher does with each of the spec's arguments.
#pragma once

#include "tuner/codegen/shipped_variants.h"

namespace tunewright::inline codegen {

// The pieces of one block's `launch` function. Lists of parameters and names start with a comma.
struct LauncherArguments {
  // Adds the values that it needs to the kernel's derived ones. Throws InputError.
  LauncherArguments(KernelCode& code, const ShippedKernel& shipped, std::size_t block);

  std::string type_parameters;  // one for each struct
  std::string parameters, names;
  std::string fields;  // statements that take the structs apart
  std::string checks;
  // These are skipped by a call that only asks for the size of its scratch.
  std::string is_real_call = "true", constant_checks, clearing;
  std::vector<std::string> slots, passed, captured;
  std::map<std::string, std::string> axes;  // for those that an argument gives, that argument
};

// The element type that callers pass for an argument. Throws InputError if it is tuned.
std::string launcher_type(const ShippedKernel& shipped, std::size_t block, std::size_t argument);
std::string launcher_type(const Spec& spec, ScalarType type);

// Makes the look-up compute `text`, and returns the C++ that reads it.
std::string derive(KernelCode& code, const std::string& text);

}  // namespace tunewright::inline codegen
