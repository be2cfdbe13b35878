#include <algorithm>

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/backends/cuda/cuda_graph.h"
#include "tuner/backends/cuda/cuda_timer.h"
#include "tuner/backends/cuda/kernel_program.h"
#include "tuner/backends/cuda/runtime_program.h"

extern "C" const char tunewright_buffer_kernels[];

namespace tunewright::inline cuda_backend {
namespace {

class CudaDevice : public Device {
 public:
  explicit CudaDevice(const std::string& uuid) : context_(uuid) {}

  std::unique_ptr<Program> load(const Executable& code) override {
    try {
      if (code.form != Executable::Form::function) return load_kernel(context_, code);
      return std::make_unique<RuntimeProgram>(context_, code);
    } catch (const CudaError& error) {
      if (error.code() != CUDA_ERROR_OUT_OF_MEMORY) throw;
      throw VariantOutOfMemory("the device has no room for its code and __device__ variables");
    }
  }

  Memory allocate(std::size_t bytes) override { return allocate_by(allocate_device_memory, bytes); }

  Memory allocate_copy(std::size_t bytes) override {
    return allocate_by(copies_on_host_ ? allocate_mapped_memory : allocate_device_memory, bytes);
  }

  void keep_copies_on_host(bool on_host) override { copies_on_host_ = on_host; }

  void write(std::byte* to, std::span<const std::byte> from) override {
    copy({to, from.size()}, from.data());
    context_.synchronize();
  }

  void read(Region to, const std::byte* from) override {
    copy(to, from);
    context_.synchronize();
  }

  // The driver tells by its address where each side lies.
  void copy(Region to, const std::byte* from) override {
    if (to.empty()) return;
    TUNEWRIGHT_CUDA(cuMemcpyAsync, device_address(to.data()), device_address(from), to.size(),
                    stream());
  }

  void set(Region region, unsigned char value) override {
    if (region.empty()) return;
    TUNEWRIGHT_CUDA(cuMemsetD8Async, device_address(region.data()), value, region.size(), stream());
  }

  void fill(std::byte* to, std::uint64_t count, const Pattern& pattern) override {
    context_.launch(fill_, grid_for(count), kBlock, to, count, pattern);
  }

  Mismatches compare(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                     Encoding encoding, Tolerance tolerance) override {
    return reduce(Mismatches{}, compare_, count * encoding.bytes / 16, actual, expected, count,
                  encoding, tolerance);
  }

  double magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) override {
    return reduce(0.0, magnitude_, count, elements, count, encoding);
  }

  std::function<void()> record_graph(const std::function<void()>& work) override {
    return capture_graph(context_, work);
  }

  void synchronize() override {
    const CUresult code = driver().cuCtxSynchronize();
    if (code == CUDA_SUCCESS) return;
    // A stored failure is not tried again, so a variant must not get the blame for the machine.
    if (!advice_for(code).empty()) check_cuda(code, "cuCtxSynchronize");
    if (code == CUDA_ERROR_LAUNCH_TIMEOUT) {
      throw VariantFailure(Status::crashed,
                           "the driver's watchdog ended it: a device that drives a display allows "
                           "a kernel only a few seconds");
    }
    throw VariantFailure(Status::crashed, "the device faulted with " + error_name(code));
  }

  Timer& timer(std::span<const Region> /*regions*/) override { return timer_; }

 private:
  static constexpr unsigned kBlock = 256;

  static Memory allocate_by(CudaMemory (*allocator)(std::size_t), std::size_t bytes) {
    try {
      return allocator(std::max<std::size_t>(bytes, 1));
    } catch (const CudaError& error) {
      if (error.code() == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(bytes);
      throw;
    }
  }

  CUstream stream() const { return context_.stream(); }

  unsigned grid_for(std::uint64_t items) const {
    constexpr std::uint64_t kItemsPerThread = 8;
    return std::min(items / (kBlock * kItemsPerThread) + 1, resident_blocks_);
  }

  template <class Result, class... Arguments>
  Result reduce(Result result, CUfunction kernel, std::uint64_t items, Arguments... arguments) {
    const Region bytes = std::as_writable_bytes(std::span(&result, 1));
    write(result_.get(), bytes);
    context_.launch(kernel, grid_for(items), kBlock, arguments..., result_.get());
    read(bytes, result_.get());
    return result;
  }

  bool copies_on_host_ = false;
  CudaContext context_;
  CudaTimer timer_{context_};
  std::uint64_t resident_blocks_ =
      std::uint64_t{8} * context_.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  CudaModule module_ = load_module(tunewright_buffer_kernels);
  CUfunction fill_ = find_kernel(module_, "tunewright_fill");
  CUfunction compare_ = find_kernel(module_, "tunewright_compare");
  CUfunction magnitude_ = find_kernel(module_, "tunewright_magnitude");
  Memory result_ = allocate_device_memory(sizeof(Mismatches));
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(const std::string& uuid) {
  return std::make_unique<CudaDevice>(uuid);
}

}  // namespace tunewright::inline cuda_backend
