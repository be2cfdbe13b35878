// The files through which the OpenCL toolchain, its process and the worker talk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "tuner/device/entry_point.h"

namespace tunewright::inline opencl_backend {

struct OpenclJob {
  static constexpr const char* kJobFile = "job.json";
  static constexpr const char* kProductFile = "batch.clbin";
  // In place of the product, where the machine and not a variant is at fault.
  static constexpr const char* kErrorFile = "error.txt";

  std::string device_name, driver;
  std::string flags, include_flags;
  std::string preferred_uuid;  // another card of the model may be in use
  std::vector<EntryPoint> entries;
  std::vector<std::string> sources;  // of each entry
};

enum class AddressSpace { value, global, constant, local };

struct OpenclBinary {
  std::string kernel;
  std::string flags;  // some drivers finish compiling only when a binary is loaded
  std::vector<AddressSpace> parameters;  // which a driver can tell only from source
  std::int64_t static_local_bytes = 0;
  std::string code_hash;
  std::string bytes;
};

void write_opencl_binaries(const std::filesystem::path& file,
                           const std::vector<OpenclBinary>& binaries);
std::vector<OpenclBinary> read_opencl_binaries(const std::filesystem::path& file);

inline auto fields(OpenclJob& x) {
  return std::tie(x.device_name, x.driver, x.flags, x.include_flags, x.preferred_uuid, x.entries,
                  x.sources);
}
// Without the bytes, which are no text.
inline auto fields(OpenclBinary& x) {
  return std::tie(x.kernel, x.flags, x.parameters, x.static_local_bytes, x.code_hash);
}

}  // namespace tunewright::inline opencl_backend
