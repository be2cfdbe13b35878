#pragma once

#include "tuner/backends/cuda/cuda_handles.h"
#include "tuner/device/function_program.h"

namespace tunewright::inline cuda_backend {

// A shared object from nvcc. It brings a CUDA runtime, whose state all variants of a worker share.
class RuntimeProgram : public FunctionProgram {
 public:
  // Throws EnvironmentError if that runtime cannot work with the driver.
  RuntimeProgram(const CudaContext& context, const Executable& code);

  void launch(const Call& call, std::span<void*> slots) override;

 private:
  bool may_lack_memory(int status) const override;
  void require_same_device() const;

  const CudaContext& context_;
  SharedLibrary runtime_;  // the variant's file, through which the runtime's symbols are found
  int (*take_last_error_)();
};

}  // namespace tunewright::inline cuda_backend
