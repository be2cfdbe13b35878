// A source with its own headers written into it, so that one file can hold it once for each set of
// macros, each time in another namespace.
#pragma once

#include <set>

#include "tuner/spec/spec.h"

namespace tunewright::inline compile {

struct FlatSource {
  std::string text;
  std::vector<std::string> system_headers;  // left out: they cannot be in a namespace
  std::set<std::string> macros;             // that the text defines or removes
  std::set<std::filesystem::path> files;
};

// Nothing for a source that is too large to gain, or whose includes cannot be followed.
std::optional<FlatSource> flatten_source(const Spec& spec);

}  // namespace tunewright::inline compile
