#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tuner/backends/opencl/build_job.h"
#include "tuner/backends/opencl/opencl_api.h"

namespace tunewright::inline opencl_backend {

// Of a kernel that was built from source with -cl-kernel-arg-info.
std::string type_name_of(cl_kernel kernel, cl_uint parameter);

// Throws VariantFailure unless the kernel takes the formals. `builds_with` says whether its source
// builds with more text after it.
std::vector<AddressSpace> checked_parameters(
    cl_kernel kernel, const std::vector<Formal>& formals,
    const std::function<bool(const std::string&)>& builds_with);

}  // namespace tunewright::inline opencl_backend
