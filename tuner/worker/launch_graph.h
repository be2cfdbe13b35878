#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "tuner/worker/argument_set.h"

namespace tunewright::inline worker {

// Launches of one call, back to back in a graph. Nothing can be restored between them, so each but
// the last has its own copy of the `inout` buffers. An in-place sort would else be timed on sorted
// keys.
class LaunchGraph {
 public:
  // It takes more launches the shorter one is, so that starting the graph counts for little.
  LaunchGraph(Device& device, ArgumentSet& arguments, double seconds_of_one);

  std::size_t launches() const { return launches_; }
  // After the arguments' own restore().
  void restore() const;
  void launch() const { replay_(); }

 private:
  struct Copy {
    const std::byte* original;
    Region region;
    Memory memory;
  };

  Device& device_;
  std::size_t launches_;
  std::vector<Copy> copies_;
  std::function<void()> replay_;
};

}  // namespace tunewright::inline worker
