#include "tuner/backends/opencl/build_job.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "tuner/backends/opencl/kernel_parameters.h"
#include "tuner/backends/opencl/opencl_api.h"
#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/compile/wrapper.h"
#include "tuner/support/codec.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"

namespace tunewright::inline opencl_backend {
namespace {

[[noreturn]] void fail_build(const std::string& cause) {
  throw VariantFailure(Status::compile_failed, cause);
}

cl_device_id device_for(const OpenclJob& job) {
  cl_device_id found = nullptr;
  for (const auto& [id, device] : opencl_devices()) {
    if (device.model.name != job.device_name || device.driver != job.driver) continue;
    if (found == nullptr || device.uuid == job.preferred_uuid) found = id;
  }
  if (found != nullptr) return found;
  throw EnvironmentError(
      fmt::format("there is no OpenCL device '{}' with the driver {} to compile on",
                  job.device_name, job.driver));
}

std::string bytes_of(cl_program program) {
  std::string bytes(
      opencl_value<std::size_t>(opencl().clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  if (bytes.empty()) throw EnvironmentError("the OpenCL driver gives no binary of what it built");
  char* start = bytes.data();
  TUNEWRIGHT_CL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof start,
                static_cast<void*>(&start), nullptr);
  return bytes;
}

// PoCL starts a binary with names of temporary files, and ends it with the machine code. That code
// does not show all that decides whether a launch is refused.
std::string code_hash_of(const OpenclBinary& binary, cl_kernel kernel, cl_device_id device) {
  const std::size_t object = binary.bytes.find("\177ELF");
  const auto required_block = opencl_value<std::array<std::size_t, 3>>(
      opencl().clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  Hasher hasher;
  hasher.add(binary.bytes.substr(object == std::string::npos ? 0 : object));
  for (const std::size_t extent : required_block) hasher.add(std::to_string(extent));
  for (cl_uint i = 0; i < binary.parameters.size(); ++i) hasher.add(type_name_of(kernel, i));
  return hasher.add(serialize(binary.parameters)).finish();
}

OpenclBinary build_entry(cl_context context, cl_device_id device, const OpenclJob& job,
                         std::size_t index) {
  const EntryPoint& entry = job.entries[index];
  cl_int code = CL_SUCCESS;
  const auto build = [&](const std::string& more) {
    // A warning about our own text must not fail under the spec's -Werror.
    const std::string options = fmt::format("-cl-kernel-arg-info {}{}{}", job.flags,
                                            job.include_flags, more.empty() ? "" : " -w");
    std::array parts{job.sources[index].c_str(), more.c_str()};
    auto built = TUNEWRIGHT_CL_CREATE(clCreateProgramWithSource, context, more.empty() ? 1 : 2,
                                      parts.data(), nullptr);
    code = opencl().clBuildProgram(built.get(), 1, &device, options.c_str(), nullptr, nullptr);
    return built;
  };
  const auto program = build("");
  if (code == CL_COMPILER_NOT_AVAILABLE || code == CL_OUT_OF_HOST_MEMORY)
    check_opencl(code, "clBuildProgram");
  if (code != CL_SUCCESS) {
    fail_build(
        opencl_text(opencl().clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG) +
        "\nthe build failed with " + opencl_error_name(code));
  }
  const OpenclOwned<cl_kernel> kernel(
      opencl().clCreateKernel(program.get(), entry.callee.c_str(), &code));
  if (code == CL_INVALID_KERNEL_NAME) {
    const std::string names =
        opencl_text(opencl().clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES);
    fail_build(fmt::format("the source has no __kernel '{}'; it has: {}", entry.callee,
                           names.empty() ? "none" : names));
  }
  if (code != CL_SUCCESS) fail_build("its kernel is refused with " + opencl_error_name(code));
  const auto builds_with = [&](const std::string& more) {
    return build(more) && code == CL_SUCCESS;
  };
  OpenclBinary binary{entry.callee, job.flags,
                      checked_parameters(kernel.get(), entry.formals, builds_with),
                      opencl_value<std::int64_t>(opencl().clGetKernelWorkGroupInfo, kernel.get(),
                                                 device, CL_KERNEL_LOCAL_MEM_SIZE)};
  binary.bytes = bytes_of(program.get());
  binary.code_hash = code_hash_of(binary, kernel.get(), device);
  return binary;
}

bool build_all(const OpenclJob& job) {
  cl_device_id device = device_for(job);
  const OpenclOwned<cl_context> context = create_opencl_context(device);
  std::vector<OpenclBinary> binaries;
  for (std::size_t i = 0; i < job.entries.size(); ++i) {
    try {
      binaries.push_back(build_entry(context.get(), device, job, i));
    } catch (const VariantFailure& failure) {
      if (job.entries.size() > 1) std::puts(entry_location(i).c_str());
      std::puts(failure.what());
    }
  }
  write_opencl_binaries(OpenclJob::kProductFile, binaries);
  return binaries.size() == job.entries.size();
}

}  // namespace

int run_opencl_job() {
  // A driver's own cache need not notice that a header has changed, and would only fill up.
  ::setenv("POCL_CACHE_DIR", (fs::current_path() / "pocl").c_str(), 1);
  ::setenv("CUDA_CACHE_DISABLE", "1", 1);
  make_thread_writes_disposable();
  const auto job = deserialize<OpenclJob>(read_file(OpenclJob::kJobFile));
  try {
    return job.entries.empty() || build_all(job) ? 0 : 1;
  } catch (const EnvironmentError& error) {
    replace_file(OpenclJob::kErrorFile, error.what());
    return 0;
  }
}

}  // namespace tunewright::inline opencl_backend
