#include <regex>

#include "tuner/backends/cuda/architectures.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cuda_backend {
namespace {

void add_asked(VariantTargets& targets, const std::string& word,
               const std::set<std::string>& won_on) {
  if (word == "native" || word == "all" || word == "all-major") {
    (won_on.empty() ? targets.required : targets.optional).insert("-arch=" + word);
    return;
  }
  std::smatch parts;
  if (!std::regex_match(word, parts, std::regex("(?:sm_)?([0-9]+[af]?)(-real|-virtual)?"))) {
    throw InputError("'" + word +
                     "' is no CUDA architecture; write one as 90, 90-real, 75-virtual or native");
  }
  const std::string architecture = "sm_" + parts.str(1);
  if (parts[2] == "-virtual") {
    targets.required.insert(ptx_flag(architecture));
    return;
  }
  if (parts[2] != "-real") targets.optional.insert(ptx_flag(architecture));
  if (!won_on.contains(architecture))
    targets.required.insert(machine_code_flag(with_all_features(architecture)));
  // Plain sm_100 also serves compute capability 10.3, which sm_100a does not. Hopper has only 9.0.
  if (architecture != "sm_90" && with_all_features(architecture) != architecture)
    targets.optional.insert(machine_code_flag(architecture));
}

}  // namespace

VariantTargets nvcc_targets(const Command& flags, const std::set<std::string>& won_on,
                            bool is_fallback, const std::vector<std::string>& asked) {
  VariantTargets targets;
  if (is_fallback) {
    for (const std::string& word : asked) add_asked(targets, word, won_on);
  }
  // Such flags gave the code that was timed, and may be the least that the source needs.
  if (names_architecture(flags)) {
    targets.optional.merge(targets.required);
    targets.required.clear();
    return targets;
  }
  for (const std::string& architecture : won_on)
    targets.required.insert(machine_code_flag(with_all_features(architecture)));
  // A cache does not say whether its code was built for sm_90a or for plain sm_90.
  if (won_on.size() == 1 && with_all_features(*won_on.begin()) != *won_on.begin())
    targets.alternative = machine_code_flag(*won_on.begin());
  if (is_fallback && asked.empty()) {
    (targets.required.empty() ? targets.required : targets.optional)
        .insert({machine_code_flag("sm_75"), ptx_flag("sm_75")});
  }
  return targets;
}

}  // namespace tunewright::inline cuda_backend
