#include "tuner/run/compile_forecast.h"

#include <algorithm>

#include "tuner/backends/bind.h"
#include "tuner/judge/random_bits.h"
#include "tuner/support/codec.h"

namespace tunewright {
namespace {

Entry entry_of(const Task& task, const Configuration& configuration) {
  return variant_entry(task.target.spec, task.target.bind(configuration, task.group.workloads[0]));
}

}  // namespace

// Past the cache, which would answer at once.
CompileForecast::Cost CompileForecast::measure(const Toolchain& toolchain,
                                               std::span<const Entry> alike) const {
  constexpr std::size_t kMeasured = 8;
  CompileCache cache(CompileCache::default_folder());
  const auto time_of = [&](std::size_t count) {
    const double started = now_seconds();
    peer_.compile(team_.target, toolchain, alike.first(count), cache, {});
    return now_seconds() - started;
  };
  const std::size_t count =
      std::min({alike.size(), kMeasured, toolchain.description().largest_batch});
  const double alone = time_of(1);
  if (count == 1) return {alone};
  const double further =
      std::clamp((time_of(count) - alone) / static_cast<double>(count - 1), 0.0, alone);
  return {alone - further, further};
}

double CompileForecast::seconds_for(const Toolchain& toolchain, std::vector<Entry> entries) {
  const std::size_t count = entries.size();
  std::size_t files = 0;
  for (auto rest = entries.begin(); rest != entries.end();) {
    const auto end = std::partition(rest + 1, entries.end(), [&](const Entry& entry) {
      return toolchain.can_share_file(*rest, entry);
    });
    if (!costs_.contains(&toolchain)) costs_[&toolchain] = measure(toolchain, {rest, end});
    files += pool_.batches_for(toolchain, end - rest);
    rest = end;
  }
  if (files == 0) return 0;
  const auto [file_seconds, variant_seconds] = costs_.at(&toolchain);
  const std::size_t rounds = (files + pool_.jobs() - 1) / pool_.jobs();
  return static_cast<double>(rounds) *
         (file_seconds + variant_seconds * static_cast<double>(count) / static_cast<double>(files));
}

void CompileForecast::add_search(const Task& task, const SweepPlan& plan,
                                 const Toolchain& toolchain, double share) {
  constexpr std::size_t kPlayed = 200;
  const SpaceDomain domain(task.target.spec, task.space);
  const Point first = *task.space.default_point();
  Proposals proposals(make_strategy(plan.strategy, domain, plan.limits, plan.seed), first, {},
                      plan.limits, pool_size(pool_, toolchain, plan.lanes));
  std::vector<Point> batch = proposals.next_batch();
  batch.push_back(first);
  std::size_t played = 0, variants = 0;
  double seconds = 0;
  ++searches_;
  for (; !batch.empty() && played < kPlayed; batch = proposals.next_batch()) {
    std::vector<Entry> fresh;
    for (const Point point : batch) {
      proposals.tell(point, 1 + static_cast<double>(random_bits(searches_, point) % 100));
      Entry entry = entry_of(task, task.space.configuration(point));
      if (compiled_.insert(serialize(entry)).second) fresh.push_back(std::move(entry));
    }
    played += batch.size();
    variants += fresh.size();
    seconds += seconds_for(toolchain, std::move(fresh));
    if (first_batch_seconds_ == 0) first_batch_seconds_ = seconds;
  }
  const double scale = share * static_cast<double>(task.planned) / static_cast<double>(played);
  variants_ += scale * static_cast<double>(variants);
  seconds_ += scale * seconds;
}

double CompileForecast::seconds_for_finalists(const Task& task,
                                              const std::vector<Configuration>& finalists) {
  std::vector<Entry> entries;
  entries.reserve(finalists.size());
  for (const Configuration& finalist : finalists) entries.push_back(entry_of(task, finalist));
  return seconds_for(task.target.toolchains.shipping(), std::move(entries));
}

}  // namespace tunewright
