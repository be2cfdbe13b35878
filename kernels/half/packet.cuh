// A packet is the run of elements that one thread moves with one instruction.
#pragma once

#ifndef __CUDACC_RTC__
#include <cstring>
#endif

namespace tunewright::detail {

constexpr int max_packet_bytes = 16;

// The elements of T in the widest packet.
template <typename T>
constexpr int full_width = max_packet_bytes / static_cast<int>(sizeof(T));

template <typename T, int Width>
struct Packet {
  T items[Width];
};

// The built-in type of each size. Packets move as these, since the compiler may split the copy of
// a struct into one access for each member.
template <int Bytes>
struct Word;
template <>
struct Word<1> {
  using Type = unsigned char;
};
template <>
struct Word<2> {
  using Type = unsigned short;
};
template <>
struct Word<4> {
  using Type = unsigned;
};
template <>
struct Word<8> {
  using Type = uint2;
};
template <>
struct Word<16> {
  using Type = uint4;
};

template <typename To, typename From>
__device__ __forceinline__ To copy_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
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

// `source` must be packet-aligned. `Streaming` tells the caches to evict the data first, and needs
// global memory.
template <int Width, bool Streaming = false, typename T>
__device__ __forceinline__ Packet<T, Width> load_packet(const T* source) {
  using Bits = typename Word<Width * sizeof(T)>::Type;
  const auto* address = reinterpret_cast<const Bits*>(source);
  const Bits bits = Streaming ? __ldcs(address) : *address;
  return copy_bits<Packet<T, Width>>(bits);
}

// Loads from any address. Never streaming: a warp comes back to each line for every element.
template <int Width, typename T>
__device__ __forceinline__ Packet<T, Width> gather_packet(const T* source) {
  Packet<T, Width> packet;
#pragma unroll
  for (int i = 0; i < Width; ++i) packet.items[i] = source[i];
  return packet;
}

// `target` must be packet-aligned.
template <bool Streaming = false, typename T, int Width>
__device__ __forceinline__ void store_packet(T* target, const Packet<T, Width>& packet) {
  using Bits = typename Word<Width * sizeof(T)>::Type;
  auto* address = reinterpret_cast<Bits*>(target);
  if constexpr (Streaming) {
    __stcs(address, copy_bits<Bits>(packet));
  } else {
    *address = copy_bits<Bits>(packet);
  }
}

}  // namespace tunewright::detail
