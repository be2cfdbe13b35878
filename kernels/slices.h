// Shares a reference's work among the host's cores. The tuner runs it a dozen times for each
// winner.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace tunewright::reference {

/// One for each core, but none for less work than it costs to start.
inline std::size_t threads_for(std::size_t count) {
  const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  return std::clamp<std::size_t>(count >> 18, 1, cores);
}

/// Cuts [0, count) into slices, and calls work(slice, begin, end) for each on a thread of its own.
template <class Work>
void for_each_slice(std::size_t count, std::size_t slices, const Work& work) {
  std::vector<std::future<void>> others;
  for (std::size_t slice = 1; slice < slices; ++slice) {
    others.push_back(std::async(work, slice, count * slice / slices, count * (slice + 1) / slices));
  }
  work(0, 0, count / slices);
  for (std::future<void>& other : others) other.get();
}

/// Calls work(i) for each i below count, each of which stands for `width` elements.
template <class Work>
void for_each_index(std::int64_t count, std::int64_t width, const Work& work) {
  for_each_slice(count, threads_for(count * width),
                 [&](std::size_t, std::int64_t begin, std::int64_t end) {
                   for (std::int64_t i = begin; i < end; ++i) work(i);
                 });
}

}  // namespace tunewright::reference
