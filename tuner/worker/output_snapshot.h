#pragma once

#include "tuner/worker/argument_set.h"

namespace tunewright::inline worker {

// A copy of the outputs of a bound call, on the device.
class OutputSnapshot {
 public:
  OutputSnapshot(Device& device, const ArgumentSet& arguments)
      : device_(device), arguments_(arguments) {
    for (const auto& buffer : arguments.buffers()) {
      if (buffer && is_output(buffer->argument().role))
        copies_.emplace_back(buffer->argument().name, device.allocate_copy(buffer->data().size()));
    }
  }

  // Both only queue their work.
  void take() const {
    for (const auto& [name, copy] : copies_) {
      const Region output = arguments_.find(name)->data();
      device_.copy({copy.get(), output.size()}, output.data());
    }
  }

  void put_back() const {
    for (const auto& [name, copy] : copies_)
      device_.copy(arguments_.find(name)->data(), copy.get());
  }

 private:
  Device& device_;
  const ArgumentSet& arguments_;
  std::vector<std::pair<std::string, Memory>> copies_;
};

}  // namespace tunewright::inline worker
