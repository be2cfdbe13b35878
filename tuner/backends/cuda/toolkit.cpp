#include "tuner/backends/cuda/toolkit.h"

#include <algorithm>
#include <cstdlib>

#include "tuner/backends/cuda/architectures.h"
#include "tuner/backends/cuda/cccl.h"
#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cuda_backend {
namespace {

fs::path find_nvcc(const fs::path& program) {
  if (const char* chosen = std::getenv("CUDACXX"); chosen != nullptr && *chosen != '\0') {
    if (const auto found = find_program(chosen)) return *found;
    throw EnvironmentError(std::string("no CUDA compiler: CUDACXX names '") + chosen +
                           "', which was not found");
  }
  const char* home = std::getenv("CUDA_HOME");
  // The wheel puts the program in ENVIRONMENT/lib/pythonX.Y/site-packages/tunewright/bin.
  const fs::path packages = (fs::weakly_canonical(program) / "../../..").lexically_normal();
  for (const fs::path& name :
       {fs::path("nvcc"), fs::path(home != nullptr ? home : "/") / "bin/nvcc",
        packages / "nvidia/cu13/bin/nvcc", packages / "../../../bin/nvcc",
        fs::path(TUNEWRIGHT_BUILD_NVCC), fs::path("/usr/local/cuda/bin/nvcc")}) {
    if (const auto found = find_program(name)) return *found;
  }
  throw EnvironmentError("no CUDA compiler: put nvcc on PATH, or set CUDA_HOME");
}

// The nvcc on PATH may be a script that starts the real one.
fs::path toolkit_root(const fs::path& nvcc) {
  constexpr std::string_view kHere = "_HERE_=";
  const std::string steps = ask_compiler({nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"}).log;
  const std::size_t at = steps.find(kHere);
  if (at == std::string::npos) throw EnvironmentError(nvcc.string() + " does not work: " + steps);
  const std::size_t begin = at + kHere.size();
  return fs::canonical(steps.substr(begin, steps.find('\n', begin) - begin)).parent_path();
}

Toolkit find_toolkit(const fs::path& program) {
  Toolkit toolkit{find_nvcc(program)};
  const fs::path root = toolkit_root(toolkit.nvcc);
  // NVIDIA's installers and conda keep each platform's files under targets/.
  const fs::path platform = root / "targets" / TUNEWRIGHT_CUDA_PLATFORM;
  const fs::path base = fs::exists(root / "include/cuda.h") ? root : platform;
  toolkit.headers = base / "include";
  toolkit.libraries = base / (fs::exists(base / "lib64") ? "lib64" : "lib");
  const std::string line = version_of({toolkit.nvcc}, "release");
  toolkit.version = line.substr(line.rfind('V') + 1);
  toolkit.major = std::stoi(toolkit.version);
  toolkit.minor = std::stoi(toolkit.version.substr(toolkit.version.find('.') + 1));
  return toolkit;
}

std::string checked_architecture(const Toolkit& toolkit, const std::string& architecture) {
  std::string known = ask_compiler({toolkit.nvcc, "--list-gpu-code"}).log;
  if (architecture.empty()) return known.substr(0, known.find('\n'));
  const std::string plain = architecture.substr(0, architecture.find_last_not_of("af") + 1);
  if (("\n" + known).find("\n" + plain + "\n") != std::string::npos) return architecture;
  std::ranges::replace(known, '\n', ' ');
  throw InputError("nvcc " + toolkit.version + " cannot compile for '" + architecture +
                   "'; it knows " + known + "(CUDACXX chooses another nvcc)");
}

// For another architecture nvcc adds PTX, which the driver compiles. NVRTC's cubin would not load.
bool flags_suit_nvrtc(const Spec& spec, const std::string& architecture) {
  const auto names_it = [&](const std::string& flag) {
    return flag.find(architecture) != std::string::npos;
  };
  return !names_architecture(spec.flags) || std::ranges::any_of(spec.flags, names_it);
}

}  // namespace

const Toolkit& found_toolkit(const fs::path& program) {
  static const Toolkit toolkit = find_toolkit(program);
  return toolkit;
}

Toolchains cuda_toolchains(const Spec& spec, const DeviceModel& target) {
  Toolkit toolkit = found_toolkit(backend_of(spec).program);
  if (spec.least_cccl != 0) toolkit.cccl = find_cccl(spec, toolkit);
  const std::string architecture = checked_architecture(toolkit, target.architecture);
  // NVRTC has no host code to fill a struct with, and lacks many of the flags that one might tune.
  const bool suits_search =
      flags_suit_nvrtc(spec, architecture) && !spec.has_structs() && spec.flag_patterns.empty();
  const bool uses_nvrtc = spec.launch && (spec.ships_with_nvrtc || suits_search);
  return {make_nvcc(spec, toolkit, architecture),
          uses_nvrtc ? make_nvrtc(spec, toolkit, architecture) : nullptr, spec.ships_with_nvrtc};
}

}  // namespace tunewright::inline cuda_backend
