#include "tuner/backends/opencl/opencl_kernel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>

#include "tuner/backends/opencl/build_job.h"

namespace tunewright::inline opencl_backend {
namespace {

[[noreturn]] void fail_launch(const std::string& cause) {
  throw VariantFailure(Status::launch_failed, cause);
}

OpenclOwned<cl_kernel> kernel_from(const OpenclBinary& binary, const OpenclQueue& queue) {
  cl_device_id device = queue.device();
  const std::size_t size = binary.bytes.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.bytes.data());
  const auto program = TUNEWRIGHT_CL_CREATE(clCreateProgramWithBinary, queue.context(), 1, &device,
                                            &size, &bytes, nullptr);
  if (const cl_int code = opencl().clBuildProgram(program.get(), 1, &device, binary.flags.c_str(),
                                                  nullptr, nullptr)) {
    fail_launch(fmt::format(
        "loading it failed with {}\n{}", opencl_error_name(code),
        opencl_text(opencl().clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG)));
  }
  return TUNEWRIGHT_CL_CREATE(clCreateKernel, program.get(), binary.kernel.c_str());
}

class OpenclKernel : public Program {
 public:
  OpenclKernel(OpenclQueue& queue, OpenclBuffers& buffers, const OpenclBinary& binary)
      : queue_(queue),
        buffers_(buffers),
        parameters_(binary.parameters),
        static_local_bytes_(binary.static_local_bytes),
        kernel_(kernel_from(binary, queue)) {}

  void prepare(const Call& call) override {
    const LaunchShape& shape = call.shapes.at(0);
    for (std::size_t i = 0; i < block_.size(); ++i) {
      const auto [least, most] = std::minmax(shape.grid[i], shape.block[i]);
      if (least < 1 || most > INT_MAX) fail_launch(describe(shape) + " has an extent out of range");
      block_[i] = shape.block[i];
      items_[i] = shape.grid[i] * shape.block[i];
    }
    check_local_memory(shape.shared_bytes);
  }

  void launch(const Call& call, std::span<void*> slots) override {
    for (cl_uint i = 0, given = 0; i < parameters_.size(); ++i) {
      if (parameters_[i] == AddressSpace::local) {
        set_parameter(i, call.shapes[0].shared_bytes, nullptr, "shared_bytes");
      } else {
        pass(i, call.arguments[given], slots[given]);
        ++given;
      }
    }
    cl_event event = nullptr;
    const cl_int code = opencl().clEnqueueNDRangeKernel(
        queue_.get(), kernel_.get(), 3, nullptr, items_.data(), block_.data(), 0, nullptr, &event);
    // A driver may move buffers to the device only now. They are the workload's, not the variant's.
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE) throw OutOfMemory(buffer_bytes(call));
    if (code != CL_SUCCESS) {
      fail_launch(
          fmt::format("{} was refused with {}; this kernel's work-groups can have {} work-items",
                      describe(call.shapes[0]), opencl_error_name(code),
                      opencl_value<std::size_t>(opencl().clGetKernelWorkGroupInfo, kernel_.get(),
                                                queue_.device(), CL_KERNEL_WORK_GROUP_SIZE)));
    }
    queue_.watch(event);
  }

 private:
  static std::string describe(const LaunchShape& shape) {
    return fmt::format("a grid of {} work-groups of {} work-items", fmt::join(shape.grid, "x"),
                       fmt::join(shape.block, "x"));
  }

  static std::size_t buffer_bytes(const Call& call) {
    std::size_t bytes = 0;
    for (const BoundArgument& argument : call.arguments)
      bytes += argument.count.value_or(0) * info(argument.type).bytes;
    return bytes;
  }

  // Not every driver checks it: PoCL would write past what it has.
  void check_local_memory(std::int64_t bytes) const {
    const bool is_taken = std::ranges::count(parameters_, AddressSpace::local) != 0;
    if (is_taken ? bytes < 1 : bytes != 0) {
      fail_launch(fmt::format("'shared_bytes' is {}, but the kernel has {} __local parameter",
                              bytes, is_taken ? "a" : "no"));
    }
    const auto limit = opencl_device_value<std::int64_t>(queue_.device(), CL_DEVICE_LOCAL_MEM_SIZE);
    if (bytes <= limit - static_local_bytes_) return;
    fail_launch(
        fmt::format("{} bytes of dynamic and {} of static local memory do not fit in the {} "
                    "that a work-group can have",
                    bytes, static_local_bytes_, limit));
  }

  void pass(cl_uint parameter, const BoundArgument& argument, const void* slot) {
    if (parameters_[parameter] == AddressSpace::value) {
      set_parameter(parameter, argument.data_type().bytes(), slot, argument.name);
      return;
    }
    const std::byte* address = *static_cast<const std::byte* const*>(slot);
    cl_mem buffer = nullptr;
    if (address != nullptr) {
      // With the guard band behind it, or a driver that checks bounds would hide a stray write.
      const bool is_constant = parameters_[parameter] == AddressSpace::constant;
      buffer = buffers_.part(
          address, is_constant ? constant_bytes(argument) : buffers_.find(address).bytes_left);
    }
    set_parameter(parameter, sizeof(cl_mem), static_cast<const void*>(&buffer), argument.name);
  }

  std::size_t constant_bytes(const BoundArgument& argument) const {
    const std::size_t bytes = argument.count.value_or(0) * info(argument.type).bytes;
    const auto limit =
        opencl_device_value<cl_ulong>(queue_.device(), CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    if (bytes <= limit) return std::max<std::size_t>(bytes, 1);
    fail_launch(fmt::format("'{}' has {} bytes, but a __constant buffer can have {}", argument.name,
                            bytes, limit));
  }

  void set_parameter(cl_uint parameter, std::size_t bytes, const void* value,
                     const std::string& name) const {
    if (const cl_int code = opencl().clSetKernelArg(kernel_.get(), parameter, bytes, value)) {
      fail_launch(fmt::format("the kernel's parameter {} refuses '{}' with {}", parameter + 1, name,
                              opencl_error_name(code)));
    }
  }

  OpenclQueue& queue_;
  OpenclBuffers& buffers_;
  std::vector<AddressSpace> parameters_;
  std::int64_t static_local_bytes_;
  OpenclOwned<cl_kernel> kernel_;
  std::array<std::size_t, 3> items_{}, block_{};
};

}  // namespace

std::unique_ptr<Program> load_opencl_kernel(OpenclQueue& queue, OpenclBuffers& buffers,
                                            const Executable& code) {
  return std::make_unique<OpenclKernel>(
      queue, buffers, read_opencl_binaries(code.file).at(std::stoul(code.symbol)));
}

}  // namespace tunewright::inline opencl_backend
