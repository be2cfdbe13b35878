#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "tuner/worker/expected_output.h"
#include "tuner/worker/made_inputs.h"

namespace tunewright::inline worker {

// Runs a spec's verifier on host copies of one workload's buffers.
class Verifier {
 public:
  Verifier(Device& device, Device& host) : device_(device), host_(host), copies_(host) {}

  // Throws VariantFailure if the verifier objects to what `launched` holds, and InputError if it is
  // itself at fault.
  void judge(const Case& test, const ArgumentSet& launched, const ExpectedOutputs& expected,
             const MadeInputs& inputs);

 private:
  void copy_outputs(const ArgumentSet& launched, const ExpectedOutputs& expected);
  std::string digest_of_outputs(const Case& test, const ExpectedOutputs& expected) const;
  std::optional<std::string> find_objection();
  bool poison_float_outputs(const ArgumentSet& launched);

  Device& device_;
  Device& host_;
  std::unique_ptr<Program> program_;
  ArgumentSet copies_;
  std::set<std::string> accepted_;  // digests of outputs, since most launches repeat their bits
  bool known_to_object_ = false;
};

}  // namespace tunewright::inline worker
