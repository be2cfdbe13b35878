#include "tuner/tune/compile_forecast.h"

#include <algorithm>

#include "tuner/device/entry_point.h"
#include "tuner/judge/random_bits.h"
#include "tuner/support/codec.h"

namespace tunewright::inline tune {
namespace {

EntryPoint entry_of(const Task& task, const Configuration& configuration) {
  return variant_entry(task.target.spec, task.target.bind(configuration, task.group.workloads[0]));
}

}  // namespace

// Past the cache, which would answer at once.
CompileForecast::Cost CompileForecast::measure(const Toolchain& toolchain,
                                               std::span<const EntryPoint> alike) const {
  constexpr std::size_t kMeasured = 8;
  CompileCache cache(pool_.settings());
  const auto time_of = [&](std::size_t count) {
    const double started = now_seconds();
    peer_.compile(device_group_.target, toolchain, alike.first(count), cache, {});
    return now_seconds() - started;
  };
  const std::size_t count =
      std::min({alike.size(), kMeasured, toolchain.description().largest_batch});
  const double alone = time_of(1);
  if (count == 1) return {alone, 0, alike.size() == 1};
  const double further =
      std::clamp((time_of(count) - alone) / static_cast<double>(count - 1), 0.0, alone);
  return {alone - further, further};
}

double CompileForecast::seconds_for(const Toolchain& toolchain, std::vector<EntryPoint> entries,
                                    std::size_t fewest_per_file) {
  const std::size_t count = entries.size();
  std::size_t files = 0;
  for (auto rest = entries.begin(); rest != entries.end();) {
    const auto end = std::partition(rest + 1, entries.end(), [&](const EntryPoint& entry) {
      return toolchain.can_share_file(*rest, entry);
    });
    const auto known = costs_.find(&toolchain);
    if (known == costs_.end() || (known->second.is_of_one && end - rest > 1))
      costs_[&toolchain] = measure(toolchain, {rest, end});
    files += pool_.batches_for(toolchain, end - rest, fewest_per_file);
    rest = end;
  }
  if (files == 0) return 0;
  const Cost& cost = costs_.at(&toolchain);
  const std::size_t rounds = (files + pool_.jobs() - 1) / pool_.jobs();
  return static_cast<double>(rounds) *
         (cost.file_seconds +
          cost.variant_seconds * static_cast<double>(count) / static_cast<double>(files));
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
  std::size_t played = 0;
  // What is not played is taken to be like the last batch, since the first has the shared variants.
  double last_variants = 0, last_seconds = 0, last_size = 1;
  ++searches_;
  for (int batches = 0; !batch.empty() && (played < kPlayed || batches < 2); ++batches) {
    std::vector<EntryPoint> fresh;
    for (const Point point : batch) {
      proposals.tell(point, 1 + static_cast<double>(random_bits(searches_, point) % 100));
      EntryPoint entry = entry_of(task, task.space.configuration(point));
      if (compiled_.insert(serialize(entry)).second) fresh.push_back(std::move(entry));
    }
    played += batch.size();
    last_size = static_cast<double>(batch.size());
    last_variants = share * static_cast<double>(fresh.size());
    last_seconds = share * seconds_for(toolchain, std::move(fresh), proposals.fewest_per_file());
    variants_ += last_variants;
    seconds_ += last_seconds;
    if (first_batch_seconds_ == 0) first_batch_seconds_ = last_seconds;
    batch = proposals.next_batch();
  }
  const double more =
      static_cast<double>(task.planned - std::min(played, task.planned)) / last_size;
  variants_ += more * last_variants;
  seconds_ += more * last_seconds;
}

double CompileForecast::seconds_for_finalists(const Task& task,
                                              const std::vector<Configuration>& finalists) {
  std::vector<EntryPoint> entries;
  entries.reserve(finalists.size());
  for (const Configuration& finalist : finalists) entries.push_back(entry_of(task, finalist));
  const Toolchain& shipping = task.target.toolchains.shipping();
  return seconds_for(shipping, std::move(entries), shipping.description().smallest_batch);
}

}  // namespace tunewright::inline tune
