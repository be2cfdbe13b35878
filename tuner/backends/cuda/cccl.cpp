#include "tuner/backends/cuda/cccl.h"

#include <fmt/format.h>

#include <cstdlib>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::inline cuda_backend {
namespace {

int cub_version_in(const std::string& text) {
  constexpr std::string_view kMacro = "#define CUB_VERSION ";
  const std::size_t at = text.find(kMacro);
  return at == std::string::npos ? 0 : std::stoi(text.substr(at + kMacro.size(), 9));
}

int cub_version_under(const fs::path& folder) {
  const fs::path file = folder / "cub/version.cuh";
  return !folder.empty() && fs::exists(file) ? cub_version_in(read_file(file)) : 0;
}

}  // namespace

int cccl_version(const Toolkit& toolkit) {
  if (!toolkit.cccl.empty()) return cub_version_under(toolkit.cccl);
  return cub_version_in(ask_compiler({toolkit.nvcc, "-x", "cu", "-E", "-Xcompiler=-dM", "-include",
                                      "cub/version.cuh", "/dev/null"})
                            .log);
}

std::string cccl_version_text(int version) {
  return version == 0
             ? "none"
             : fmt::format("{}.{}.{}", version / 100000, version / 100 % 1000, version % 100);
}

fs::path find_cccl(const Spec& spec, const Toolkit& toolkit) {
  const auto refuse = [&](const std::string& where, int found) {
    return EnvironmentError(fmt::format(
        "{} needs CCCL {} or later, but {} has {}. To get one:\n"
        "  pip install --no-deps --target cccl nvidia-cuda-cccl==13.3.5.0.6\n"
        "  export TUNEWRIGHT_CCCL=$PWD/cccl/nvidia/cu13/include/cccl",
        spec.name, cccl_version_text(spec.least_cccl), where, cccl_version_text(found)));
  };
  if (const char* chosen = std::getenv("TUNEWRIGHT_CCCL"); chosen != nullptr && *chosen != '\0') {
    if (const int found = cub_version_under(chosen); found < spec.least_cccl)
      throw refuse(std::string("TUNEWRIGHT_CCCL=") + chosen, found);
    return fs::canonical(chosen);
  }
  static const int own = cccl_version(toolkit);
  if (own >= spec.least_cccl) return {};
  for (const fs::path& folder :
       {data_folder_of(backend_of(spec).program) / "cccl", fs::path(TUNEWRIGHT_BUILD_CCCL)}) {
    if (cub_version_under(folder) >= spec.least_cccl) return fs::canonical(folder);
  }
  throw refuse("nvcc " + toolkit.version, own);
}

}  // namespace tunewright::inline cuda_backend
