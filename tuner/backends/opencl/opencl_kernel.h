#pragma once

#include "tuner/backends/opencl/opencl_buffers.h"

namespace tunewright::inline opencl_backend {

std::unique_ptr<Program> load_opencl_kernel(OpenclQueue& queue, OpenclBuffers& buffers,
                                            const Executable& code);

}  // namespace tunewright::inline opencl_backend
