// A single-threaded, least-significant-digit radix sort of keys.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "cpu.h"
#include "for_each_key.h"
#include "radix_digits.h"
#include "radix_scratch.h"
#include "write_combiner.h"

namespace tunewright::host {
namespace detail {

template <class Key, int bits, int buffer_bytes, bool streaming, int prefetch_bytes,
          bool prefetch_output>
struct RadixSort {
  using Digits = RadixDigits<Key, bits>;
  using Scratch = RadixScratch<Key, Digits, buffer_bytes>;

  // One read of the keys counts every digit, since no pass changes which keys there are.
  static void count_digits(const Key* keys, std::size_t n, std::size_t* histograms) {
    std::fill_n(histograms, Digits::count * Digits::buckets, 0);
    for_each_key<prefetch_bytes>(keys, n, [histograms](Key key) {
      for (int digit = 0; digit < Digits::count; ++digit) {
        ++histograms[digit * Digits::buckets + Digits::bucket(key, digit)];
      }
    });
  }

  // Moves each key to its bucket, keeping their order within it. The loop is bound by its
  // instruction count, so the digit is a constant, which makes the shift cheap or free.
  template <int digit>
  static void scatter(const Key* from, Key* to, std::size_t n, Scratch scratch) {
    std::size_t* const starts = scratch.histograms() + digit * Digits::buckets;
    for (std::size_t bucket = 0, total = 0; bucket < Digits::buckets; ++bucket) {
      total += std::exchange(starts[bucket], total);
    }
    if constexpr (buffer_bytes == 0) {
      for_each_key<prefetch_bytes>(from, n, [to, starts](Key key) {
        Key* const slot = to + starts[Digits::bucket(key, digit)]++;
        if constexpr (prefetch_output) prefetch(slot, cache_line_bytes);
        *slot = key;
      });
    } else {
      const WriteCombiner<Key, Digits::buckets, buffer_bytes, streaming, prefetch_output> combiner(
          to, starts, scratch.buffers(), scratch.cursors());
      for_each_key<prefetch_bytes>(from, n, [append = combiner.appender()](Key key) {
        append(Digits::bucket(key, digit), key);
      });
      combiner.finish();
    }
  }

  template <int... digits>
  static constexpr auto every_pass(std::integer_sequence<int, digits...>) {
    return std::array{&scatter<digits>...};
  }

  static void sort(const Key* in, Key* out, std::size_t n, Scratch scratch) {
    count_digits(in, n, scratch.histograms());

    // A digit that all keys share needs no pass.
    auto passes = every_pass(std::make_integer_sequence<int, Digits::count>{});
    int needed = 0;
    for (int digit = 0; digit < Digits::count; ++digit) {
      const std::size_t* histogram = scratch.histograms() + digit * Digits::buckets;
      if (histogram[Digits::bucket(in[0], digit)] != n) passes[needed++] = passes[digit];
    }
    if (needed == 0) std::copy_n(in, n, out);

    const Key* from = in;
    for (int pass = 0; pass < needed; ++pass) {
      // The two arrays alternate such that the last pass lands in `out`.
      Key* const to = (needed - pass) % 2 == 1 ? out : scratch.spare_keys();
      passes[pass](from, to, n, scratch);
      from = to;
    }
  }
};

}  // namespace detail

// Writes in[0, n) to out[0, n) in ascending order. The arrays and the scratch must not overlap.
// Floats are ordered as by IEEE 754 totalOrder: -NaN, -inf, ..., -0, +0, ..., +inf, +NaN.
//
// With a null `scratch`, only sets `scratch_bytes` to the size needed. Returns 0, or 1 with nothing
// written if `n` is negative or too large to address, or the scratch is too small.
//
// Tuning parameters, none of which changes the result:
//   bits             Width of a digit. Wider digits mean fewer passes, over more buckets.
//   buffer_bytes     Size of each bucket's write-combining buffer; 0 stores keys directly.
//   streaming        Full buffers are written past the caches. For arrays much larger than those.
//   prefetch_bytes   How far ahead the input is prefetched; 0 leaves it to the hardware.
//   prefetch_output  Prefetches the place that each bucket writes next.
template <class Key, int bits = 11, int buffer_bytes = 0, bool streaming = false,
          int prefetch_bytes = 0, bool prefetch_output = false>
int radix_sort(void* scratch, std::size_t& scratch_bytes, const Key* in, Key* out, std::int64_t n) {
  static_assert(std::is_arithmetic_v<Key> && !std::is_same_v<Key, bool> && sizeof(Key) <= 8,
                "Key must be an integer of 8 to 64 bits, float or double");
  static_assert(bits >= 1 && bits <= 16, "bits must be from 1 to 16");
  static_assert(buffer_bytes == 0 || (buffer_bytes >= 64 && buffer_bytes <= 4096 &&
                                      (buffer_bytes & (buffer_bytes - 1)) == 0),
                "buffer_bytes must be 0, or a power of two from 64 to 4096");
  static_assert(!streaming || buffer_bytes > 0, "streaming needs buffer_bytes > 0");
  static_assert(!(streaming && prefetch_output), "streamed output cannot be prefetched");
  static_assert(prefetch_bytes >= 0, "prefetch_bytes must not be negative");
  using Sort =
      detail::RadixSort<Key, bits, buffer_bytes, streaming, prefetch_bytes, prefetch_output>;

  if (n < 0 || static_cast<std::uint64_t>(n) > PTRDIFF_MAX / sizeof(Key)) return 1;
  const auto count = static_cast<std::size_t>(n);
  const std::size_t needed = Sort::Scratch::bytes_for(count);
  if (scratch == nullptr) {
    scratch_bytes = needed;
    return 0;
  }
  if (scratch_bytes < needed) return 1;
  if (count > 0) Sort::sort(in, out, count, typename Sort::Scratch(scratch));
  return 0;
}

}  // namespace tunewright::host
