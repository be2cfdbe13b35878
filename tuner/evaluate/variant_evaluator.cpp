#include "tuner/evaluate/variant_evaluator.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/compile/fingerprint.h"
#include "tuner/device/bind.h"
#include "tuner/evaluate/trial_identity.h"
#include "tuner/store/records.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright::inline evaluate {
namespace {

// What a variant wrote may well be why a verifier crashes, so that too costs only the trial.
Reply then_verify(Lane& lane, const PackedCase& packed, Reply checked) {
  if (checked.status != Status::ok || !packed.test.verifier) return checked;
  Reply reply = lane.ask(Request::Action::verify, packed);
  reply.oracle_left_poison = checked.oracle_left_poison;
  if (reply.status == Status::crashed || reply.status == Status::timed_out)
    reply.message = "in the verifier, " + reply.message;
  return reply;
}

// The quick one, if both it and production's can compile the default. A search would else be in
// vain, or blame every variant for what the quick compiler lacks.
const Toolchain& search_toolchain(const Target& target, const Bindings& defaults, CompilePool& pool,
                                  const Listener& listener) {
  const Toolchain& shipping = target.toolchains.shipping();
  const Toolchain* quick = target.toolchains.variant_code.get();
  if (quick == nullptr || quick == &shipping) return shipping;
  const EntryPoint entry = variant_entry(target.spec, defaults);
  const PendingBuild as_shipped = pool.submit(shipping, {entry})[0];
  const PendingBuild quickly = target.spec.launch ? pool.submit(*quick, {entry})[0] : as_shipped;
  if (!await(as_shipped).ok()) return shipping;
  const Build& build = await(quickly);
  if (build.status != Status::compile_failed) return *quick;
  listener.warn(fmt::format("{}: searching with nvcc, since the faster NVRTC says: {}",
                            target.spec.name, first_error(build.message)));
  return shipping;
}

}  // namespace

std::unique_ptr<VariantEvaluator> VariantEvaluator::open(const Target& target,
                                                         const WorkloadGroup& group,
                                                         CompilePool& pool,
                                                         const Listener* searching) {
  const Space space(target.spec, group.workloads, target.device.attributes);
  const std::optional<Point> point = space.default_point();
  if (!point) return nullptr;
  const Configuration defaults = space.configuration(*point);
  const Toolchain& toolchain =
      searching == nullptr
          ? target.toolchains.shipping()
          : search_toolchain(target, target.bind(defaults, group.workloads[0]), pool, *searching);
  std::unique_ptr<VariantEvaluator> evaluator(
      new VariantEvaluator(target, group, defaults, toolchain, pool));
  evaluator->incumbent_stands_in_ = !target.spec.baseline && space.is_stand_in(*point);
  return evaluator;
}

VariantEvaluator::VariantEvaluator(const Target& target, const WorkloadGroup& group,
                                   Configuration default_configuration, const Toolchain& toolchain,
                                   CompilePool& pool)
    : target_(target),
      group_(group),
      toolchain_(toolchain),
      pool_(pool),
      needs_oracle_(std::ranges::any_of(target.spec.arguments,
                                        [](const Argument& argument) {
                                          return is_output(argument.role) &&
                                                 argument.expect.empty();
                                        })),
      incumbent_{std::move(default_configuration), {}, target.spec.baseline.has_value()},
      host_functions_vary_(HostFunctions::vary_with_parameters(target.spec)),
      data_digest_(target.data_digest(group)),
      source_digest_(digest(read_file(target.spec.callee.source))),
      spec_digest_(fingerprint_with_reference(target.spec)) {}

std::vector<Contender> VariantEvaluator::submit(const std::vector<Configuration>& configurations,
                                                std::optional<std::size_t> fewest_per_file) {
  const Spec& spec = target_.spec;
  const auto bind = [&](const Configuration& configuration) {
    return target_.bind(configuration, group_.workloads[0]);
  };
  std::vector<EntryPoint> entries;
  std::vector<PendingBuild*> destinations;
  const auto request = [&](const Toolchain& toolchain, EntryPoint entry,
                           PendingBuild& destination) {
    if (&toolchain != &toolchain_) {
      destination = pool_.submit(toolchain, {entry})[0];
      return;
    }
    entries.push_back(std::move(entry));
    destinations.push_back(&destination);
  };

  const Toolchain& host_code = *target_.toolchains.host_code;
  const auto request_host_functions = [&](const Configuration& configuration) {
    const auto [functions, is_new] =
        host_functions_.try_emplace(configuration, spec, needs_oracle_);
    if (!is_new) return;
    for (auto& [entry, build] : functions->second.builds_to_request(bind(configuration)))
      request(host_code, std::move(entry), *build);
  };

  if (!incumbent_.build) {
    const Bindings bindings = bind(incumbent_.configuration);
    request_host_functions(incumbent_.configuration);
    if (spec.baseline) {
      request(host_code, baseline_entry(spec, bindings), incumbent_.build);
    } else {
      request(toolchain_, variant_entry(spec, bindings), incumbent_.build);
    }
  }
  std::vector<Contender> contenders(configurations.size());
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    contenders[i].configuration = configurations[i];
    if (host_functions_vary_) request_host_functions(configurations[i]);
    request(toolchain_, variant_entry(spec, bind(configurations[i])), contenders[i].build);
  }
  const std::vector<PendingBuild> builds = pool_.submit(toolchain_, entries, fewest_per_file);
  for (std::size_t i = 0; i < builds.size(); ++i) *destinations[i] = builds[i];
  return contenders;
}

const Contender& VariantEvaluator::submit_incumbent() {
  submit({});
  return incumbent_;
}

Contender VariantEvaluator::submit_rival(const Rival& rival) {
  submit_incumbent();
  const EntryPoint entry =
      rival_entry(target_.spec, rival, target_.bind(incumbent_.configuration, group_.workloads[0]));
  return {incumbent_.configuration, pool_.submit(*target_.toolchains.host_code, {entry})[0], true,
          &rival};
}

const HostFunctions& VariantEvaluator::host_functions(const Contender& contender) const {
  return host_functions_.at((host_functions_vary_ ? contender : incumbent_).configuration);
}

bool VariantEvaluator::is_incumbent(const Contender& contender) const {
  return contender.is_baseline == incumbent_.is_baseline &&
         contender.configuration == incumbent_.configuration;
}

std::string VariantEvaluator::describe(const Contender& contender) const {
  if (contender.rival != nullptr) return contender.rival->entry_name;
  return contender.is_baseline ? "the baseline"
                               : to_text(target_.spec.name_configuration(contender.configuration));
}

std::optional<NamedValues> VariantEvaluator::parameters_of(const Contender& contender) const {
  if (contender.is_baseline) return std::nullopt;
  return target_.spec.name_configuration(contender.configuration);
}

std::vector<BoundArgument> VariantEvaluator::arguments(const Contender& contender,
                                                       const Workload& workload) const {
  return bind_arguments(target_.spec, target_.bind(contender.configuration, workload));
}

const std::optional<Launch>& VariantEvaluator::launch_of(const Contender& contender) const {
  if (contender.rival != nullptr) return contender.rival->launch;
  return contender.is_baseline ? target_.spec.baseline->launch : target_.spec.launch;
}

Call VariantEvaluator::make_call(const Contender& contender, const Workload& workload) const {
  const Bindings bindings = target_.bind(contender.configuration, workload);
  return {finished(contender.build).compiled.code,
          bind_launch(target_.spec, launch_of(contender), bindings),
          contender.rival != nullptr ? bind_arguments(target_.spec, *contender.rival, bindings)
                                     : bind_arguments(target_.spec, bindings)};
}

Case VariantEvaluator::make_case(const Contender& contender, const Workload& workload,
                                 Variation variation) const {
  const Spec& spec = target_.spec;
  Case test{.workload = target_.describe(spec.name_workload(workload)),
            .call = make_call(contender, workload),
            .at_tuned_size = std::ranges::count(group_.workloads, workload) != 0,
            .cold = spec.cold_cache,
            .in_graph = spec.in_graph,
            .run_seconds = spec.timeouts.run_seconds,
            .oracle_seconds = std::min(spec.timeouts.reference_seconds,
                                       variation.oracle_seconds.value_or(HUGE_VAL)),
            .layout = variation.layout,
            .oracle_layout = {.generation = variation.layout.generation},
            .precedes_oracle = variation.precedes_oracle,
            .deterministic = spec.deterministic && contender.rival == nullptr};
  test.label = test.workload + ": " + describe(contender);
  test.call.code.copy = variation.copy;
  CheckData oracle_data = variation.oracle_data.value_or(variation.data);
  if (!std::ranges::all_of(spec.arguments, &fs::path::empty, &Argument::expect))
    variation.data = oracle_data = {.poison = variation.data.poison};

  host_functions(contender).add_calls(test, target_.bind(contender.configuration, workload),
                                      variation.data.draw);
  if (incumbent_is_oracle()) {
    const Contender& oracle = variation.oracle != nullptr ? *variation.oracle : incumbent_;
    test.oracle = make_call(oracle, workload);
    test.oracle_setup = host_functions(oracle).setup_for(
        target_.bind(oracle.configuration, workload), oracle_data.draw);
  }
  apply(variation.data, test.call);
  if (test.verifier) apply(variation.data, *test.verifier);
  if (test.oracle) apply(oracle_data, *test.oracle);
  const auto key_for = [](const Call& call, const std::optional<Setup>& setup) {
    return digest(serialize(call) + (setup ? setup->key : ""));
  };
  test.call_key = key_for(test.call, test.setup);
  if (test.oracle)
    test.oracle_key = key_for(*test.oracle, test.oracle_on_host ? test.setup : test.oracle_setup);
  return test;
}

std::shared_ptr<const PackedCase> VariantEvaluator::case_for(const Contender& contender,
                                                             const Workload& workload) const {
  constexpr std::size_t kRemembered = 64;
  const CaseKey key{finished(contender.build).fingerprint, contender.is_baseline, contender.rival,
                    contender.configuration, workload};
  if (const auto found = cases_.find(key); found != cases_.end()) return found->second;
  if (cases_.size() >= kRemembered) cases_.clear();
  return cases_[key] = std::make_shared<PackedCase>(make_case(contender, workload, {}));
}

std::string VariantEvaluator::trial_key(const Contender& contender,
                                        const Workload& workload) const {
  const std::shared_ptr<const PackedCase> packed = case_for(contender, workload);
  const Case& test = packed->test;
  const auto call_of = [](const std::optional<Setup>& setup) {
    return setup ? std::optional(setup->call) : std::nullopt;
  };
  const Build& build = finished(contender.build);
  return key_of(
      {.kernel = target_.spec.name,
       .workload = target_.spec.name_workload(workload),
       .configuration = parameters_of(contender),
       .device = target_.device.model,
       .build = build.fingerprint + " " + std::string(name_of(build.status)),
       .oracle_build = incumbent_is_oracle() ? finished(incumbent_.build).fingerprint : "",
       .host_functions = host_functions(contender).fingerprint(),
       .data_files = data_digest_,
       .cold_cache = test.cold,
       .in_graph = test.in_graph,
       .time_weight = time_weight(contender, workload),
       .deterministic = test.deterministic,
       .call = test.call,
       .oracle = test.oracle,
       .setup = call_of(test.setup),
       .oracle_setup = call_of(test.oracle_setup),
       .verifier = test.verifier});
}

std::string VariantEvaluator::version(const Contender& contender) const {
  return Hasher()
      .add(target_.spec.name)
      .add(describe(contender))
      .add(compact_json(to_json(target_.device.model)))
      .add(finished(contender.build).fingerprint)
      .add(incumbent_is_oracle() ? finished(incumbent_.build).fingerprint : "")
      .add(host_functions(contender).fingerprint())
      .add(data_digest_)
      .add(spec_digest_)
      .finish();
}

std::string VariantEvaluator::audit_rules() const {
  const Spec& spec = target_.spec;
  Hasher hasher;
  hasher.add(std::to_string(kTrialIdentityVersion))
      .add(target_.toolchains.shipping().description().version);
  for (const Expression& requirement : spec.requirements)
    hasher.add("requires").add(requirement.text());
  for (const Expression& constraint : spec.constraints)
    hasher.add("constraint").add(constraint.text());
  for (const auto& [name, value] : spec.derived) hasher.add(name).add(value.text());
  for (const Axis& axis : spec.axes) hasher.add(name_of(axis.match));
  for (const Argument& argument : spec.arguments)
    hasher.add(std::to_string(argument.alignment.value_or(0)));
  return hasher.add(compact_json(json_array(spec.verify_workloads))).finish();
}

std::string VariantEvaluator::context(const Workload& workload) const {
  return Hasher()
      .add(target_.describe(target_.spec.name_workload(workload)))
      .add(compact_json(to_json(target_.device.model)))
      .add(source_digest_)
      .finish();
}

void VariantEvaluator::await_builds(const Contender& contender) const {
  for (const Contender* needed : {&contender, &incumbent_}) {
    await(needed->build);
    host_functions(*needed).await_builds();
  }
}

bool VariantEvaluator::is_built(const Contender& contender) const {
  return is_ready(contender.build) && is_ready(incumbent_.build) &&
         host_functions(contender).are_built() && host_functions(incumbent_).are_built();
}

std::optional<std::string> VariantEvaluator::work_key(const Contender& contender,
                                                      const Workload& workload) const {
  // Where a function launches kernels, its hash covers those, but not how it launches them.
  const Spec& spec = target_.spec;
  const Compiled& compiled = finished(contender.build).compiled;
  if ((spec.backend->launches_kernels && !launch_of(contender)) || compiled.code_hash.empty())
    return {};
  const std::shared_ptr<const PackedCase> packed = case_for(contender, workload);
  return Hasher()
      .add(compiled.code_hash)
      .add(serialize(compiled.resources))
      .add(compact_json(settings_of(packed->test.call)))
      .add(packed->test.setup ? packed->test.setup->key : "")
      .finish();
}

double VariantEvaluator::time_weight(const Contender& contender, const Workload& workload) const {
  return bind_time_weight(target_.spec, target_.bind(contender.configuration, workload));
}

bool VariantEvaluator::run_same_code(const Contender& left, const Contender& right) const {
  return std::ranges::all_of(group_.workloads, [&](const Workload& workload) {
    const std::optional<std::string> key = work_key(left, workload);
    return key && key == work_key(right, workload) &&
           time_weight(left, workload) == time_weight(right, workload);
  });
}

std::optional<Reply> VariantEvaluator::failed_build(const Contender& contender,
                                                    const Contender& oracle) const {
  for (const Contender* needed : {&contender, incumbent_is_oracle() ? &oracle : &contender}) {
    const Build& build = finished(needed->build);
    if (build.ok()) continue;
    return Reply{.status = build.status,
                 .message = build.message,
                 .oracle_failed = needed != &contender,
                 .machine_failed = build.machine_failed};
  }
  return std::nullopt;
}

void VariantEvaluator::set_up(Lane& lane, const PackedCase& packed) const {
  if (!packed.test.setup) return;
  const Reply reply = lane.ask(Request::Action::set_up, packed);
  if (reply.status == Status::ok) return;
  const std::string cause =
      fmt::format("{}: the setup failed on {}: {}", target_.spec.file.string(),
                  packed.test.workload, reply.message);
  if (reply.machine_failed && packed.test.at_tuned_size) throw EnvironmentError(cause);
  throw InputError(cause);
}

Reply VariantEvaluator::run(Lane& lane, Request::Action action, const Contender& contender,
                            const Workload& workload,
                            const std::optional<Variation>& variation) const {
  const Contender& oracle =
      variation && variation->oracle != nullptr ? *variation->oracle : incumbent_;
  await_builds(contender);
  await_builds(oracle);
  if (std::optional<Reply> failure = failed_build(contender, oracle)) return *failure;
  const std::shared_ptr<const PackedCase> packed =
      variation ? std::make_shared<PackedCase>(make_case(contender, workload, *variation))
                : case_for(contender, workload);
  if (action != Request::Action::check) return lane.ask(action, *packed);
  set_up(lane, *packed);
  return then_verify(lane, *packed, lane.ask(action, *packed));
}

TrialRuns VariantEvaluator::run_trial(Lane& lane, const Contender& contender,
                                      const Workload& workload,
                                      std::optional<double> best_seconds) const {
  await_builds(contender);
  if (std::optional<Reply> failure = failed_build(contender, incumbent_)) return {*failure};
  const std::shared_ptr<const PackedCase> packed = case_for(contender, workload);
  set_up(lane, *packed);
  if (packed->test.verifier) {
    const Reply first = then_verify(lane, *packed, lane.ask(Request::Action::check, *packed));
    if (first.status != Status::ok) return {first};
  }
  if (best_seconds) *best_seconds /= time_weight(contender, workload);
  TrialRuns runs = lane.run_trial(*packed, best_seconds);
  runs.reply = then_verify(lane, *packed, runs.reply);
  return runs;
}

void VariantEvaluator::release(Lane& lane, const Workload& workload) const {
  lane.release(target_.describe(target_.spec.name_workload(workload)));
}

}  // namespace tunewright::inline evaluate
