#pragma once

#include <string>

namespace tunewright::inline device {

// An NVTX range on this thread, which costs next to nothing unless a profiler listens.
class ProfilerRange {
 public:
  explicit ProfilerRange(const std::string& name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace tunewright::inline device
