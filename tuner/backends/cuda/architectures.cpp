#include "tuner/backends/cuda/architectures.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace tunewright::inline cuda_backend {

std::string with_all_features(const std::string& architecture) {
  static const std::regex from_hopper_up("sm_(9[0-9]|[0-9]{3})");
  return std::regex_match(architecture, from_hopper_up) ? architecture + "a" : architecture;
}

std::string machine_code_flag(const std::string& architecture) {
  return fmt::format("-gencode=arch=compute_{0},code=sm_{0}", architecture.substr(3));
}

std::string ptx_flag(const std::string& architecture) {
  return fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architecture.substr(3));
}

bool names_architecture(const Command& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) {
    return flag.starts_with("-arch") || flag.starts_with("--gpu-architecture") ||
           flag.starts_with("-gencode") || flag.starts_with("--generate-code");
  });
}

Command without_implied_ptx(const Command& flags) {
  static const std::regex specific("(?:-arch|--gpu-architecture)[= ](sm_[0-9]+[af])");
  Command rewritten;
  for (const std::string& flag : flags) {
    // The value may be a word of its own.
    const bool is_value = !rewritten.empty() && flag.starts_with("sm_");
    const std::string whole = is_value ? rewritten.back() + " " + flag : flag;
    std::smatch parts;
    if (!std::regex_match(whole, parts, specific)) {
      rewritten.push_back(flag);
      continue;
    }
    if (is_value) rewritten.pop_back();
    rewritten.push_back(machine_code_flag(parts.str(1)));
  }
  return rewritten;
}

}  // namespace tunewright::inline cuda_backend
