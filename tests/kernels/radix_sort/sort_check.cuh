// Runs a sort through the public interface and compares it with the reference, bit for bit.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include "kernels/radix_sort/radix_sort.cuh"
#include "kernels/radix_sort/reference.h"
#include "tests/kernels/gpu_test.cuh"

namespace tunewright::test {

using sort_detail::kHasValues;
using sort_detail::kKeyBits;
using sort_detail::NoValue;

// More than a single tile of any type, and a multiple of no tile.
constexpr std::size_t kSeveralTiles = 7001;

enum class Form { pointers, double_buffer };
enum class Order { ascending, descending };

// One instantiation of the sort, as a value: the checks are then compiled once for each type.
template <class Key, class Value = NoValue>
struct Sort {
  cudaError_t (*call)(Form, void*, std::size_t&, cub::DoubleBuffer<Key>&, cub::DoubleBuffer<Value>&,
                      std::size_t, int, int, cudaStream_t);
  Order order;
};

template <class Policy, Order order, bool has_values, class... Arguments>
cudaError_t call_by_name(Arguments&&... arguments) {
  if constexpr (has_values && order == Order::descending) {
    return sort_pairs_descending<Policy>(arguments...);
  } else if constexpr (has_values) {
    return sort_pairs<Policy>(arguments...);
  } else if constexpr (order == Order::descending) {
    return sort_keys_descending<Policy>(arguments...);
  } else {
    return sort_keys<Policy>(arguments...);
  }
}

template <class Policy, class Key, class Value = NoValue, Order order = Order::ascending,
          class Count = std::uint32_t>
Sort<Key, Value> make_sort() {
  return {[](Form form, void* scratch, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,
             [[maybe_unused]] cub::DoubleBuffer<Value>& values, std::size_t count, int begin_bit,
             int end_bit, cudaStream_t stream) {
            const auto call = [&](auto&&... buffers) {
              return call_by_name<Policy, order, kHasValues<Value>>(scratch, bytes, buffers...,
                                                                    static_cast<Count>(count),
                                                                    begin_bit, end_bit, stream);
            };
            if constexpr (kHasValues<Value>) {
              if (form == Form::double_buffer) return call(keys, values);
              return call(keys.Current(), keys.Alternate(), values.Current(), values.Alternate());
            } else {
              if (form == Form::double_buffer) return call(keys);
              return call(keys.Current(), keys.Alternate());
            }
          },
          order};
}

// Every bit pattern can occur, NaNs included. Each bit is the AND of `draws` random ones.
template <class Key>
std::vector<Key> random_keys(std::size_t count, int draws = 1) {
  std::mt19937_64 random(count);
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    std::uint64_t bits = random();
    for (int draw = 1; draw < draws; ++draw) bits &= random();
    std::memcpy(static_cast<void*>(&key), &bits, sizeof(Key));
  }
  return keys;
}

// Values that tell where each key started, so that an unstable sort shows.
template <class Value>
std::vector<Value> positions(std::size_t count) {
  std::vector<Value> values(count);
  if constexpr (kHasValues<Value>) {
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<Value>(i);
  }
  return values;
}

template <class T>
::testing::AssertionResult same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) return ::testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaNs and zeros must keep their bits.
    if (std::memcmp(&actual[i], &expected[i], sizeof(T)) != 0) {
      return ::testing::AssertionFailure() << "first difference at " << i;
    }
  }
  return ::testing::AssertionSuccess();
}

// A stream that does not wait for the default one, so that work sent to the wrong stream shows.
inline auto make_stream() {
  cudaStream_t stream = nullptr;
  throw_on_error(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>(stream, cudaStreamDestroy);
}

template <class Key, class Value>
void expect_sorts(const Sort<Key, Value>& sort, const std::vector<Key>& keys,
                  Form form = Form::pointers, int begin_bit = 0, int end_bit = kKeyBits<Key>) {
  const std::size_t count = keys.size();
  SCOPED_TRACE(::testing::Message()
               << count << " keys, bits [" << begin_bit << ", " << end_bit << "), "
               << (form == Form::pointers ? "pointers" : "double buffer"));
  const auto values = positions<Value>(count);
  const DeviceBuffer<Key> key_buffers[] = {DeviceBuffer<Key>(keys, 1), DeviceBuffer<Key>(count, 3)};
  const DeviceBuffer<Value> value_buffers[] = {DeviceBuffer<Value>(values, 1),
                                               DeviceBuffer<Value>(count, 3)};
  cub::DoubleBuffer<Key> key_pair(key_buffers[0].data(), key_buffers[1].data());
  cub::DoubleBuffer<Value> value_pair(value_buffers[0].data(), value_buffers[1].data());
  const auto stream = make_stream();

  std::size_t bytes = 0;
  const auto call = [&](void* scratch) {
    return sort.call(form, scratch, bytes, key_pair, value_pair, count, begin_bit, end_bit,
                     stream.get());
  };
  ASSERT_CUDA(call(nullptr));
  ASSERT_GT(bytes, 0U);
  const DeviceBuffer<char> scratch(bytes, 1);
  ASSERT_CUDA(call(scratch.data()));

  const bool descending = sort.order == Order::descending;
  const bool pointers = form == Form::pointers;
  std::vector<Key> sorted_keys(count);
  if constexpr (kHasValues<Value>) {
    std::vector<Value> sorted_values(count);
    reference::sort_pairs(keys.data(), sorted_keys.data(), values.data(), sorted_values.data(),
                          count, begin_bit, end_bit, descending);
    EXPECT_TRUE(
        same_bits(value_buffers[pointers ? 1 : value_pair.selector].download(), sorted_values));
    EXPECT_TRUE(!pointers || same_bits(value_buffers[0].download(), values)) << "input changed";
  } else {
    reference::sort_keys(keys.data(), sorted_keys.data(), count, begin_bit, end_bit, descending);
  }
  EXPECT_TRUE(same_bits(key_buffers[pointers ? 1 : key_pair.selector].download(), sorted_keys));
  EXPECT_TRUE(!pointers || same_bits(key_buffers[0].download(), keys)) << "input changed";
}

// Sizes around the most that one block sorts, and around the first tile edge past that.
template <class Key, class Value>
void expect_sorts_awkward_sizes(const Sort<Key, Value>& sort, std::size_t tile) {
  const std::size_t single = sizeof(Key) == 8 || sizeof(Value) == 8 ? 2304 : 4864;
  const std::size_t edge = (single / tile + 1) * tile;
  const std::size_t counts[] = {0, 1, 33, single, single + 1, edge - 1, edge, edge + 1};
  for (const std::size_t count : counts) {
    expect_sorts(sort, random_keys<Key>(count),
                 count % 2 == 0 ? Form::pointers : Form::double_buffer);
  }
}

// Both zeros, both infinities, NaNs of both signs and the least subnormals, among random keys.
template <class Key>
std::vector<Key> keys_with_float_specials(std::size_t count, std::uint64_t infinity) {
  constexpr std::uint64_t sign = std::uint64_t{1} << (kKeyBits<Key> - 1);
  const std::uint64_t magnitudes[] = {0, 1, infinity, infinity + 1, sign - 1};
  std::mt19937 random(count);
  auto keys = random_keys<Key>(count);
  for (std::size_t i = 0; i < count; i += 2) {
    std::uint64_t bits = magnitudes[random() % std::size(magnitudes)];
    if (random() % 2 == 0) bits |= sign;
    std::memcpy(static_cast<void*>(&keys[i]), &bits, sizeof(Key));
  }
  return keys;
}

template <class Key, class Value>
void expect_sorts_float_specials(const Sort<Key, Value>& sort, std::uint64_t infinity) {
  expect_sorts(sort, keys_with_float_specials<Key>(201, infinity));
  expect_sorts(sort, keys_with_float_specials<Key>(kSeveralTiles, infinity));
}

constexpr std::uint64_t kInfinityF16 = 0x7C00;
constexpr std::uint64_t kInfinityBf16 = 0x7F80;
constexpr std::uint64_t kInfinityF32 = 0x7F80'0000;
constexpr std::uint64_t kInfinityF64 = 0x7FF0'0000'0000'0000;

// Few items compile quickly, and give many tiles on a small input.
using SmallPolicy = SortPolicy<128, 3, 8, SortRank::early_any, SortScan::raking_memoize, 1,
                               SortStore::direct, SortHistogram<128, 2, 1>>;
constexpr std::size_t kSmallTile = std::size_t{SmallPolicy::threads} * SmallPolicy::items;

}  // namespace tunewright::test
