// The walk over n elements that all streaming kernels share:
//
//     | head | packet | packet | ... | packet | tail |
//
// The head ends where one array, the anchor, reaches a packet boundary. Kernels anchor their
// output, so stores are always whole packets; inputs that are out of step with it are gathered.
#pragma once

#include "packet.cuh"

namespace tunewright::detail {

// Tells an operation's `load` how to read: how many elements, and whether in one instruction.
template <int Width, bool Aligned, bool Streaming>
struct Reader {
  static constexpr int width = Width;
  static constexpr bool aligned = Aligned;

  template <typename T>
  __device__ __forceinline__ Packet<T, Width> operator()(const T* source) const {
    if constexpr (Aligned) {
      return load_packet<Width, Streaming>(source);
    } else {
      return gather_packet<Width>(source);
    }
  }
};

// What an operation with two inputs loads.
template <typename Operand>
struct Operands {
  Operand first;
  Operand second;
};

template <typename Operand>
__device__ __forceinline__ Operands<Operand> operands(const Operand& first, const Operand& second) {
  return {first, second};
}

// The head of an array of n elements.
template <int Width, typename T>
__device__ __forceinline__ int head_length(const T* anchor, long long n) {
  const int head = elements_to_boundary<Width>(anchor);
  return n < head ? static_cast<int>(n) : head;
}

// Calls `operation.use(i, operation.load(reader, i))` so as to cover [0, n) once, where i is the
// first element of a packet, or a lone element of the head or tail. `aligned` says that every input
// reaches a packet boundary at `head`. Operations are structs since NVRTC takes a generic lambda
// for a host function.
//
// A block of `block` threads takes tiles of block * Unroll packets, a grid apart, so any grid gives
// the right answer. All loads of a tile are issued before the first use: that keeps enough bytes in
// flight to hide the latency of memory, and lets an output be one of the inputs.
template <int Width, int Unroll, bool Streaming, typename Operation>
__device__ __forceinline__ void for_each_packet(int block, long long n, int head, bool aligned,
                                                Operation&& operation) {
  static_assert(Width >= 1 && (Width & (Width - 1)) == 0, "the width must be a power of two");
  static_assert(Unroll >= 1);
  const long long body_end = n - ((n - head) & (Width - 1));
  const int step = block * Width;
  const int tile = step * Unroll;
  const int thread_offset = static_cast<int>(threadIdx.x) * Width;

  for (long long start = head + static_cast<long long>(blockIdx.x) * tile; start < body_end;
       start += static_cast<long long>(gridDim.x) * tile) {
    const long long first = start + thread_offset;
    if (aligned && start + tile <= body_end) {
      const Reader<Width, true, Streaming> reader{};
      decltype(operation.load(reader, first)) loaded[Unroll];
#pragma unroll
      for (int k = 0, offset = 0; k < Unroll; ++k, offset += step) {
        loaded[k] = operation.load(reader, first + offset);
      }
#pragma unroll
      for (int k = 0, offset = 0; k < Unroll; ++k, offset += step)
        operation.use(first + offset, loaded[k]);
    } else {
      // Left rolled, so that this path does not set the kernel's register count.
#pragma unroll 1
      for (int offset = 0; offset < tile && first + offset < body_end; offset += step) {
        operation.use(first + offset,
                      operation.load(Reader<Width, false, false>{}, first + offset));
      }
    }
  }

  // Head and tail together hold under 2 * Width elements, which one warp covers.
  if (blockIdx.x == 0) {
    const int thread = static_cast<int>(threadIdx.x);
    const long long i = thread < head ? thread : body_end + (thread - head);
    if (i < n) operation.use(i, operation.load(Reader<1, true, false>{}, i));
  }
}

}  // namespace tunewright::detail
