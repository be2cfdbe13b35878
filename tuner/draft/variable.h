// One declared name with its type: a function's or a template's parameter, an alias or an array.
#pragma once

#include "tuner/draft/tokens.h"

namespace tunewright::draft {

struct Variable {
  std::string name;  // empty if it has none
  std::string type;  // without qualifiers and stars, as in "unsigned int" or "Pair<T>"
  int pointers = 0;
  bool is_const = false;  // of what it points to
  bool is_reference = false;
  bool is_local = false;  // in OpenCL's __local memory
  bool is_pack = false;
  std::vector<Tokens> extents;
  Tokens initial;  // what follows '='
};

Variable read_variable(TokenSpan declaration);

// Whether a '(' after this word belongs to an attribute, as with __launch_bounds__.
bool is_attribute(std::string_view word);

// How a spec names a built-in type, such as `float4` or `std::uint8_t`.
struct Element {
  std::string type;
  int lanes = 1;
};
std::optional<Element> built_in_element(std::string_view type);

}  // namespace tunewright::draft
