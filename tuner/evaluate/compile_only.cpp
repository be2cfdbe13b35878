#include "tuner/evaluate/compile_only.h"

#include <set>

#include "tuner/evaluate/host_functions.h"
#include "tuner/evaluate/target.h"
#include "tuner/search/strategy.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"

namespace tunewright::inline evaluate {
namespace {

DeviceInfo device_to_compile_for(const Spec& spec, const CompileOptions& options,
                                 const Listener& listener) {
  if (backend_of(spec).compiles_on_device && options.architecture)
    throw InputError("--arch is for CUDA; " + spec.backend->title +
                     " is compiled by the driver of the first device");
  if (!backend_of(spec).cross_compiles) return devices_for(spec)[0];
  if (!options.architecture) {
    try {
      return devices_for(spec)[0];
    } catch (const EnvironmentError& error) {
      throw EnvironmentError(std::string(error.what()) + "; name a target, as in --arch sm_90");
    }
  }
  DeviceInfo device{.model = {.architecture = *options.architecture},
                    .attributes = attributes_if_present(spec, listener)};
  if (device.attributes.empty() && spec.compiles_in_device) {
    throw EnvironmentError(
        spec.file.string() +
        " compiles a device attribute in, and there is no device to read it from");
  }
  const Value* present = find_value(device.attributes, "architecture");
  if (present != nullptr && to_text(*present) != *options.architecture) {
    listener.warn("the spec reads device attributes, which are those of the " + to_text(*present) +
                  " in this machine");
  }
  return device;
}

std::vector<Configuration> sample_space(const Spec& spec, const Space& space,
                                        std::optional<std::size_t> budget, std::uint64_t seed) {
  const std::optional<Point> first = space.default_point();
  if (!first) return {};
  std::vector<Configuration> configurations{space.configuration(*first)};
  const SpaceDomain domain(spec, space);
  // With no times to learn from, a sample is random.
  const bool sampled = uses_model(StrategyKind::automatic, domain, {budget});
  const auto strategy =
      make_strategy(sampled ? StrategyKind::random : StrategyKind::exhaustive, domain, {}, seed);
  while (configurations.size() < budget.value_or(SIZE_MAX)) {
    const std::optional<Point> point = strategy->ask();
    if (!point) break;
    if (point != first) configurations.push_back(space.configuration(*point));
  }
  return configurations;
}

// Throws InputError for one that does not compile.
void compile_host_functions(const Target& target, const Bindings& bindings, CompilePool& pool) {
  HostFunctions functions(target.spec, true);
  for (const auto& [entry, build] : functions.builds_to_request(bindings))
    *build = pool.submit(*target.toolchains.host_code, {entry})[0];
  Case unused;
  functions.add_calls(unused, bindings, 0);
}

}  // namespace

NamedValues attributes_if_present(const Spec& spec, const Listener& listener) {
  if (spec.device_attributes.empty()) return {};
  try {
    return devices_for(spec)[0].attributes;
  } catch (const EnvironmentError& error) {
    for (const Expression& constraint : spec.constraints) {
      if (!spec.reads_device(constraint)) continue;
      listener.warn(constraint.origin() + ": skipping the constraint `" + constraint.text() +
                    "`, since there is " + error.what());
    }
    return {};
  }
}

CompileSummary compile_variants(Spec spec, const CompileOptions& options, const Context& context) {
  const InterruptScope interruptible(context.stop);
  const Listener& listener = context.listener;
  DeviceInfo device = device_to_compile_for(spec, options, listener);
  check_spec(spec, device.attributes, listener);
  const Target target(std::move(spec), std::move(device));
  const Toolchain& toolchain = target.toolchains.shipping();
  CompileSummary summary{target.device.model.architecture, toolchain.description().version};

  std::vector<EntryPoint> entries;
  std::optional<Bindings> first;
  std::set<NamedValues> seen;
  for (const WorkloadGroup& group : group_workloads(target.spec, target.device.attributes)) {
    NamedValues compiled_in;
    for (std::size_t i = 0; i < target.spec.axes.size(); ++i) {
      const Axis& axis = target.spec.axes[i];
      if (axis.compiled_in) compiled_in.emplace_back(axis.name, group.workloads[0][i]);
    }
    if (seen.contains(compiled_in)) continue;
    const Space space(target.spec, group.workloads, target.device.attributes);
    for (const Configuration& configuration :
         sample_space(target.spec, space, options.budget ? options.budget : target.spec.budget,
                      options.seed)) {
      seen.insert(compiled_in);
      summary.variants.push_back({compiled_in, target.spec.name_configuration(configuration)});
      const Bindings bindings = target.bind(configuration, group.workloads[0]);
      if (!first) first = bindings;
      entries.push_back(variant_entry(target.spec, bindings));
    }
  }

  CompilePool pool(context.compile_settings(), options.jobs);
  const double started = now_seconds();
  const std::vector<PendingBuild> builds = pool.submit(toolchain, entries);
  for (std::size_t i = 0; i < builds.size(); ++i) {
    while (!is_ready(builds[i], 0.05)) {
      throw_if_interrupted();
      Progress progress{target.spec.name, "compiling", i, builds.size()};
      if (i > 0) {
        progress.seconds_left = (now_seconds() - started) * static_cast<double>(builds.size() - i) /
                                static_cast<double>(i);
      }
      listener.progress(progress);
    }
    summary.variants[i].build = await(builds[i]);
  }
  // They may share a source with the variants, whose failure then says it all.
  if (first && summary.variants[0].build.ok()) compile_host_functions(target, *first, pool);
  return summary;
}

}  // namespace tunewright::inline evaluate
