// How the radix sort divides the caller's scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu.h"

namespace tunewright::host::detail {

template <class Key, class Digits, int buffer_bytes>
class RadixScratch {
 public:
  // A sort of one digit goes straight to the output, and needs no spare copy of the keys.
  static constexpr std::size_t bytes_for(std::size_t n) {
    return cache_line_bytes - 1 + spare_offset + (Digits::count > 1 ? n * sizeof(Key) : 0);
  }

  // `memory` may have any alignment.
  explicit RadixScratch(void* memory)
      : base_(static_cast<std::byte*>(memory) +
              (0 - reinterpret_cast<std::uintptr_t>(memory)) % cache_line_bytes) {}

  // For each bucket, a buffer that starts on a cache line, and a cursor into it.
  Key* buffers() const { return at<Key>(0); }
  std::uint32_t* cursors() const { return at<std::uint32_t>(cursors_offset); }
  // The digits' histograms lie one after another.
  std::size_t* histograms() const { return at<std::size_t>(histograms_offset); }
  Key* spare_keys() const { return at<Key>(spare_offset); }

 private:
  static constexpr std::size_t cursors_offset = Digits::buckets * buffer_bytes;
  static constexpr std::size_t histograms_offset =
      cursors_offset + (buffer_bytes > 0 ? Digits::buckets * sizeof(std::uint32_t) : 0);
  static constexpr std::size_t spare_offset =
      histograms_offset + Digits::count * Digits::buckets * sizeof(std::size_t);

  template <class T>
  T* at(std::size_t offset) const {
    return reinterpret_cast<T*>(base_ + offset);
  }

  std::byte* base_;
};

}  // namespace tunewright::host::detail
