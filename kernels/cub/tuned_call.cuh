// Runs a CUB algorithm with a policy, through nothing but CUB's public interface.
#pragma once

#include <cub/version.cuh>

#if CUB_VERSION < 300500
// clang-format off
#error These calls need CCCL 3.5 or later. To get it: pip install --no-deps --target cccl nvidia-cuda-cccl==13.3.5.0.6
#error To use it, compile with -Icccl/nvidia/cu13/include/cccl
// clang-format on
#endif

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cuda/execution>
#include <cuda/memory_resource>
#include <cuda/stream>
#include <new>
#include <type_traits>

namespace tunewright {

namespace tunings {
struct Baseline;
}  // namespace tunings

/// In place of a policy: CUB chooses its own.
struct StockCub {};

namespace cub_detail {

/// CUB takes a policy only in the calls that allocate their own temporary storage. This gives them
/// the caller's. Where that is null or too small, it notes the size and ends the call.
struct CallersStorage {
  void* allocate(cuda::stream_ref /*stream*/, std::size_t bytes, std::size_t alignment) const {
    return allocate_sync(bytes, alignment);
  }
  void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) const {
    *needed = std::max<std::size_t>(bytes, 1);
    if (storage == nullptr || bytes > capacity) throw std::bad_alloc();
    return storage;
  }
  void deallocate(cuda::stream_ref /*stream*/, void* /*storage*/, std::size_t /*bytes*/,
                  std::size_t /*alignment*/) const noexcept {}
  void deallocate_sync(void* /*storage*/, std::size_t /*bytes*/,
                       std::size_t /*alignment*/) const noexcept {}
  bool operator==(const CallersStorage& other) const { return storage == other.storage; }
  bool operator!=(const CallersStorage& other) const { return storage != other.storage; }
  friend constexpr void get_property(const CallersStorage& /*self*/,
                                     cuda::mr::device_accessible /*property*/) {}

  void* storage;
  std::size_t capacity;
  std::size_t* needed;
};

/// With a null `storage`, it sets `bytes`. `algorithm` calls CUB with the environment that it is
/// given.
template <class Policy, class Algorithm>
cudaError_t call_with(void* storage, std::size_t& bytes, cudaStream_t stream, Algorithm algorithm) {
  std::size_t needed = 0;
  const cuda::std::execution::prop memory{cuda::mr::get_memory_resource,
                                          CallersStorage{storage, bytes, &needed}};
  cudaError_t status = cudaSuccess;
  if constexpr (std::is_same_v<Policy, StockCub>) {
    status = algorithm(cuda::std::execution::env{cuda::stream_ref(stream), memory});
  } else {
    status = algorithm(cuda::std::execution::env{cuda::stream_ref(stream), memory,
                                                 cuda::execution::tune(Policy{})});
  }
  if (needed == 0) return status;
  if (storage != nullptr) return needed > bytes ? cudaErrorInvalidValue : status;
  bytes = needed;
  return cudaSuccess;
}

/// Programs ask for the storage of their largest size and use it for all. A smaller size's winner
/// may need more than that, and stock CUB then runs in its place.
template <class Policy, class Algorithm>
cudaError_t call_winner(void* storage, std::size_t& bytes, cudaStream_t stream,
                        Algorithm algorithm) {
  std::size_t own_bytes = bytes;
  const cudaError_t status = call_with<Policy>(storage, own_bytes, stream, algorithm);
  if (storage != nullptr ? status != cudaErrorInvalidValue : status != cudaSuccess) return status;
  const cudaError_t of_stock = call_with<StockCub>(storage, bytes, stream, algorithm);
  bytes = std::max(bytes, own_bytes);
  return of_stock;
}

template <class Choice, class = void>
inline constexpr bool kIsTunings = false;
template <class Choice>
inline constexpr bool kIsTunings<Choice, std::void_t<decltype(Choice::kCompiledAxes)>> = true;

/// `Choice` is a policy, StockCub, or the `Tunings` of a generated header, whose winners `PolicyOf`
/// turns into policies.
template <class Choice, template <class> class PolicyOf, class Item, class Count, class Algorithm>
cudaError_t call(void* storage, std::size_t& bytes, Count count, cudaStream_t stream,
                 Algorithm algorithm) {
  if constexpr (!kIsTunings<Choice>) {
    return call_with<Choice>(storage, bytes, stream, algorithm);
  } else {
    cudaError_t status = cudaErrorNotSupported;
    const auto run = [&](auto winner) {
      if constexpr (std::is_same_v<decltype(winner), tunings::Baseline>) {
        status = call_with<StockCub>(storage, bytes, stream, algorithm);
      } else {
        status = call_winner<PolicyOf<decltype(winner)>>(storage, bytes, stream, algorithm);
      }
    };
    if constexpr (Choice::kCompiledAxes == 0) {
      Choice::dispatch({count}, run);
    } else {
      Choice::template dispatch<Item>({count}, run);
    }
    return status;
  }
}

}  // namespace cub_detail
}  // namespace tunewright
