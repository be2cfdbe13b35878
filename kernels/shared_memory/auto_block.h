// Chooses a block size with the driver's occupancy API.
#pragma once

#ifndef __CUDACC_RTC__
#include <cuda.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <string>

#include "launch.h"
#include "occupancy_callback.h"

namespace tunewright {
namespace detail {

using OccupancyQuery = decltype(&cuOccupancyMaxPotentialBlockSize);

// Null if the driver lacks it. A program that linked it could not start without a driver.
inline OccupancyQuery find_occupancy_query() {
  constexpr const char* name = "cuOccupancyMaxPotentialBlockSize";
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  constexpr unsigned signature_version = 12000;
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &address, signature_version, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &address, cudaEnableDefault);
#endif
  return status == cudaSuccess ? reinterpret_cast<OccupancyQuery>(address) : nullptr;
}

inline cudaError_t choose_block_size(const void* kernel,
                                     const std::function<std::size_t(int)>& shared_bytes,
                                     int& block) {
  BlockLimits limits;
  if (const cudaError_t status = query_limits(kernel, limits)) return status;
  // Before the opt-in, the driver counts every size past 48 KiB as not fitting.
  if (const cudaError_t status = opt_in(kernel, limits)) return status;
  cudaFunction_t function = nullptr;
  if (const cudaError_t status = cudaGetFuncBySymbol(&function, kernel)) {
    return explain(status, "load the kernel");
  }
  static const OccupancyQuery query = find_occupancy_query();
  if (query == nullptr) return explain(cudaErrorNotSupported, "find the driver's occupancy API");

  const OccupancyCallback callback(shared_bytes);
  int resident_blocks = 0;
  block = 0;
  const CUresult result = query(&resident_blocks, &block, function, callback.get(), 0, 0);
  callback.rethrow_if_failed();
  if (result == CUDA_SUCCESS && block > 0) return cudaSuccess;

  constexpr int one_warp = 32;
  if (const std::size_t least = shared_bytes(one_warp); least > limits.max_dynamic_bytes()) {
    return refuse_shared_bytes(one_warp, least, limits);
  }
  return refuse(cudaErrorInvalidConfiguration,
                "the occupancy API found no block size (CUresult " + std::to_string(result) + ")");
}

}  // namespace detail

// Sets `block` to the size that keeps most threads resident, given that a block needs
// `shared_bytes(block)` bytes of dynamic shared memory. This is `block: auto` in a spec.
// last_launch_refusal() explains a failure.
template <typename... Parameters>
cudaError_t choose_block_size(void (*kernel)(Parameters...),
                              const std::function<std::size_t(int)>& shared_bytes, int& block) {
  return detail::choose_block_size(reinterpret_cast<const void*>(kernel), shared_bytes, block);
}

}  // namespace tunewright
#endif
