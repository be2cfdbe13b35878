// A kernel's view of the shared memory that its launch asked for.
#pragma once

#include "../half/packet.cuh"

namespace tunewright::detail {

// One declaration serves every T: extern shared arrays of one name must all have one type.
template <typename T>
__device__ __forceinline__ T* dynamic_shared() {
  extern __shared__ uint4 tunewright_dynamic_shared[];
  return reinterpret_cast<T*>(tunewright_dynamic_shared);
}

__device__ __forceinline__ int dynamic_shared_bytes() {
  int bytes = 0;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Full packets, at aligned addresses in shared memory.
template <typename T>
__device__ __forceinline__ Packet<T, full_width<T>> load_shared_packet(const T* source) {
  const uint4 bits = *reinterpret_cast<const uint4*>(source);
  return copy_bits<Packet<T, full_width<T>>>(bits);
}

template <typename T>
__device__ __forceinline__ void store_shared_packet(T* target,
                                                    const Packet<T, full_width<T>>& packet) {
  const auto bits = copy_bits<uint4>(packet);
  asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};"
               :
               : "r"(shared_address(target)), "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w)
               : "memory");
}

// Starts copying an aligned full packet from global to shared memory. From sm_80 on it passes
// through no register, so a thread can have any number in flight.
template <typename T>
__device__ __forceinline__ void start_packet_copy(T* shared, const T* global) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
               :
               : "r"(shared_address(shared)), "l"(__cvta_generic_to_global(global))
               : "memory");
#else
  store_shared_packet(shared, load_packet<full_width<T>>(global));
#endif
}

// Waits for this thread's copies only.
__device__ __forceinline__ void finish_packet_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace tunewright::detail
