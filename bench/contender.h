// One way to solve a problem: the default, the winner, or a library.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "bench/problem.h"

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace tunewright::bench {

// The arguments of a launch.
struct Call : Scalars {
  std::vector<void*> buffers;
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;
  CUstream_st* stream = nullptr;

  template <class T>
  T* buffer(std::size_t index) const {
    return static_cast<T*>(buffers[index]);
  }
};

// Returns a status, of which all but 0 are failures.
using Launch = std::function<int(Call&)>;

struct Contender {
  std::string name;
  Launch launch{};  // empty where the kernel does not serve the workload
  std::string label{};
  bool needs_scratch = false;  // asked for by a first launch with none, as in CUB
  bool in_place = false;       // each output must start as a copy of the buffer before it
};

}  // namespace tunewright::bench
