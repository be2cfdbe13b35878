// Generated code that calls a user's function with the arguments at a list of slots.
#pragma once

#include <string>

#include "tuner/device/entry_point.h"

namespace tunewright {

// The parameters and body of an `int(void** slots, void* stream)`. `backend` spells the types.
//
// A setup's seed follows its arguments. After a verifier's come the expected content of each
// output among them, and then a buffer for its objection.
std::string call_text(const EntryPoint& entry, BackendKind backend);

}  // namespace tunewright
