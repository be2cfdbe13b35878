#pragma once

#include <list>
#include <optional>

#include "tuner/worker/argument_set.h"
#include "tuner/worker/protocol.h"

namespace tunewright::inline worker {

// The inputs that a spec's setup has made for one workload, in host memory.
class MadeInputs {
 public:
  explicit MadeInputs(Device& host) : host_(host) {}

  // Runs the setup, if there is one and it has not run lately. Throws VariantFailure.
  void make(const std::optional<Setup>& setup);

  // Those of the last make(), in place of the fills.
  void give_to(ArgumentSet& arguments) const;

 private:
  struct Made {
    std::string key;
    ArgumentSet buffers;
  };

  Device& host_;
  std::list<Made> recent_;  // the latest first
};

}  // namespace tunewright::inline worker
