// Generated code that calls a user's function with the arguments at a list of slots.
#pragma once

#include <string>

#include "tuner/device/entry_point.h"

namespace tunewright::inline compile {

// Where a function may take a stream: its type, and an expression for the last launch's status.
struct StreamText {
  std::string_view type;
  std::string_view last_error;
};

// The parameters and body of an `int(void** slots, void* stream)`. `backend` spells the types.
//
// A setup's seed follows its arguments. After a verifier's come the expected content of each
// output among them, and then a buffer for its objection.
std::string call_text(const EntryPoint& entry, const BackendTraits& backend,
                      const StreamText& stream);

}  // namespace tunewright::inline compile
