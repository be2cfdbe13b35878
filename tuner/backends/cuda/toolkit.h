#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "tuner/compile/wrapper.h"
#include "tuner/device/backend.h"

namespace tunewright::inline cuda_backend {

struct Toolkit {
  std::filesystem::path nvcc;
  std::filesystem::path headers;
  std::filesystem::path libraries;
  std::string version;  // "13.0.88"
  int major = 0;
  int minor = 0;
  std::filesystem::path cccl;  // where it is not the one that nvcc finds
};

// Looked for once, also near `program`. Throws EnvironmentError.
const Toolkit& found_toolkit(const std::filesystem::path& program);

Dialect nvcc_dialect(const Spec& spec, const EntryPoint& model,
                     std::span<const EntryPoint> entries);
Dialect nvrtc_dialect(const Spec& spec, const EntryPoint& model,
                      std::span<const EntryPoint> entries);

std::unique_ptr<Toolchain> make_nvcc(const Spec& spec, const Toolkit& toolkit,
                                     const std::string& architecture);
std::unique_ptr<Toolchain> make_nvrtc(const Spec& spec, const Toolkit& toolkit,
                                      const std::string& architecture);

}  // namespace tunewright::inline cuda_backend
