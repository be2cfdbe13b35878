// One declaration: a parameter, a field or a variable.
#pragma once

#include "tuner/draft/tokens.h"

namespace tunewright::draft {

struct Variable {
  std::string name;
  std::string type;  // without qualifiers, pointers and extents
  int pointers = 0;
  bool is_const = false;  // what it points to
  bool is_reference = false, is_pack = false;
  bool is_local = false;  // in OpenCL's __local memory
  std::vector<Tokens> extents;
  Tokens initial;
};

Variable read_variable(TokenSpan declaration);

// A word such as __launch_bounds__, whose parentheses hold no parameters.
bool is_attribute(std::string_view word);

// What a spec calls a built-in type, such as "f32x4" for float4.
std::optional<std::string> spec_type(std::string type);

}  // namespace tunewright::draft
