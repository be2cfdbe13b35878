// A device's own copy, as a case that a worker can time like any other.
#pragma once

#include "tuner/device/device.h"
#include "tuner/spec/spec.h"
#include "tuner/worker/protocol.h"

namespace tunewright::inline worker {

// It reads half of `bytes`, and writes the other half.
Case plain_copy_case(std::uint64_t bytes, const Spec& timed_like);

std::unique_ptr<Program> plain_copy_program(Device& device);

}  // namespace tunewright::inline worker
