// A packet is the run of elements that one thread moves with one instruction.
#pragma once

#ifndef __CUDACC_RTC__
#include <cstring>
#endif

#include "global_access.cuh"

namespace tunewright::detail {

constexpr int max_packet_bytes = 16;

// The elements of T in the widest packet.
template <typename T>
constexpr int full_width = max_packet_bytes / static_cast<int>(sizeof(T));

template <typename T, int Width>
struct Packet {
  T items[Width];
};

// The casts say that this is meant: __half2 is plain bits, though it declares a copy constructor.
template <typename To, typename From>
__device__ __forceinline__ To copy_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

// How many elements lie between `pointer` and the next packet boundary.
template <int Width, typename T>
__device__ __forceinline__ int elements_to_boundary(const T* pointer) {
  return static_cast<int>((0 - reinterpret_cast<unsigned long long>(pointer)) / sizeof(T) % Width);
}

template <int Width, typename T>
__device__ __forceinline__ bool is_packet_aligned(const T* pointer) {
  return reinterpret_cast<unsigned long long>(pointer) % (Width * sizeof(T)) == 0;
}

// Loads an aligned packet from global memory.
template <int Width, bool Streaming = false, typename T>
__device__ __forceinline__ Packet<T, Width> load_packet(const T* source) {
  return copy_bits<Packet<T, Width>>(GlobalAccess<Width * sizeof(T), Streaming>::load(source));
}

// Loads from any address. Never streaming: a warp comes back to each line for every element.
template <int Width, typename T>
__device__ __forceinline__ Packet<T, Width> gather_packet(const T* source) {
  Packet<T, Width> packet;
#pragma unroll
  for (int i = 0; i < Width; ++i) packet.items[i] = source[i];
  return packet;
}

// Stores an aligned packet to global memory.
template <bool Streaming = false, typename T, int Width>
__device__ __forceinline__ void store_packet(T* target, const Packet<T, Width>& packet) {
  using Access = GlobalAccess<Width * sizeof(T), Streaming>;
  Access::store(target, copy_bits<typename Access::Bits>(packet));
}

}  // namespace tunewright::detail
