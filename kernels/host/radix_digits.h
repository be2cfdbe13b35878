// Splits a key into digits whose order, most significant first, is the keys' order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "bit_cast.h"

namespace tunewright::host::detail {

template <class Key>
auto ordered_bits(Key key) {
  constexpr int top = 8 * sizeof(Key) - 1;
  if constexpr (std::is_floating_point_v<Key>) {
    using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
    const auto raw = bit_cast<Bits>(key);
    // A larger magnitude makes a negative number smaller, so all of its bits are flipped.
    return raw ^ ((Bits{0} - (raw >> top)) | (Bits{1} << top));
  } else {
    using Bits = std::make_unsigned_t<Key>;
    constexpr Bits sign = std::is_signed_v<Key> ? Bits{1} << top : 0;
    return static_cast<Bits>(static_cast<Bits>(key) ^ sign);
  }
}

template <class Key, int bits>
struct RadixDigits {
  static constexpr int key_bits = 8 * sizeof(Key);
  static constexpr int width = std::min(bits, key_bits);
  static constexpr int count = (key_bits + width - 1) / width;
  static constexpr std::size_t buckets = std::size_t{1} << width;

  // Digit 0 is the least significant.
  static std::size_t bucket(Key key, int digit) {
    return static_cast<std::size_t>(ordered_bits(key) >> (digit * width)) & (buckets - 1);
  }
};

}  // namespace tunewright::host::detail
