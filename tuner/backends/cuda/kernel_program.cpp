#include "tuner/backends/cuda/kernel_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>

#include "kernels/shared_memory/occupancy_callback.h"
#include "tuner/backends/cuda/runtime_program.h"
#include "tuner/support/files.h"

namespace tunewright::inline cuda_backend {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw VariantFailure(Status::launch_failed, cause);
}

class KernelLauncher {
 public:
  KernelLauncher(const CudaContext& context, CUfunction kernel)
      : context_(context), kernel_(kernel) {}

  void prepare(const Call& call) {
    const int static_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    const int limit = context_.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    const int room = limit - static_bytes;
    shape_ = call.shapes.size() == 1 ? call.shapes[0] : most_occupying(call.shapes, room);
    if (shape_.shared_bytes < 0 || shape_.shared_bytes > room) {
      refuse(
          fmt::format("{} bytes of dynamic and {} of static shared memory do not fit in the {} "
                      "that a block can have",
                      shape_.shared_bytes, static_bytes, limit));
    }
    // The limit without opting in is 48 KiB less the static use.
    if (shape_.shared_bytes > attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
      allow_shared_bytes(static_cast<int>(shape_.shared_bytes));
    }
    for (const auto& extent : {shape_.grid, shape_.block}) {
      if (std::ranges::min(extent) < 1 || std::ranges::max(extent) > INT_MAX) {
        refuse(describe_shape() + " has an extent out of range");
      }
    }
  }

  using Pack = int(void** slots, void** parameters);

  void launch(const Call& call, std::span<void*> slots, Pack* pack = nullptr) {
    parameters_.clear();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (call.arguments[i].passed) parameters_.push_back(slots[i]);
    }
    if (pack != nullptr) pack(slots.data(), parameters_.data());
    const auto& [grid, block, shared_bytes] = shape_;
    const CUresult code =
        driver().cuLaunchKernel(kernel_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                shared_bytes, context_.stream(), parameters_.data(), nullptr);
    if (code == CUDA_SUCCESS) return;
    const std::string cause = fmt::format("{} was refused with {}{}", describe_shape(),
                                          error_name(code), exceeded_block_limit());
    // A launch allocates the local memory of its threads.
    if (code == CUDA_ERROR_OUT_OF_MEMORY) throw VariantOutOfMemory(cause);
    refuse(cause);
  }

 private:
  int attribute(CUfunction_attribute id) const {
    int value = 0;
    TUNEWRIGHT_CUDA(cuFuncGetAttribute, &value, id, kernel_);
    return value;
  }

  void allow_shared_bytes(int bytes) const {
    TUNEWRIGHT_CUDA(cuFuncSetAttribute, kernel_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                    bytes);
  }

  std::string describe_shape() const {
    return fmt::format("a grid of {} blocks of {} threads", fmt::join(shape_.grid, "x"),
                       fmt::join(shape_.block, "x"));
  }

  // The driver gives the least of the limits, and not which one that is.
  std::string exceeded_block_limit() const {
    const int most = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    const auto& [x, y, z] = shape_.block;
    if (x * y <= most / z) return {};
    if (most == context_.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK))
      return fmt::format("; a block can have {} threads", most);
    return fmt::format(
        "; its __launch_bounds__, or else its {} registers, limit a block to {} threads",
        attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), most);
  }

  LaunchShape most_occupying(const std::vector<LaunchShape>& shapes, int room) const {
    const auto shape_for = [&](int block) {
      return shapes.at((block - 1) / static_cast<std::size_t>(shapes[0].block[0]));
    };
    allow_shared_bytes(room);
    const OccupancyCallback callback(
        [&](int block) { return static_cast<std::size_t>(shape_for(block).shared_bytes); });
    int grid = 0, block = 0;
    TUNEWRIGHT_CUDA(cuOccupancyMaxPotentialBlockSize, &grid, &block, kernel_, callback.get(), 0, 0);
    callback.rethrow_if_failed();
    if (block == 0) refuse("its shared memory fits at no block size");
    return shape_for(block);
  }

  const CudaContext& context_;
  CUfunction kernel_;
  LaunchShape shape_;
  std::vector<void*> parameters_;
};

class ImageKernel : public Program {
 public:
  ImageKernel(const CudaContext& context, const Executable& code)
      : constant_symbols_(code.constant_symbols),
        module_(load_module(read_file(code.file).data())),
        launcher_(context, find_kernel(module_, code.symbol)) {}

  void prepare(const Call& call) override { launcher_.prepare(call); }
  void launch(const Call& call, std::span<void*> slots) override { launcher_.launch(call, slots); }

  Region constant(std::size_t index) override {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    TUNEWRIGHT_CUDA(cuModuleGetGlobal, &address, &bytes, module_.get(),
                    constant_symbols_.at(index).c_str());
    return {reinterpret_cast<std::byte*>(address), bytes};
  }

 private:
  std::vector<std::string> constant_symbols_;
  CudaModule module_;
  KernelLauncher launcher_;
};

class LibraryKernel : public RuntimeProgram {
 public:
  LibraryKernel(const CudaContext& context, const Executable& code)
      : RuntimeProgram(context, code),
        launcher_(context, reinterpret_cast<CUfunction>(look_up(code.symbol).data())),
        pack_(code.packs_structs
                  ? library().function<KernelLauncher::Pack>(pack_symbol(code.symbol))
                  : nullptr) {}

  void prepare(const Call& call) override { launcher_.prepare(call); }
  void launch(const Call& call, std::span<void*> slots) override {
    launcher_.launch(call, slots, pack_);
  }

 private:
  KernelLauncher launcher_;
  KernelLauncher::Pack* pack_;
};

}  // namespace

std::unique_ptr<Program> load_kernel(const CudaContext& context, const Executable& code) {
  if (code.form == Executable::Form::kernel_image) {
    return std::make_unique<ImageKernel>(context, code);
  }
  return std::make_unique<LibraryKernel>(context, code);
}

}  // namespace tunewright::inline cuda_backend
