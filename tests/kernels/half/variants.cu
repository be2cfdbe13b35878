#include "tests/kernels/half/variants.h"

#include "kernels/half/axpy.cuh"
#include "kernels/half/bias_gelu.cuh"
#include "kernels/half/convert.cuh"
#include "kernels/half/dot.cuh"

namespace tunewright::test {

template <int Block, int Width, int Unroll, bool Streaming, int BlocksPerSm>
struct HalfConfig {
  static constexpr int block = Block;
  static constexpr int width = Width;
  static constexpr int unroll = Unroll;
  static constexpr bool streaming = Streaming;
  static constexpr int blocks_per_sm = BlocksPerSm;
};

namespace {

template <typename T, int Block, int Width, int Unroll, bool Streaming, int BlocksPerSm>
HalfVariant<T> variant() {
  using Plain = HalfConfig<Block, Width, Unroll, Streaming, BlocksPerSm>;
  using Converting = HalfConfig<Block, (Width < 4 ? Width : 4), Unroll, Streaming, BlocksPerSm>;
  return {"block " + std::to_string(Block) + ", width " + std::to_string(Width) + ", unroll " +
              std::to_string(Unroll),
          std::int64_t{Block} * Width * Unroll,
          axpy<Plain, T>,
          bias_gelu<Plain, T>,
          to_f32<Converting, T>,
          from_f32<Converting, T>,
          dot<Plain, T>};
}

// Packets far wider than any real one make billions of elements quick to walk.
constexpr int walk_block = 1024;
constexpr int walk_width = walk_block / 2;

struct SumIndices {
  unsigned long long count = 0;
  unsigned long long sum = 0;

  template <typename Read>
  __device__ long long load(Read, long long) const {
    return Read::width;
  }

  __device__ void use(long long first, long long width) {
    count += width;
    sum += width * first + width * (width - 1) / 2;
  }
};

__global__ void __launch_bounds__(walk_block)
    walk_kernel(unsigned long long* totals, long long n, int head) {
  SumIndices indices;
  detail::for_each_packet<walk_width, 4, false>(walk_block, n, head, true, indices);
  atomicAdd(totals, indices.count);
  atomicAdd(totals + 1, indices.sum);
}

}  // namespace

template <typename T>
std::vector<HalfVariant<T>> half_variants() {
  return {
      variant<T, 64, 2, 1, true, 1>(),    variant<T, 256, 8, 2, false, 4>(),
#ifdef TUNEWRIGHT_FULL_TESTS
      variant<T, 128, 4, 8, false, 16>(), variant<T, 512, 8, 8, true, 2>(),
      variant<T, 1024, 4, 4, true, 1>(),  variant<T, 1024, 8, 1, false, 2>(),
#endif
  };
}

template std::vector<HalfVariant<__half>> half_variants();
template std::vector<HalfVariant<__nv_bfloat16>> half_variants();

cudaError_t walk_indices(unsigned long long* totals, std::int64_t n, int head) {
  return detail::launch_grid(walk_kernel, 3, walk_block, 0, nullptr, totals, n, head);
}

}  // namespace tunewright::test
