#pragma once

#include "tuner/draft/declarations.h"

namespace tunewright::draft {

// The names that a source reads as values and never declares, in the order of their first use.
// System headers are not read, so a name must also be in capitals or sound like a parameter.
Tokens undefined_macros(const Preprocessed& text);

// Whether a type that is not built in seems to be one of them, as DTYPE or real would.
bool is_macro_for_type(const std::string& type, const Declarations& source);

// Whether a system's or a toolkit's header is likely to define it, or it serves debugging.
bool is_not_for_tuning(std::string_view macro);

}  // namespace tunewright::draft
