// The specs that are installed with the tool.
#pragma once

#include <string>

namespace tunewright {

// A shipped spec's file for its bare name, such as `axpy`, unless a file has that name. Else
// `word`.
std::string resolve_spec(const std::string& word);

}  // namespace tunewright
