// The radix sort's results, bit for bit, in plain C++ on host buffers. It is a counting sort for
// each digit, on several threads, since std::sort takes half a minute for the largest workloads.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "../slices.h"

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

constexpr int kDigitBits = 8;
constexpr std::size_t kDigits = std::size_t{1} << kDigitBits;

/// A stable counting sort of the indices [0, count) by digit_of(index). It calls place(from, to).
template <class DigitOf, class Place>
void sort_by_digit(std::size_t count, std::size_t threads, DigitOf digit_of, Place place) {
  std::vector<std::array<std::size_t, kDigits>> table(threads);
  for_each_slice(count, threads, [&](std::size_t slice, std::size_t begin, std::size_t end) {
    std::array<std::size_t, kDigits> counts{};
    for (std::size_t i = begin; i < end; ++i) ++counts[digit_of(i)];
    table[slice] = counts;
  });

  // Counts become first positions. Within a digit, earlier slices come first.
  std::size_t total = 0;
  for (std::size_t digit = 0; digit < kDigits; ++digit) {
    for (auto& row : table) total += std::exchange(row[digit], total);
  }

  for_each_slice(count, threads, [&](std::size_t slice, std::size_t begin, std::size_t end) {
    std::array<std::size_t, kDigits> next = table[slice];
    for (std::size_t i = begin; i < end; ++i) place(i, next[digit_of(i)]++);
  });
}

/// Null values sort the keys alone. The outputs must not overlap the inputs.
template <class Key, class Value>
void sort_on_threads(std::size_t threads, const Key* keys_in, Key* keys_out, const Value* values_in,
                     Value* values_out, std::size_t count, int begin_bit, int end_bit,
                     bool descending) {
  // An empty bit range takes one pass too, which copies.
  const int passes = std::max((end_bit - begin_bit + kDigitBits - 1) / kDigitBits, 1);
  const std::size_t spare_count = passes > 1 ? count : 0;
  const std::unique_ptr<Key[]> spare_keys(new Key[spare_count]);
  const std::unique_ptr<Value[]> spare_values(new Value[values_in != nullptr ? spare_count : 0]);
  const std::uint64_t flip = descending ? ~std::uint64_t{0} : 0;

  const Key* keys = keys_in;
  const Value* values = values_in;
  for (int pass = 0; pass < passes; ++pass) {
    const int bits = std::min(kDigitBits, end_bit - begin_bit - pass * kDigitBits);
    const int shift = bits == 0 ? 0 : begin_bit + pass * kDigitBits;
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    // The outputs and the spare buffers take turns, so that the last pass writes the outputs.
    const bool to_outputs = (passes - pass) % 2 == 1;
    Key* const next_keys = to_outputs ? keys_out : spare_keys.get();
    Value* const next_values = to_outputs ? values_out : spare_values.get();
    sort_by_digit(
        count, threads,
        [=](std::size_t i) { return (ordered_bits(keys[i]) ^ flip) >> shift & mask; },
        [=](std::size_t from, std::size_t to) {
          next_keys[to] = keys[from];
          if (values_in != nullptr) next_values[to] = values[from];
        });
    keys = next_keys;
    values = next_values;
  }
}

template <class Key>
void sort_keys(const Key* keys_in, Key* keys_out, std::size_t count, int begin_bit, int end_bit,
               bool descending = false) {
  sort_on_threads<Key, char>(threads_for(count), keys_in, keys_out, nullptr, nullptr, count,
                             begin_bit, end_bit, descending);
}

template <class Key, class Value>
void sort_pairs(const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,
                std::size_t count, int begin_bit, int end_bit, bool descending = false) {
  sort_on_threads(threads_for(count), keys_in, keys_out, values_in, values_out, count, begin_bit,
                  end_bit, descending);
}

}  // namespace tunewright::reference
