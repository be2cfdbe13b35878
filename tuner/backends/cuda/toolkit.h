#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "tuner/device/toolchain.h"

namespace tunewright {

struct Toolkit {
  std::filesystem::path nvcc;
  std::filesystem::path headers;
  std::filesystem::path libraries;
  std::string version;  // "13.0.88"
  int major = 0;
  int minor = 0;
};

std::unique_ptr<Toolchain> make_nvcc(const Spec& spec, const Toolkit& toolkit,
                                     const std::string& architecture);
std::unique_ptr<Toolchain> make_nvrtc(const Spec& spec, const Toolkit& toolkit,
                                      const std::string& architecture);

}  // namespace tunewright
