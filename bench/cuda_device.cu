#include <algorithm>

#include "bench/device.h"
#include "tuner/timing/cuda_timer.h"

namespace tunewright::bench {
namespace {

constexpr unsigned kBlock = 256;

__device__ std::uint64_t first_index() { return std::uint64_t{blockIdx.x} * kBlock + threadIdx.x; }
__device__ std::uint64_t stride() { return std::uint64_t{gridDim.x} * kBlock; }

__device__ void add_atomically(std::uint64_t& total, std::uint64_t part) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), part);
}

__global__ void fill_kernel(void* to, std::uint64_t count, Pattern pattern) {
  for (std::uint64_t i = first_index(); i < count; i += stride()) {
    store_element(to, i, pattern.encoding.bytes, element_of(pattern, i));
  }
}

__global__ void summarize_kernel(SortArrays arrays, SortSummary* total) {
  SortSummary own;
  for (std::uint64_t i = first_index(); i < arrays.count; i += stride()) {
    add_element(own, arrays, i);
  }
  add_atomically(total->misordered, own.misordered);
  add_atomically(total->fingerprint, own.fingerprint);
}

class CudaDevice : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info)
      : context_(info.uuid), timer_(context_), most_blocks_(8 * info.model.multiprocessors) {}

  Memory allocate(std::size_t bytes) override {
    try {
      return allocate_device_memory(bytes);
    } catch (const CudaError& error) {
      if (error.code() == CUDA_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
      throw;
    }
  }

  void fill(void* to, std::uint64_t count, const Pattern& pattern) override {
    launch(fill_kernel, count, to, count, pattern);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    TUNEWRIGHT_CUDA(cuMemcpyDtoDAsync, device_address(to), device_address(from), bytes, stream());
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    TUNEWRIGHT_CUDA(cuMemcpyDtoHAsync, to, device_address(from), bytes, stream());
    context_.synchronize();
  }

  SortSummary summarize(const SortArrays& arrays) override {
    SortSummary summary;
    const Memory total = allocate(sizeof summary);
    TUNEWRIGHT_CUDA(cuMemsetD8Async, device_address(total.get()), 0, sizeof summary, stream());
    launch(summarize_kernel, arrays.count, arrays, reinterpret_cast<SortSummary*>(total.get()));
    download(&summary, total.get(), sizeof summary);
    return summary;
  }

  CUstream_st* stream() const override { return context_.stream(); }

  std::string describe_status(int status) const override {
    return cudaGetErrorString(static_cast<cudaError_t>(status));
  }

  Timer& timer(std::vector<Region> /*regions*/) override { return timer_; }

 private:
  template <class... Arguments>
  void launch(void (*kernel)(Arguments...), std::uint64_t count, Arguments... arguments) const {
    const auto blocks = static_cast<unsigned>(std::min(count / kBlock + 1, most_blocks_));
    void* pointers[] = {static_cast<void*>(&arguments)...};
    if (const cudaError_t status = cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks,
                                                    kBlock, pointers, 0, stream())) {
      throw EnvironmentError("bench cannot launch its own kernels: " + describe_status(status));
    }
  }

  CudaContext context_;
  CudaTimer timer_;
  std::uint64_t most_blocks_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info) {
  return std::make_unique<CudaDevice>(info);
}

}  // namespace tunewright::bench
