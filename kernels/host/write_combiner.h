// Software write combining: each bucket collects keys in a small buffer that stays in cache, and
// only whole, aligned blocks go to memory. That pays one cache and TLB miss a block, not a key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cpu.h"

namespace tunewright::host::detail {

// A position here is an index into the output plus `skew_`, so that multiples of `capacity` fall on
// aligned addresses. A key's slot in its buffer is its position modulo `capacity`.
template <class Key, std::size_t buckets, int buffer_bytes, bool streaming, bool prefetch_output>
class WriteCombiner {
 public:
  // `starts` holds each bucket's first index in `out`, and is overwritten.
  WriteCombiner(Key* out, std::size_t* starts, Key* buffers, std::uint32_t* cursors)
      : out_(out),
        skew_(reinterpret_cast<std::uintptr_t>(out) % buffer_bytes / sizeof(Key)),
        blocks_(starts),
        buffers_(buffers),
        cursors_(cursors) {
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      const std::size_t position = starts[bucket] + skew_;
      cursors_[bucket] = static_cast<std::uint32_t>(bucket * capacity + position % capacity);
      blocks_[bucket] = position - position % capacity;
    }
  }

  // Returns a function of (bucket, key). It copies the two pointers of the hot loop: as members,
  // they would be loaded again after every store.
  auto appender() const {
    return [this, buffers = buffers_, cursors = cursors_](std::size_t bucket, Key key) {
      std::uint32_t cursor = cursors[bucket];
      buffers[cursor++] = key;
      if (__builtin_expect(cursor % capacity == 0, false)) cursor = flush(cursor);
      cursors[bucket] = cursor;
    };
  }

  // Writes out what the buffers still hold.
  void finish() const {
    if constexpr (streaming) finish_streaming();
    std::size_t begin = skew_;
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      const std::size_t end = blocks_[bucket] + cursors_[bucket] % capacity;
      write_part(bucket, std::max(begin, blocks_[bucket]), end);
      begin = end;
    }
  }

 private:
  static constexpr std::uint32_t capacity = buffer_bytes / sizeof(Key);

  // Empties the full buffer that ends at `cursor`, and returns its start. A bucket's first block
  // may begin with slots of earlier buckets: what lands there is junk until finish() replaces it.
  [[gnu::noinline]] std::uint32_t flush(std::uint32_t cursor) const {
    const std::uint32_t start = cursor - capacity;
    const std::size_t bucket = start / capacity;
    const std::size_t position = blocks_[bucket];
    blocks_[bucket] += capacity;
    if (position < skew_) {  // This block begins before the output does.
      write_part(bucket, skew_, capacity);
    } else {
      write_block(out_ + (position - skew_), buffers_ + start);
    }
    return start;
  }

  static void write_block(Key* block, const Key* buffer) {
    if constexpr (streaming) {
      stream_lines<buffer_bytes>(block, buffer);
    } else {
      std::memcpy(block, buffer, buffer_bytes);
    }
    if constexpr (prefetch_output) {
      for (std::size_t line = 0; line < buffer_bytes; line += cache_line_bytes) {
        prefetch(block + capacity, line);
      }
    }
  }

  void write_part(std::size_t bucket, std::size_t begin, std::size_t end) const {
    std::memcpy(out_ + (begin - skew_), buffers_ + bucket * capacity + begin % capacity,
                (end - begin) * sizeof(Key));
  }

  Key* out_;
  std::size_t skew_;
  std::size_t* blocks_;  // The position of the block that each bucket is filling.
  Key* buffers_;
  std::uint32_t* cursors_;  // Each bucket's next free index into `buffers_`.
};

}  // namespace tunewright::host::detail
