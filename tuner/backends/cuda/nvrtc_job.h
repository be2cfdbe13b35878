// The files through which the NVRTC toolchain and its process talk.
#pragma once

#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

namespace tunewright::inline cuda_backend {

struct NvrtcJob {
  static constexpr const char* kJobFile = "job.json";
  static constexpr const char* kSourceFile = "batch.cu";
  static constexpr const char* kCubinFile = "batch.cubin";
  static constexpr const char* kSymbolsFile = "symbols.json";  // one for each of `names`

  std::filesystem::path library;
  std::filesystem::path builtins;
  std::vector<std::string> options;
  std::vector<std::string> names;
};

inline auto fields(NvrtcJob& x) { return std::tie(x.library, x.builtins, x.options, x.names); }

}  // namespace tunewright::inline cuda_backend
