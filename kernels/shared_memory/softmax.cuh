// Softmax over each row of a matrix, computed in float.
//
// A row is read three times: for its maximum, its sum and the output. It waits in shared memory
// between them, so device memory sees one read and one write. Whatever part of a row does not fit
// is read from device memory each time.
#pragma once

#include "../half/elementwise.cuh"
#include "../half/fast_math.cuh"
#include "../half/packed_math.cuh"
#include "../half/warp_reduce.cuh"
#include "dynamic_shared.cuh"
#include "launch.h"

namespace tunewright {
namespace detail {

// Stands for the maximum of no elements. Not -infinity, so that a thread whose elements are all
// masked with -infinity gets exp(-infinity) = 0 rather than exp(NaN).
constexpr float lowest_float = -3.402823466e38F;

// Subtracting before scaling keeps large inputs accurate.
__device__ __forceinline__ float exp_difference(float x, float max) {
  return fast_exp2((x - max) * log2_of_e);
}

// The maximum of some elements, and their sum of exp(element - max).
struct SoftmaxTotals {
  float max;
  float sum;
};

// The most static shared memory that softmax_kernel uses: the totals of each of 32 warps.
constexpr int softmax_static_bytes = warp_threads * sizeof(SoftmaxTotals);

template <int Lanes>
__device__ __forceinline__ SoftmaxTotals merge_lanes(SoftmaxTotals own) {
  const float max = max_over_lanes<Lanes>(own.max);
  return {max, sum_over_lanes<Lanes>(own.sum * exp_difference(own.max, max))};
}

// The whole block must call this.
template <int Block, int ThreadsPerRow>
__device__ __forceinline__ SoftmaxTotals merge_row(SoftmaxTotals own) {
  if constexpr (ThreadsPerRow <= warp_threads) {
    return merge_lanes<ThreadsPerRow>(own);
  } else {
    constexpr int warps_per_row = ThreadsPerRow / warp_threads;
    __shared__ SoftmaxTotals of_warp[Block / warp_threads];
    own = merge_lanes<warp_threads>(own);
    if (threadIdx.x % warp_threads == 0) of_warp[threadIdx.x / warp_threads] = own;
    __syncthreads();
    const unsigned first_warp = threadIdx.x / ThreadsPerRow * warps_per_row;
    return merge_lanes<warps_per_row>(of_warp[first_warp + threadIdx.x % warps_per_row]);
  }
}

// One thread's share of a row: every Threads-th packet, and every Threads-th element of the head
// and tail. A thread reads only what it cached itself, so the cache needs no barrier.
template <typename T, int Threads>
class RowShare {
 public:
  using Values = Packet<float, full_width<T>>;

  __device__ __forceinline__ RowShare(const T* row, int columns, int head, T* cache,
                                      int cache_packets)
      : body_(row + head),
        cache_(cache),
        head_(head),
        body_length_((columns - head) / width * width),
        cached_length_(min(body_length_, cache_packets * width)) {
    if (is_packet_aligned<width>(body_)) {
#pragma unroll 4
      for (int i = first(); i < cached_length_; i += step) start_packet_copy(cache + i, body_ + i);
    } else {
#pragma unroll 1
      for (int i = first(); i < cached_length_; i += step) {
        store_shared_packet(cache + i, gather_packet<width>(body_ + i));
      }
    }
#pragma unroll
    for (int k = 0; k < edges; ++k) {
      const int edge = lane() + k * Threads;
      const int column = edge < head ? edge : body_length_ + edge;
      edge_columns_[k] = column < columns ? column : no_column;
      if (column < columns) edge_values_[k] = widen(load_packet<1>(row + column)).items[0];
    }
    finish_packet_copies();
  }

  // Calls `visit(column, Values)`.
  template <typename Visit>
  __device__ __forceinline__ void for_each_packet(Visit visit) const {
    int i = first();
#pragma unroll 1
    for (; i < cached_length_; i += step) visit(head_ + i, widen(load_shared_packet(cache_ + i)));
    const bool aligned = is_packet_aligned<width>(body_);
#pragma unroll 1
    for (; i < body_length_; i += step) {
      visit(head_ + i,
            widen(aligned ? load_packet<width>(body_ + i) : gather_packet<width>(body_ + i)));
    }
  }

  // Calls `visit(column, float)`.
  template <typename Visit>
  __device__ __forceinline__ void for_each_edge_element(Visit visit) const {
#pragma unroll
    for (int k = 0; k < edges; ++k) {
      if (edge_columns_[k] != no_column) visit(edge_columns_[k], edge_values_[k]);
    }
  }

 private:
  static constexpr int width = full_width<T>;
  static constexpr int step = Threads * width;
  static constexpr int edges = (2 * width + Threads - 1) / Threads;
  static constexpr int no_column = -1;

  static __device__ int lane() { return static_cast<int>(threadIdx.x % Threads); }
  static __device__ int first() { return lane() * width; }

  const T* body_;
  const T* cache_;
  int head_;
  int body_length_;
  int cached_length_;
  int edge_columns_[edges];
  float edge_values_[edges] = {};
};

template <typename T, int Threads>
__device__ __forceinline__ SoftmaxTotals totals_of(const RowShare<T, Threads>& share) {
  using Values = typename RowShare<T, Threads>::Values;
  float max = lowest_float;
  share.for_each_packet([&](int, const Values& values) {
#pragma unroll
    for (const float value : values.items) max = fmaxf(max, value);
  });
  share.for_each_edge_element([&](int, float value) { max = fmaxf(max, value); });

  float sum = 0;
  share.for_each_packet([&](int, const Values& values) {
    float packet_sum = 0;
#pragma unroll
    for (const float value : values.items) packet_sum += exp_difference(value, max);
    sum += packet_sum;
  });
  share.for_each_edge_element([&](int, float value) { sum += exp_difference(value, max); });
  return {max, sum};
}

}  // namespace detail

// Each row of a block gets an equal part of the dynamic shared memory, however much there is.
template <typename T, int Block, int ThreadsPerRow, bool Streaming>
__global__ void __launch_bounds__(Block)
    softmax_kernel(T* y, const T* x, long long rows, long long columns) {
  using namespace detail;
  static_assert((ThreadsPerRow & (ThreadsPerRow - 1)) == 0, "a row's threads: a power of two");
  static_assert(Block % ThreadsPerRow == 0 && Block % warp_threads == 0);
  constexpr int rows_per_block = Block / ThreadsPerRow;
  const int slot = static_cast<int>(threadIdx.x / ThreadsPerRow);
  const long long row = static_cast<long long>(blockIdx.x) * rows_per_block + slot;

  // Threads past the last row get an empty one, since they must still join the reduction.
  const int length = row < rows ? static_cast<int>(columns) : 0;
  const long long row_start = row * length;
  T* output = y + row_start;
  const int cache_packets = dynamic_shared_bytes() / (rows_per_block * max_packet_bytes);
  const RowShare<T, ThreadsPerRow> share(
      x + row_start, length, head_length<full_width<T>>(output, length),
      dynamic_shared<T>() + slot * cache_packets * full_width<T>, cache_packets);

  const SoftmaxTotals totals = merge_row<Block, ThreadsPerRow>(totals_of(share));
  const float scale = fast_reciprocal(totals.sum);
  const auto normalize = [=](float value) { return exp_difference(value, totals.max) * scale; };
  share.for_each_packet([=](int column, Packet<float, full_width<T>> values) {
#pragma unroll
    for (float& value : values.items) value = normalize(value);
    store_packet<Streaming>(output + column, narrow<T>(values));
  });
  share.for_each_edge_element([=](int column, float value) {
    store_packet(output + column, narrow<T>(Packet<float, 1>{{normalize(value)}}));
  });
}

#ifndef __CUDACC_RTC__
constexpr std::int64_t max_softmax_columns = std::int64_t{1} << 30;

// T is float or a 16-bit float. Config has block, threads_per_row and streaming. Rows are
// contiguous. `x` may be `y`. last_launch_refusal() explains a failure.
template <typename Config, typename T>
cudaError_t softmax(T* y, const T* x, std::int64_t rows, std::int64_t columns,
                    cudaStream_t stream) {
  using namespace detail;
  if (!is_valid_shape(rows, columns) || columns > max_softmax_columns) {
    return refuse(cudaErrorInvalidValue, "softmax needs rows >= 0 and 0 <= columns <= 2^30");
  }
  if (rows == 0 || columns == 0) return cudaSuccess;
  std::size_t device_bytes = 0;
  if (const cudaError_t status = query_max_shared_bytes(device_bytes)) return status;
  constexpr int rows_per_block = Config::block / Config::threads_per_row;
  const std::size_t row_bytes = blocks_to_cover(columns, full_width<T>) * max_packet_bytes;
  const std::size_t wanted = rows_per_block * row_bytes;
  const std::size_t available = device_bytes - softmax_static_bytes;
  return launch_with_shared_memory(
      softmax_kernel<T, Config::block, Config::threads_per_row, Config::streaming>,
      blocks_to_cover(rows, rows_per_block), Config::block, wanted < available ? wanted : available,
      stream, y, x, rows, columns);
}
#endif

}  // namespace tunewright
