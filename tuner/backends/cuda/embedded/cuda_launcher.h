// Launches a variant as the tuner did.
#ifndef TUNEWRIGHT_CUDA_LAUNCHER_H
#define TUNEWRIGHT_CUDA_LAUNCHER_H

#include <cuda_runtime_api.h>

#include <atomic>
#include <map>
#include <memory>

#include "tuner/cache/embedded/capture.h"
#include "tuner/cache/embedded/this_gpu.h"

namespace tunewright::tunings::detail {

// To all that the device has, so that no thread lowers what another has just raised.
inline cudaError_t allow_shared_bytes(const void* kernel, unsigned wanted, int& room) {
  cudaFuncAttributes attributes{};
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  room = attributes.maxDynamicSharedSizeBytes;
  if (wanted <= static_cast<unsigned>(room)) return cudaSuccess;
  for (const auto& [name, value] : cuda_device().attributes) {
    if (name == "max_shared_bytes")
      room = static_cast<int>(value) - static_cast<int>(attributes.sharedSizeBytes);
  }
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room);
}

// The largest of the blocks that keep the most threads on a multiprocessor.
template <class Found>
int most_occupying_block(const void* kernel, const Found& found) {
  int room = 0, best = 0, most_threads = 0;
  if (allow_shared_bytes(kernel, UINT32_MAX, room) != cudaSuccess) return 0;
  // The occupancy query overlooks __launch_bounds__.
  cudaFuncAttributes limits{};
  if (cudaFuncGetAttributes(&limits, kernel) != cudaSuccess) return 0;
  for (int block = limits.maxThreadsPerBlock / 32 * 32; block > 0; block -= 32) {
    const Launch launch = found.launch_with(block);
    if (!launch.known || launch.shared_bytes > static_cast<unsigned>(room)) continue;
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block, launch.shared_bytes);
    if (blocks * block <= most_threads) continue;
    most_threads = blocks * block;
    best = block;
  }
  return best;
}

// That search takes longer than a launch, so it is done once for each need of shared memory.
template <class Found>
Launch launch_by_occupancy(const void* kernel, const Found& found) {
  thread_local std::map<std::tuple<const void*, const Device*, unsigned, unsigned>, int> blocks;
  int& block = blocks[{kernel, &cuda_device(), found.launch_with(32).shared_bytes,
                       found.launch_with(1024).shared_bytes}];
  if (block == 0 || !found.launch_with(block).known) block = most_occupying_block(kernel, found);
  return block == 0 ? Launch{} : found.launch_with(block);
}

inline const void* kernel_at(CompiledEntry* locate) {
  void* kernel = nullptr;
  locate(&kernel, nullptr);
  return kernel;
}

inline int launch_kernel(const void* kernel, const Launch& launch, void** arguments,
                         cudaStream_t stream) {
  const auto [known, grid, block, shared_bytes] = launch;
  if (!known) return cudaErrorInvalidConfiguration;
  if (grid.x == 0 || grid.y == 0 || grid.z == 0) return cudaSuccess;
  int room = 0;
  if (const cudaError_t error =
          shared_bytes > 0 ? allow_shared_bytes(kernel, shared_bytes, room) : cudaSuccess)
    return error;
  return cudaLaunchKernel(kernel, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, arguments,
                          shared_bytes, stream);
}

template <class Found>
int launch_winner(const void* kernel, const Found& found, void** arguments, cudaStream_t stream) {
  return launch_kernel(kernel,
                       found.launch().known ? found.launch() : launch_by_occupancy(kernel, found),
                       arguments, stream);
}

// Waits for the work that makes the inputs. While a graph is recorded there is none to wait for,
// and an error that is pending is left for the program to see.
inline void capture_after(cudaStream_t stream, const char* kernel, const char* file_name,
                          const JsonObject& workload,
                          std::initializer_list<CapturedArgument> arguments) {
  if (cudaPeekAtLastError() != cudaSuccess) return;
  const auto save = [stream](int file, const void* address, std::size_t bytes) {
    constexpr std::size_t kChunkBytes = 16 << 20;
    const std::unique_ptr<void, void (*)(void*)> chunk(std::malloc(kChunkBytes), std::free);
    for (std::size_t done = 0; chunk && done < bytes; done += kChunkBytes) {
      const std::size_t part = bytes - done < kChunkBytes ? bytes - done : kChunkBytes;
      if (cudaMemcpyAsync(chunk.get(), static_cast<const char*>(address) + done, part,
                          cudaMemcpyDefault, stream) != cudaSuccess ||
          cudaStreamSynchronize(stream) != cudaSuccess ||
          !save_host_memory(file, chunk.get(), part))
        return false;
    }
    return chunk != nullptr;
  };
  // Unless this thread is relaxed, its waiting would spoil a graph that another thread records.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  const bool is_relaxed = cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess;
  cudaStreamCaptureStatus recording = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(stream, &recording) == cudaSuccess &&
      recording == cudaStreamCaptureStatusNone)
    capture(save, kernel, file_name, workload, arguments);
  if (is_relaxed) cudaThreadExchangeStreamCaptureMode(&mode);
  cudaGetLastError();
}

// Makes a device the current one while it lives.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal) {
    int current = ordinal;
    status_ = cudaGetDevice(&current);
    if (status_ != cudaSuccess || current == ordinal) return;
    status_ = cudaSetDevice(ordinal);
    previous_ = current;
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (previous_ >= 0) cudaSetDevice(previous_);
  }

  int status() const { return status_; }

 private:
  int status_ = 0, previous_ = -1;
};

// Null where there is no room. It is freed in the order of the stream.
inline std::shared_ptr<void> temporary_storage(std::size_t bytes, cudaStream_t stream) {
  void* address = nullptr;
  if (cudaMallocAsync(&address, bytes, stream) != cudaSuccess) return nullptr;
  return {address, [stream](void* allocated) { cudaFreeAsync(allocated, stream); }};
}

// The devices on which a __constant__ symbol has been given its data.
class SetDevices {
 public:
  cudaError_t add_current_after(cudaError_t status) {
    if (status == cudaSuccess) bits_ |= current();
    return status;
  }

  bool has_current() const { return (bits_ & current()) != 0; }

 private:
  static std::uint64_t current() {
    int ordinal = 0;
    cudaGetDevice(&ordinal);
    return std::uint64_t{1} << (ordinal % 64);
  }

  std::atomic<std::uint64_t> bits_{0};
};

struct ConstantCopy {
  CompiledEntry* locate;
  const char* architecture;  // the one that it can be launched on; null for any
};

template <std::size_t kCopies>
cudaError_t set_constant(const ConstantCopy (&copies)[kCopies], const void* data, std::size_t bytes,
                         cudaStream_t stream) {
  for (const auto& [locate, architecture] : copies) {
    if (architecture != nullptr && cuda_device().model.architecture != architecture) continue;
    void* address = nullptr;
    std::size_t room = 0;
    if (const int error = locate(&address, &room)) return static_cast<cudaError_t>(error);
    if (bytes > room) return cudaErrorInvalidValue;
    if (const cudaError_t error = cudaMemcpyAsync(address, data, bytes, cudaMemcpyDefault, stream))
      return error;
  }
  return cudaSuccess;
}

}  // namespace tunewright::tunings::detail

#endif
