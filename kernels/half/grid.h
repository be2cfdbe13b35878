// Sizes grids and launches them, reporting each failure as a status.
#pragma once

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>

namespace tunewright::detail {

constexpr std::int64_t blocks_to_cover(std::int64_t count, std::int64_t per_block) {
  return count / per_block + (count % per_block != 0 ? 1 : 0);
}

// False for a negative extent, and for a product beyond 64 bits.
constexpr bool is_valid_shape(std::int64_t rows, std::int64_t columns) {
  return rows >= 0 && columns >= 0 &&
         (columns == 0 || rows <= std::numeric_limits<std::int64_t>::max() / columns);
}

inline cudaError_t current_device_attribute(cudaDeviceAttr attribute, int& value) {
  int device = 0;
  const cudaError_t status = cudaGetDevice(&device);
  return status != cudaSuccess ? status : cudaDeviceGetAttribute(&value, attribute, device);
}

// Lowers `blocks` to at most `blocks_per_sm` for each multiprocessor of the current device.
inline cudaError_t cap_grid(std::int64_t& blocks, std::int64_t blocks_per_sm) {
  int multiprocessors = 0;
  const cudaError_t status =
      current_device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors);
  const std::int64_t cap = multiprocessors * blocks_per_sm;
  if (status == cudaSuccess && blocks > cap) blocks = cap;
  return status;
}

constexpr std::int64_t max_grid_blocks = std::numeric_limits<int>::max();

// An empty grid succeeds and does nothing. Unlike <<<...>>> with cudaGetLastError, this never
// reports or clears an error that the caller's earlier work left behind.
template <typename... Parameters, typename... Arguments>
cudaError_t launch_grid(void (*kernel)(Parameters...), std::int64_t blocks, int block,
                        std::size_t shared_bytes, cudaStream_t stream, Arguments... arguments) {
  if (blocks == 0) return cudaSuccess;
  if (blocks < 0 || blocks > max_grid_blocks) return cudaErrorInvalidConfiguration;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(blocks));
  config.blockDim = dim3(static_cast<unsigned>(block));
  config.dynamicSmemBytes = shared_bytes;
  config.stream = stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

// The tiles in n elements, for a configuration of a kernel built on for_each_packet.
template <typename Config>
constexpr std::int64_t count_tiles(std::int64_t n) {
  static_assert(Config::block % 32 == 0, "a block must be whole warps");
  return blocks_to_cover(n, std::int64_t{Config::block} * Config::width * Config::unroll);
}

// Launches a block for each tile.
template <typename Config, typename Kernel, typename... Arguments>
cudaError_t launch_tiles(Kernel kernel, std::int64_t n, cudaStream_t stream,
                         Arguments... arguments) {
  if (n < 0) return cudaErrorInvalidValue;
  return launch_grid(kernel, count_tiles<Config>(n), Config::block, 0, stream, arguments...);
}

}  // namespace tunewright::detail
#endif
