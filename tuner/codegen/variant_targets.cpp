#include "tuner/codegen/variant_targets.h"

#include <regex>

#include "tuner/backends/cuda/architectures.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

void add_asked(VariantTargets& targets, const std::string& word, const ShippedVariant& variant) {
  if (word == "native" || word == "all" || word == "all-major") {
    (variant.timed_hash.empty() ? targets.required : targets.optional).insert("-arch=" + word);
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
  if (!variant.timed_hash.contains(architecture))
    targets.required.insert(machine_code_flag(with_all_features(architecture)));
  // Plain sm_100 also serves compute capability 10.3, which sm_100a does not. Hopper has only 9.0.
  if (architecture != "sm_90" && with_all_features(architecture) != architecture)
    targets.optional.insert(machine_code_flag(architecture));
}

}  // namespace

VariantTargets targets_of(const Spec& spec, const ShippedVariant& variant,
                          const std::vector<std::string>& asked) {
  VariantTargets targets;
  if (spec.backend != BackendKind::cuda) return targets;
  if (variant.is_fallback) {
    for (const std::string& word : asked) add_asked(targets, word, variant);
  }
  // Such flags gave the code that was timed, and may be the least that the source needs.
  if (names_architecture(spec.flags)) {
    targets.optional.merge(targets.required);
    targets.required.clear();
    return targets;
  }
  for (const auto& [architecture, hash] : variant.timed_hash)
    targets.required.insert(machine_code_flag(with_all_features(architecture)));
  if (variant.is_fallback && asked.empty()) {
    (targets.required.empty() ? targets.required : targets.optional)
        .insert({machine_code_flag("sm_75"), ptx_flag("sm_75")});
  }
  return targets;
}

}  // namespace tunewright
