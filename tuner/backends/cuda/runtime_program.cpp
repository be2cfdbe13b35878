#include "tuner/backends/cuda/runtime_program.h"

#include <fmt/format.h>

namespace tunewright::inline cuda_backend {

RuntimeProgram::RuntimeProgram(const CudaContext& context, const Executable& code)
    : FunctionProgram(code, context.stream()),
      context_(context),
      runtime_(code.file),
      take_last_error_(runtime_.function<int()>("cudaGetLastError")) {
  // This starts the runtime, which would else count as the first launch's time, or its failure.
  if (const int error = runtime_.function<int(void*)>("cudaFree")(nullptr)) {
    throw EnvironmentError(fmt::format(
        "the runtime of this nvcc cannot start: {}; update the driver, or choose another nvcc with "
        "CUDACXX",
        runtime_.function<const char*(int)>("cudaGetErrorString")(error)));
  }
}

void RuntimeProgram::launch(const Call& call, std::span<void*> slots) {
  take_last_error_();  // which a variant that threw may have left
  try {
    FunctionProgram::launch(call, slots);
  } catch (const VariantFailure&) {
    require_same_device();
    throw;
  }
  require_same_device();
}

// The runtime's code for that has the number of the driver's. A library or the function itself may
// report it in any other way, so every failure on a card that is half full counts too.
bool RuntimeProgram::may_lack_memory(int status) const {
  std::size_t free = 0, total = 0;
  driver().cuMemGetInfo(&free, &total);  // after a fault, both stay 0
  return status == CUDA_ERROR_OUT_OF_MEMORY || take_last_error_() == CUDA_ERROR_OUT_OF_MEMORY ||
         free < total / 2;
}

void RuntimeProgram::require_same_device() const {
  if (!context_.reclaim_thread()) return;
  throw InputError(
      "the function chose another device than the one that is tuned; remove its cudaSetDevice");
}

}  // namespace tunewright::inline cuda_backend
