#pragma once

#include <vector>

#include "bench/device.h"
#include "bench/problem.h"

namespace tunewright::bench {

// A problem's buffers, on a device.
class Operands {
 public:
  Operands(Device& device, const Problem& problem);

  Device& device() const { return device_; }
  const Problem& problem() const { return problem_; }
  std::byte* data(std::size_t buffer) const { return memory_[buffer].get(); }

  // So that what an earlier contender wrote cannot pass for the next one's answer.
  void poison_outputs();

  // Undoes what a launch did to the data that the next will read.
  void restore(bool in_place);

  // What an element held before any launch.
  double input(std::size_t buffer, std::int64_t index) const;

 private:
  Device& device_;
  Problem problem_;
  std::vector<Memory> memory_;
  std::vector<Memory> originals_;  // null, but for `inout` buffers
};

}  // namespace tunewright::bench
