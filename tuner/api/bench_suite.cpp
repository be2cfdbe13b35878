#include "tuner/api/bench_suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <set>

#include "tuner/api/bench_workload.h"
#include "tuner/api/export_winners.h"
#include "tuner/api/real_workloads.h"
#include "tuner/spec/select.h"

namespace tunewright::inline api {

// A spec on its device, with the winners that production would be given.
struct BenchTarget {
  BenchTarget(Spec spec, DeviceInfo device)
      : target(std::move(spec), std::move(device)),
        groups(group_workloads(target.spec, target.device.attributes)) {}

  Target target;
  std::vector<WorkloadGroup> groups;
  std::optional<KernelQueries> winners;
};

namespace {

std::string names_of(const std::vector<fs::path>& caches) {
  std::vector<std::string> names;
  names.reserve(caches.size());
  for (const fs::path& cache : caches) {
    // So that the name is the same from any working directory, and in any checkout.
    names.push_back(cache.is_absolute() ? cache.parent_path().filename() / cache.filename()
                                        : cache);
  }
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, " "));
}

}  // namespace

class BenchSuite::State {
 public:
  State(const BenchOptions& options, const Context& tool)
      : pool(tool.compile_settings(), options.jobs.value_or(usable_cores())) {
    std::vector<Spec> specs = tool.read_specs(options.specs);
    require_distinct_names(specs);
    if (options.captured) use_captures(specs, *options.captured, tool.listener);
    choose_workloads(specs, options.workloads);
    for (const Spec& spec : specs) add_target(spec, options, tool.listener);
    if (targets.empty()) throw EnvironmentError("none of the specs has a device here");
    context["tuning_cache"] = names_of(options.caches);
    if (!options.caches.empty()) find_winners(options, tool);
    for (const BenchTarget& target : targets) add_entries(target);
  }

  // Each of these refers to those above it.
  std::deque<BenchTarget> targets;
  CompilePool pool;
  std::map<const BackendTraits*, BenchDevice> devices;
  std::deque<BenchWorkload> workloads;
  std::vector<std::pair<BenchWorkload*, std::size_t>> entries;
  std::vector<std::string> names;
  std::map<std::string, std::string> context;

 private:
  void add_target(const Spec& spec, const BenchOptions& options, const Listener& listener) {
    const std::string& backend = spec.backend->name;
    if (context.contains(backend + "_skipped")) return;
    std::vector<DeviceInfo> found;
    try {
      found = devices_for(spec);
    } catch (const EnvironmentError& error) {
      listener.warn(fmt::format("skipping the {} entries: {}", backend, error.what()));
      context[backend + "_skipped"] = error.what();
      return;
    }
    const DeviceInfo device = options.device && !backend_of(spec).has_one_device
                                  ? select_device(found, *options.device)
                                  : found[0];
    check_spec(spec, device.attributes, listener);
    try {
      targets.emplace_back(spec, device);
    } catch (const EnvironmentError& error) {
      // The other specs do not need that CCCL.
      if (spec.least_cccl == 0 || options.specs.size() == 1) throw;
      listener.warn(fmt::format("skipping {}", error.what()));
      context[spec.name + "_skipped"] = error.what();
      return;
    }
    context["backend_of " + spec.name] = backend;
    for (const auto& [key, value] : {std::pair{"_device", device.model.name},
                                     {"_architecture", device.model.architecture},
                                     {"_uuid", device.uuid},
                                     {"_driver", device.driver}}) {
      if (!value.empty()) context[backend + key] = value;
    }
  }

  // As `export` gives them to a build: stale entries are not served.
  void find_winners(const BenchOptions& options, const Context& tool) {
    std::vector<Spec> specs;
    specs.reserve(targets.size());
    for (const BenchTarget& target : targets) specs.push_back(target.target.spec);
    const TuningCache cache =
        gather_winners({.caches = options.caches, .ignore_stale = options.ignore_stale}, specs,
                       tool)
            .winners.cache;
    for (auto& [target, groups, winners] : targets) {
      if (find_kernel(cache, target.spec.name) != nullptr) {
        winners.emplace(cache, target.spec.name,
                        CachedDevice{target.device.model, target.device.attributes});
      }
    }
  }

  void add_entries(const BenchTarget& source) {
    const auto& [target, groups, winners] = source;
    BenchDevice& device = devices.try_emplace(target.spec.backend, target, pool).first->second;
    for (const WorkloadGroup& group : groups) {
      for (const Workload& workload : group.workloads) {
        BenchWorkload& added = workloads.emplace_back(target, group, workload,
                                                      winners ? &*winners : nullptr, device, pool);
        std::size_t position = 0;
        for (std::string& name : added.entry_names()) {
          names.push_back(std::move(name));
          entries.emplace_back(&added, position++);
        }
      }
    }
  }
};

BenchSuite::BenchSuite(const BenchOptions& options, const Context& context)
    : stop_(context.stop), state_(std::make_unique<State>(options, context)) {}

BenchSuite::~BenchSuite() = default;

std::vector<std::string> BenchSuite::entry_names() const { return state_->names; }

std::map<std::string, std::string> BenchSuite::context() const {
  std::map<std::string, std::string> context = state_->context;
  std::set<const BackendTraits*> asked;
  for (const BenchTarget& source : state_->targets) {
    const Target& target = source.target;
    if (!asked.insert(target.spec.backend).second) continue;
    const Toolchain& compiler =
        target.spec.ships_with_nvrtc ? *target.toolchains.host_code : target.toolchains.shipping();
    for (const auto& version : compiler.versions()) context.insert(version);
  }
  return context;
}

void BenchSuite::choose(const std::vector<std::size_t>& entries) {
  for (const std::size_t entry : entries)
    state_->entries[entry].first->choose(state_->entries[entry].second);
}

BenchResult BenchSuite::run(std::size_t entry, const SamplingPlan& plan) {
  const InterruptScope interruptible(stop_);
  const auto [workload, position] = state_->entries[entry];
  return workload->run(position, plan);
}

}  // namespace tunewright::inline api
