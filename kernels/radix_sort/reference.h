// The radix sort's results, bit for bit, in plain C++ on host buffers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

namespace tunewright::reference {

template <class Key>
using KeyBits = std::conditional_t<
    sizeof(Key) == 1, std::uint8_t,
    std::conditional_t<sizeof(Key) == 2, std::uint16_t,
                       std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>>>;

/// An unsigned integer that orders as the key does. Keys that are not integers are taken for sign
/// and magnitude floats: the two zeros are equal, and NaNs lie beyond the infinity of their sign.
template <class Key>
KeyBits<Key> ordered_bits(const Key& key) {
  using Bits = KeyBits<Key>;
  static_assert(sizeof(Bits) == sizeof(Key), "keys have 1, 2, 4 or 8 bytes");
  constexpr Bits sign = Bits{1} << (sizeof(Key) * 8 - 1);
  Bits bits = 0;
  std::memcpy(&bits, &key, sizeof(bits));
  if constexpr (std::is_unsigned_v<Key>) {
    return bits;
  } else if constexpr (std::is_integral_v<Key>) {
    return bits ^ sign;
  } else {
    return static_cast<Bits>(bits > sign ? ~bits : bits | sign);
  }
}

/// Compares keys by a range of their ordered bits.
template <class Key>
class KeyOrder {
 public:
  KeyOrder(int begin_bit, int end_bit, bool descending)
      : flip_(descending ? ~std::uint64_t{0} : 0) {
    for (int bit = begin_bit; bit < end_bit; ++bit) mask_ |= std::uint64_t{1} << bit;
  }

  bool operator()(const Key& left, const Key& right) const {
    return ((ordered_bits(left) ^ flip_) & mask_) < ((ordered_bits(right) ^ flip_) & mask_);
  }

 private:
  std::uint64_t flip_;
  std::uint64_t mask_ = 0;
};

template <class Key>
void sort_keys(const Key* keys_in, Key* keys_out, std::size_t count, int begin_bit, int end_bit,
               bool descending = false) {
  const KeyOrder<Key> before(begin_bit, end_bit, descending);
  Key* const end = std::copy_n(keys_in, count, keys_out);
  if (end_bit - begin_bit < static_cast<int>(sizeof(Key)) * 8) {
    std::stable_sort(keys_out, end, before);
    return;
  }
  std::sort(keys_out, end, before);
  if constexpr (!std::is_integral_v<Key>) {
    // The two zeros are the only equal keys that can be told apart: restore their order.
    const Key zero{};
    std::copy_if(keys_in, keys_in + count, std::lower_bound(keys_out, end, zero, before),
                 [&](const Key& key) { return !before(key, zero) && !before(zero, key); });
  }
}

template <class Key, class Value>
void sort_pairs(const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,
                std::size_t count, int begin_bit, int end_bit, bool descending = false) {
  const KeyOrder<Key> before(begin_bit, end_bit, descending);
  std::vector<std::pair<Key, Value>> pairs;
  pairs.reserve(count);
  for (std::size_t i = 0; i < count; ++i) pairs.emplace_back(keys_in[i], values_in[i]);
  std::stable_sort(pairs.begin(), pairs.end(), [&before](const auto& left, const auto& right) {
    return before(left.first, right.first);
  });
  for (std::size_t i = 0; i < count; ++i) {
    keys_out[i] = pairs[i].first;
    values_out[i] = pairs[i].second;
  }
}

}  // namespace tunewright::reference
