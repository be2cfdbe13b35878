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

// Starts the message of each static_assert, so that it can be told from the compiler's own words.
inline constexpr std::string_view kAssertionMark = "tunewright: ";

std::string assertion(const std::string& condition, const std::string& message);

// Such as "a pointer to f32".
std::string describe_type(const Formal& formal);

// The parameters and body of the function of pack_symbol(), for a kernel that takes structs.
std::string pack_text(const EntryPoint& entry, const BackendTraits& backend);

// The parameters and body of an `int(void** slots, void* stream)`. `backend` spells the types.
//
// A setup's seed follows its arguments. After a verifier's come the expected content of each
// output among them, and then a buffer for its objection.
std::string call_text(const EntryPoint& entry, const BackendTraits& backend,
                      const StreamText& stream);

}  // namespace tunewright::inline compile
