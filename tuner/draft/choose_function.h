#pragma once

#include "tuner/draft/declarations.h"
#include "tuner/draft/draft.h"

namespace tunewright::draft {

// The one that was asked for; else the only kernel; else the only function that no other calls.
// Throws InputError, which lists the choices.
const Function& choose_function(const Declarations& source, const DraftRequest& request);

// A host function with the same arguments, and a name such as `axpy_reference`.
const Function* find_reference(const Declarations& source, const Function& tuned);

}  // namespace tunewright::draft
