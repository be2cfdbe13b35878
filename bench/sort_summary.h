// Enough about an array to tell that it is another one sorted, gathered where the array lies.
#pragma once

#include "tuner/judge/element.h"

namespace tunewright::bench {

struct SortArrays {
  std::uint64_t count = 0;
  const void* keys = nullptr;
  Encoding key_encoding;
  const void* values = nullptr;  // null, or each key's position before the sort
  int value_bytes = 0;
};

struct SortSummary {
  std::uint64_t misordered = 0;   // neighbours that a stable sort would swap
  std::uint64_t fingerprint = 0;  // of the elements, in whatever order
};

TUNEWRIGHT_ANYWHERE bool key_precedes(std::uint64_t a, std::uint64_t b, Encoding encoding) {
  if (encoding.fraction_bits != 0) return decode(a, encoding) < decode(b, encoding);
  if (!encoding.is_signed) return a < b;
  return sign_extended(a, encoding.bytes) < sign_extended(b, encoding.bytes);
}

TUNEWRIGHT_ANYWHERE std::uint64_t value_at(const SortArrays& arrays, std::uint64_t index) {
  return arrays.values == nullptr ? 0 : load_element(arrays.values, index, arrays.value_bytes);
}

TUNEWRIGHT_ANYWHERE void add_element(SortSummary& summary, const SortArrays& arrays,
                                     std::uint64_t index) {
  const Encoding encoding = arrays.key_encoding;
  const std::uint64_t key = load_element(arrays.keys, index, encoding.bytes);
  summary.fingerprint += random_bits(value_at(arrays, index), key);
  if (index == 0) return;
  const std::uint64_t previous = load_element(arrays.keys, index - 1, encoding.bytes);
  if (key_precedes(previous, key, encoding)) return;
  if (key_precedes(key, previous, encoding) ||
      value_at(arrays, index) < value_at(arrays, index - 1)) {
    ++summary.misordered;
  }
}

}  // namespace tunewright::bench
