#include "tuner/evaluate/host_functions.h"

#include <algorithm>
#include <array>

#include "tuner/device/bind.h"
#include "tuner/device/check_data.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright::inline evaluate {

bool HostFunctions::vary_with_parameters(const Spec& spec) {
  const auto is_tuned = [&](const Expression& value) {
    return value.reads(0, spec.parameters.size());
  };
  const auto has_tuned_template = [&](const std::optional<HostFunction>* function) {
    return *function && std::ranges::any_of(holes_of((*function)->template_arguments), is_tuned);
  };
  const auto has_tuned_type = [&](const Argument& argument) {
    return is_tuned(argument.type) ||
           std::ranges::any_of(holes_of({argument.struct_type.value_or(CodePattern())}), is_tuned);
  };
  return std::ranges::any_of(spec.arguments, has_tuned_type) ||
         std::ranges::any_of(std::array{&spec.reference, &spec.setup, &spec.verifier},
                             has_tuned_template);
}

std::vector<std::pair<EntryPoint, PendingBuild*>> HostFunctions::builds_to_request(
    const Bindings& bindings) {
  std::vector<std::pair<EntryPoint, PendingBuild*>> wanted;
  if (uses_reference_ && spec_.reference->socket.empty())
    wanted.emplace_back(reference_entry(spec_, bindings), &reference_);
  if (spec_.setup) wanted.emplace_back(setup_entry(spec_, bindings), &setup_);
  if (spec_.verifier) wanted.emplace_back(verifier_entry(spec_, bindings), &verifier_);
  return wanted;
}

bool HostFunctions::are_built() const {
  return std::ranges::all_of(std::array{&reference_, &setup_, &verifier_},
                             [](const auto* build) { return !*build || is_ready(*build); });
}

void HostFunctions::await_builds() const {
  for (const PendingBuild* build : {&reference_, &setup_, &verifier_}) {
    if (*build) await(*build);
  }
}

std::string HostFunctions::fingerprint() const {
  Hasher hasher;
  for (const PendingBuild* build : {&reference_, &setup_, &verifier_})
    hasher.add(*build ? finished(*build).fingerprint : "");
  if (uses_reference_ && !reference_) hasher.add(spec_.reference->name);
  return hasher.finish();
}

std::vector<const Build*> HostFunctions::builds_that_shape_a_verdict() const {
  std::vector<const Build*> builds;
  for (const PendingBuild* build : {&setup_, &verifier_}) {
    if (*build) builds.push_back(&finished(*build));
  }
  return builds;
}

std::string HostFunctions::build_hash_with(const Build& build) const {
  std::string hash = build.compiled.build_hash;
  for (const Build* own : builds_that_shape_a_verdict()) {
    if (hash.empty() || own->compiled.build_hash.empty()) return "";
    hash = Hasher().add(hash).add(own->compiled.build_hash).finish();
  }
  return hash;
}

const Executable& HostFunctions::code_of(const PendingBuild& pending,
                                         const std::string& what) const {
  const Build& build = finished(pending);
  if (build.ok()) return build.compiled.code;
  const std::string cause =
      spec_.file.string() + ": the " + what + " does not compile:\n" + build.message;
  if (build.machine_failed) throw EnvironmentError(cause);
  throw InputError(cause);
}

std::optional<Setup> HostFunctions::setup_for(const Bindings& bindings, int draw) const {
  if (!spec_.setup) return std::nullopt;
  Call call{code_of(setup_, "setup"), {}, bind_setup_arguments(spec_, bindings)};
  apply({.draw = draw, .uses_capture = false}, call);
  call.arguments.back().bits += draw;  // the seed
  return Setup{call, digest(serialize(call))};
}

void HostFunctions::add_calls(Case& test, const Bindings& bindings, int draw) const {
  test.setup = setup_for(bindings, draw);
  test.oracle_on_host = uses_reference_;
  if (uses_reference_) {
    test.oracle = {reference_ ? code_of(reference_, "reference")
                              : Executable{Executable::Form::served, spec_.reference->socket},
                   {},
                   bind_arguments(spec_, *spec_.reference, bindings)};
  }
  if (spec_.verifier) {
    test.verifier = {
        code_of(verifier_, "verifier"), {}, bind_arguments(spec_, *spec_.verifier, bindings)};
  }
  test.outputs_vary = spec_.setup || spec_.verifier || spec_.time_weight ||
                      (spec_.reference && spec_.reference->lists_arguments);
}

}  // namespace tunewright::inline evaluate
