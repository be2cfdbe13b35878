#include "tuner/tune/tasks.h"
#include "tuner/tune/spec_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "tuner/spec/select.h"

namespace tunewright::inline tune {
namespace {

void check_archive(const Archive& archive, const std::vector<Spec>& specs) {
  const auto is_served = [&](const Spec& spec) {
    return !closest_sources(archive.sweeps, {spec.name}, spec.parameters).empty();
  };
  if (std::ranges::none_of(specs, is_served)) reject_archive(archive, specs[0].parameters);
}

// All at once, since a driver can take seconds to start.
std::vector<RankDevices> ask_for_devices(const Spec& spec, const Peers& peers,
                                         const StopRequest& stop) {
  std::vector<std::future<std::vector<DeviceInfo>>> answers;
  for (const std::unique_ptr<Peer>& peer : peers) {
    const auto when = answers.empty() ? std::launch::deferred : std::launch::async;
    answers.push_back(std::async(when, [&] {
      const InterruptScope interruptible(stop);
      return peer->devices(spec);
    }));
  }
  std::vector<RankDevices> ranks;
  ranks.reserve(peers.size());
  for (std::size_t rank = 0; rank < peers.size(); ++rank) {
    ranks.push_back({peers[rank]->host_info().machine, answers[rank].get()});
  }
  return ranks;
}

Stage group_devices(const Spec& spec, const Peers& peers, const TuneOptions& options,
                    const Context& context) {
  const Listener& listener = context.listener;
  const std::vector<RankDevices> ranks = ask_for_devices(spec, peers, context.stop);
  const bool selectable = !backend_of(spec).has_one_device;
  Stage device_groups;
  std::set<std::size_t> with_slot;
  for (const DeviceSlot& slot :
       bind_devices(ranks, selectable ? options.devices : std::vector<std::string>())) {
    auto device_group =
        std::ranges::find(device_groups, slot.device.model,
                          [](const DeviceGroup& other) { return other.target.device.model; });
    if (device_group == device_groups.end()) {
      if (!spec.device_attributes.empty()) check_spec(spec, slot.device.attributes, listener);
      device_group = device_groups.emplace(device_groups.end(), spec, slot.device);
      device_group->is_first_device = slot.device.model == ranks[0].visible[0].model;
    }
    device_group->slots.push_back(slot);
    with_slot.insert(slot.rank);
  }
  for (DeviceGroup& device_group : device_groups) {
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      if (std::ranges::count(ranks[rank].visible, device_group.target.device.model,
                             &DeviceInfo::model) != 0)
        device_group.compiling_ranks.insert(rank);
    }
  }
  if (with_slot.size() < ranks.size()) {
    listener.warn(
        fmt::format("{}: {} of the {} ranks have no device of their own, and only compile",
                    spec.name, ranks.size() - with_slot.size(), ranks.size()));
  }
  return device_groups;
}

std::vector<Task> plan_tasks(const Target& target, bool names_model, const TuneOptions& options,
                             const Listener& listener) {
  constexpr std::size_t kCountedAtMost = 100'000;
  const std::optional<std::size_t> budget = options.budget ? options.budget : target.spec.budget;
  std::vector<Task> tasks;
  for (WorkloadGroup& group : group_workloads(target.spec, target.device.attributes)) {
    Space space(target.spec, group.workloads, target.device.attributes);
    const std::size_t planned = space.count(budget.value_or(kCountedAtMost));
    if (planned == kCountedAtMost && !budget && !options.time_limit_seconds) {
      listener.warn(
          fmt::format("{}: there are {} configurations or more, and neither a budget "
                      "nor a time limit",
                      target.spec.name, planned));
    }
    std::string subject = target.describe(group.key);
    if (names_model) subject += " on " + label_of(target.device.model);
    tasks.push_back({target, std::move(group), std::move(space), budget, planned, subject});
  }
  return tasks;
}

}  // namespace

std::string label_of(const DeviceModel& model) {
  return fmt::format("{} ({}:{})", model.name, model.architecture, model.multiprocessors);
}

SweepPlan DeviceGroup::plan_sweep(const Task& task, const TuneOptions& options) const {
  return {options.strategy.value_or(target.spec.strategy),
          {task.budget, options.time_limit_seconds.has_value()},
          options.seed,
          options.archives,
          slots.size()};
}

std::int64_t DeviceGroup::begin_run(const DeviceSlot& slot, const KernelDefinition& kernel,
                                    TrialLog& log) const {
  Command alone{"tunewright", "run", target.spec.file};
  if (!is_first_device) alone.insert(alone.end(), {"--device", slots[0].device.uuid});
  return log.begin_run({kernel,
                        {target.device.model, target.device.attributes},
                        slot.device.uuid,
                        slot.device.driver,
                        target.toolchains.shipping().description().version,
                        record_of(target.spec)},
                       std::move(alone));
}

std::list<Stage> plan_stages(const std::vector<Spec>& specs, const Peers& peers,
                             const TuneOptions& options, const Context& context) {
  const Listener& listener = context.listener;
  for (const Archive& archive : options.archives) check_archive(archive, specs);
  // A mistake in a spec matters more than a missing device, so it is looked for first.
  require_distinct_names(specs);
  for (const Spec& spec : specs) check_spec(spec, {}, listener);
  std::list<Stage> stages;
  for (const Spec& spec : specs) {
    Stage& device_groups = stages.emplace_back(group_devices(spec, peers, options, context));
    for (DeviceGroup& device_group : device_groups)
      device_group.tasks =
          plan_tasks(device_group.target, device_groups.size() > 1, options, listener);
  }
  return stages;
}

std::vector<Compilers> plan_compilers(const std::list<Stage>& stages, const Peers& peers,
                                      std::optional<std::size_t> jobs_for_each) {
  std::vector<HostInfo> places;
  places.reserve(peers.size());
  for (const std::unique_ptr<Peer>& peer : peers) places.push_back(peer->host_info());
  const std::vector<std::size_t> cores = share_cores(places);

  std::vector<Compilers> all;
  for (std::size_t rank = 0; rank < peers.size(); ++rank) {
    std::map<const Spec*, const Target*> targets;
    for (const Stage& stage : stages) {
      for (const DeviceGroup& device_group : stage) {
        if (device_group.compiling_ranks.contains(rank))
          targets[&device_group.target.spec] = &device_group.target;
      }
    }
    all.push_back(
        {jobs_for_each.value_or(cores[rank]), places[rank].machine,
         [targets](const Toolchain& toolchain) { return targets.contains(&toolchain.spec()); },
         [targets, &peer = *peers[rank]](const Toolchain& toolchain,
                                         std::span<const EntryPoint> entries, CompileCache& cache,
                                         const std::stop_token& stop) {
           return peer.compile(*targets.at(&toolchain.spec()), toolchain, entries, cache, stop);
         }});
  }
  return all;
}

}  // namespace tunewright::inline tune
