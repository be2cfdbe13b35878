// Launches kernels whose shared memory is sized at run time.
#pragma once

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "../half/grid.h"

namespace tunewright {
namespace detail {

inline std::string& refusal_text() {
  thread_local std::string text;
  return text;
}

inline cudaError_t refuse(cudaError_t status, std::string reason) {
  refusal_text() = std::move(reason);
  return status;
}

// Passes on the status of a CUDA call, noting what a failed one was for.
inline cudaError_t explain(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return status;
  return refuse(status, std::string("could not ") + action + ": " + cudaGetErrorString(status));
}

inline cudaError_t query_max_shared_bytes(std::size_t& bytes) {
  int value = 0;
  const cudaError_t status =
      current_device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, value);
  bytes = static_cast<std::size_t>(value);
  return explain(status, "read the device's shared memory limit");
}

// What the current device allows a block of one kernel.
struct BlockLimits {
  int threads = 0;
  std::size_t static_bytes = 0;
  std::size_t granted_bytes = 0;  // Dynamic, without a further opt-in.
  std::size_t device_bytes = 0;   // Static and dynamic together, after opting in.

  std::size_t max_dynamic_bytes() const { return device_bytes - static_bytes; }
};

inline cudaError_t query_limits(const void* kernel, BlockLimits& limits) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
  if (status != cudaSuccess) return explain(status, "load the kernel");
  limits.threads = attributes.maxThreadsPerBlock;
  limits.static_bytes = attributes.sharedSizeBytes;
  limits.granted_bytes = static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes);
  return query_max_shared_bytes(limits.device_bytes);
}

// Asks for all there is, not for what one launch needs: the setting belongs to the kernel, so a
// smaller request from one thread could otherwise fail another thread's launch.
inline cudaError_t opt_in(const void* kernel, const BlockLimits& limits) {
  if (limits.granted_bytes >= limits.max_dynamic_bytes()) return cudaSuccess;
  return explain(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      static_cast<int>(limits.max_dynamic_bytes())),
                 "opt in to more shared memory");
}

inline cudaError_t refuse_shared_bytes(int block, std::size_t bytes, const BlockLimits& limits) {
  using std::to_string;
  return refuse(cudaErrorInvalidValue,
                "a block of " + to_string(block) + " threads needs " + to_string(bytes) +
                    " bytes of dynamic shared memory and " + to_string(limits.static_bytes) +
                    " of static, but the device allows " + to_string(limits.device_bytes) +
                    " in all; ask for at most " + to_string(limits.max_dynamic_bytes()));
}

inline cudaError_t prepare_launch(const void* kernel, std::int64_t blocks, int block,
                                  std::size_t shared_bytes) {
  using std::to_string;
  if (blocks < 0 || blocks > max_grid_blocks) {
    return refuse(
        cudaErrorInvalidConfiguration,
        "a grid may have 0 to " + to_string(max_grid_blocks) + " blocks, not " + to_string(blocks));
  }
  BlockLimits limits;
  if (const cudaError_t status = query_limits(kernel, limits)) return status;
  if (block < 1 || block > limits.threads) {
    return refuse(cudaErrorInvalidConfiguration,
                  "the kernel's registers and launch bounds allow blocks of 1 to " +
                      to_string(limits.threads) + " threads, not " + to_string(block));
  }
  if (shared_bytes > limits.max_dynamic_bytes()) {
    return refuse_shared_bytes(block, shared_bytes, limits);
  }
  return shared_bytes > limits.granted_bytes ? opt_in(kernel, limits) : cudaSuccess;
}

}  // namespace detail

// Why this thread's latest failed call to a shared-memory launcher failed. Like errno, it means
// something only after a failure.
inline const std::string& last_launch_refusal() { return detail::refusal_text(); }

// Launches `blocks` blocks of `block` threads, opting in where static and dynamic shared memory
// together pass 48 KiB. An empty grid does nothing.
template <typename... Parameters, typename... Arguments>
cudaError_t launch_with_shared_memory(void (*kernel)(Parameters...), std::int64_t blocks, int block,
                                      std::size_t shared_bytes, cudaStream_t stream,
                                      Arguments... arguments) {
  const auto* address = reinterpret_cast<const void*>(kernel);
  if (const cudaError_t status = detail::prepare_launch(address, blocks, block, shared_bytes)) {
    return status;
  }
  return detail::explain(
      detail::launch_grid(kernel, blocks, block, shared_bytes, stream, arguments...),
      "launch the kernel");
}

}  // namespace tunewright
#endif
