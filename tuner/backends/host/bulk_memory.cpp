#include "tuner/backends/host/bulk_memory.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <vector>

#include "tuner/support/process.h"

namespace tunewright::inline host_backend {
namespace {

// Calls `work(first, count)` for parts of `count` elements of `width` bytes.
template <class Work>
void share_out(std::uint64_t count, std::size_t width, const Work& work) {
  constexpr std::uint64_t kLeastBytesEach = 4 << 20;
  static const std::uint64_t cores = usable_cores();
  const std::uint64_t parts = std::clamp<std::uint64_t>(count * width / kLeastBytesEach, 1, cores);
  const std::uint64_t each = count / parts;
  std::vector<std::future<void>> others;
  for (std::uint64_t i = 0; i + 1 < parts; ++i)
    others.push_back(std::async([=, &work] { work(i * each, each); }));
  if (count > 0) work((parts - 1) * each, count - (parts - 1) * each);
  for (std::future<void>& other : others) other.get();
}

// Inlines `work` once for each encoding of floats, which it is then several times as fast with.
template <class Work>
[[gnu::always_inline]] inline void specialize(Encoding encoding, const Work& work) {
  switch (encoding.fraction_bits) {
    case 7: return work(Encoding{2, 7, true});
    case 10: return work(Encoding{2, 10, true});
    case 23: return work(Encoding{4, 23, true});
    case 52: return work(Encoding{8, 52, true});
    case 0: return work(Encoding{encoding.bytes, 0, encoding.is_signed});
    default: return work(encoding);
  }
}

// Fills the bytes with copies of the first `filled`.
void repeat(std::byte* to, std::size_t size, std::size_t filled) {
  constexpr std::size_t kCachedBytes = 16 << 10;
  while (filled < size) {
    const std::size_t bytes = std::min({filled, kCachedBytes, size - filled});
    std::memcpy(to + filled, to, bytes);
    filled += bytes;
  }
}

// The baseline of x86-64 has no instruction for `fma` or `rint`. The loader chooses a clone before
// TSan has started, which crashes a program that is built with it.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("fma", "default")]]
#endif
void fill_part(std::byte* to, std::uint64_t first, std::uint64_t count, const Pattern pattern) {
  specialize(pattern.encoding, [&](Encoding known) __attribute__((always_inline)) {
    Pattern own = pattern;
    own.encoding = known;
    for (std::uint64_t i = first; i < first + count; ++i)
      store_element(to, i, known.bytes, element_of(own, i));
  });
}

}  // namespace

void fill_elements(std::byte* to, std::uint64_t count, const Pattern& pattern) {
  const int width = pattern.encoding.bytes;
  share_out(count, width, [&](std::uint64_t first, std::uint64_t part) {
    if (pattern.kind != Pattern::Kind::constant) return fill_part(to, first, part, pattern);
    store_element(to, first, width, pattern.first);
    repeat(to + first * width, part * width, width);
  });
}

void copy_bytes(std::byte* to, const std::byte* from, std::size_t count) {
  share_out(count, 1, [&](std::size_t first, std::size_t part) {
    std::memcpy(to + first, from + first, part);
  });
}

void set_bytes(std::byte* to, std::size_t count, unsigned char value) {
  share_out(count, 1,
            [&](std::size_t first, std::size_t part) { std::memset(to + first, value, part); });
}

Mismatches compare_elements(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                            Encoding encoding, Tolerance tolerance) {
  const int width = encoding.bytes;
  Mismatches all;
  std::mutex mutex;
  share_out(count, width, [&](std::uint64_t first, std::uint64_t part) {
    if (std::memcmp(actual + first * width, expected + first * width, part * width) == 0) return;
    Mismatches own;
    specialize(encoding, [&](Encoding known) __attribute__((always_inline)) {
      for (std::uint64_t i = first; i < first + part; ++i) {
        if (matches_at(actual, expected, i, known, tolerance)) continue;
        own = {own.count + 1, std::min(own.first, i)};
      }
    });
    const std::scoped_lock lock(mutex);
    all = {all.count + own.count, std::min(all.first, own.first)};
  });
  return all;
}

double largest_finite_magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) {
  double largest = 0;
  std::mutex mutex;
  share_out(count, encoding.bytes, [&](std::uint64_t first, std::uint64_t part) {
    double own = 0;
    specialize(encoding, [&](Encoding known) __attribute__((always_inline)) {
      // The bits of a float, less its sign, are in the order of its magnitude.
      const std::uint64_t mask = low_bits(8 * known.bytes - (known.fraction_bits != 0 ? 1 : 0));
      std::uint64_t own_bits = 0;
      for (std::uint64_t i = first; i < first + part; ++i) {
        const std::uint64_t bits = load_element(elements, i, known.bytes) & mask;
        if (known.fraction_bits != 0 && bits <= own_bits) continue;
        const double magnitude = finite_magnitude(bits, known);
        if (magnitude > own) own_bits = bits;
        own = std::max(own, magnitude);
      }
    });
    const std::scoped_lock lock(mutex);
    largest = std::max(largest, own);
  });
  return largest;
}

}  // namespace tunewright::inline host_backend
