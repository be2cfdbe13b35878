// An array at a chosen offset from an aligned address, between bytes that must not change.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tunewright::host {

template <class T>
class GuardedArray {
 public:
  // The array starts `offset` elements past a page boundary.
  GuardedArray(const std::vector<T>& values, std::size_t offset)
      : size_(values.size()), memory_((offset + size_) * sizeof(T) + 3 * page_bytes, guard) {
    const auto address = reinterpret_cast<std::uintptr_t>(memory_.data());
    start_ = 2 * page_bytes - address % page_bytes + offset * sizeof(T);
    std::copy(values.begin(), values.end(), data());
  }

  T* data() { return reinterpret_cast<T*>(memory_.data() + start_); }
  std::vector<T> values() { return {data(), data() + size_}; }

  bool guards_intact() const {
    const auto is_guard = [](unsigned char byte) { return byte == guard; };
    const unsigned char* first = memory_.data();
    return std::all_of(first, first + start_, is_guard) &&
           std::all_of(first + start_ + size_ * sizeof(T), first + memory_.size(), is_guard);
  }

 private:
  static constexpr std::size_t page_bytes = 4096;
  static constexpr unsigned char guard = 0xa5;

  std::size_t size_;
  std::size_t start_ = 0;
  std::vector<unsigned char> memory_;
};

}  // namespace tunewright::host
