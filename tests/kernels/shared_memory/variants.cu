#include "tests/kernels/shared_memory/variants.h"

#include "kernels/shared_memory/histogram.cuh"
#include "kernels/shared_memory/softmax.cuh"
#include "kernels/shared_memory/transpose.cuh"

namespace tunewright::test {
namespace {

using std::to_string;

template <int Block, int ThreadsPerRow, bool Streaming>
struct Softmax {
  static constexpr int block = Block;
  static constexpr int threads_per_row = ThreadsPerRow;
  static constexpr bool streaming = Streaming;

  template <typename T>
  static MatrixVariant<T> of() {
    return {"block " + to_string(block) + ", " + to_string(threads_per_row) + " threads a row",
            softmax<Softmax, T>};
  }
};

template <int Block, int Rows, int Columns, bool OutputOrder, bool Streaming>
struct Transpose {
  static constexpr int block = Block;
  static constexpr int tile_rows = Rows;
  static constexpr int tile_columns = Columns;
  static constexpr bool output_order = OutputOrder;
  static constexpr bool streaming = Streaming;

  template <typename T>
  static MatrixVariant<T> of() {
    return {"block " + to_string(block) + ", tile " + to_string(Rows) + " x " + to_string(Columns),
            transpose<Transpose, T>};
  }
};

template <int Unroll, int WarpsPerCopy, bool Streaming, int BlocksPerSm>
struct Histogram {
  static constexpr int unroll = Unroll;
  static constexpr int warps_per_copy = WarpsPerCopy;
  static constexpr bool streaming = Streaming;
  static constexpr int blocks_per_sm = BlocksPerSm;

  template <typename T>
  static HistogramVariant<T> of() {
    return {"unroll " + to_string(unroll) + ", " + to_string(warps_per_copy) + " warps a copy",
            histogram<Histogram, T>};
  }
};

template <int Copy>
__global__ void __launch_bounds__(probe_max_threads) probe(int* dynamic_bytes) {
  __shared__ volatile char fixed[probe_static_bytes];
  const int bytes = detail::dynamic_shared_bytes();
  fixed[threadIdx.x] = 0;
  if (threadIdx.x == 0 && bytes > 0) detail::dynamic_shared<volatile char>()[bytes - 1] = 1;
  __syncthreads();
  if (threadIdx.x == 0) *dynamic_bytes = bytes + fixed[blockDim.x - 1];
}

}  // namespace

template <typename T>
std::vector<MatrixVariant<T>> softmax_variants() {
  return {
      Softmax<64, 8, true>::of<T>(),      Softmax<256, 128, false>::of<T>(),
#ifdef TUNEWRIGHT_FULL_TESTS
      Softmax<32, 32, false>::of<T>(),    Softmax<512, 16, false>::of<T>(),
      Softmax<1024, 1024, true>::of<T>(), Softmax<1024, 64, true>::of<T>(),
#endif
  };
}

// The second tile is 64 KiB of 8-byte elements, which needs the opt-in.
template <typename T>
std::vector<MatrixVariant<T>> transpose_variants() {
  return {
      Transpose<128, 32, 64, false, false>::of<T>(), Transpose<256, 128, 64, true, true>::of<T>(),
#ifdef TUNEWRIGHT_FULL_TESTS
      Transpose<64, 32, 32, true, false>::of<T>(),   Transpose<512, 32, 256, false, true>::of<T>(),
      Transpose<256, 256, 32, true, false>::of<T>(),
#endif
  };
}

template <typename T>
std::vector<HistogramVariant<T>> histogram_variants() {
  return {
      Histogram<1, 1, true, 1>::of<T>(),
      Histogram<2, 32, false, 2>::of<T>(),
#ifdef TUNEWRIGHT_FULL_TESTS
      Histogram<4, 4, false, 4>::of<T>(),
      Histogram<4, 16, true, 1>::of<T>(),
#endif
  };
}

template std::vector<MatrixVariant<__half>> softmax_variants();
template std::vector<MatrixVariant<__nv_bfloat16>> softmax_variants();
template std::vector<MatrixVariant<float>> softmax_variants();
template std::vector<MatrixVariant<std::uint8_t>> transpose_variants();
template std::vector<MatrixVariant<__half>> transpose_variants();
template std::vector<MatrixVariant<float>> transpose_variants();
template std::vector<MatrixVariant<double>> transpose_variants();
template std::vector<HistogramVariant<std::uint8_t>> histogram_variants();
template std::vector<HistogramVariant<std::uint16_t>> histogram_variants();
template std::vector<HistogramVariant<std::int32_t>> histogram_variants();
template std::vector<HistogramVariant<std::int64_t>> histogram_variants();

ProbeKernel probe_kernel() { return probe<0>; }
ProbeKernel probe_kernel_for_first_opt_in() { return probe<1>; }
ProbeKernel probe_kernel_for_first_auto_block() { return probe<2>; }

}  // namespace tunewright::test
