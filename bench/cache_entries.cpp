#include "bench/cache_entries.h"

#include <benchmark/benchmark.h>
#include <tunewright/cache.h>

#include <cmath>
#include <map>

#include "bench/allocations.h"
#include "tuner/cache/tuning_cache.h"
#include "tuner/judge/random_bits.h"
#include "tuner/support/clock.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"
#include "tuner/tunings/cache_records.h"
#include "tuner/tunings/loss_trees.h"

namespace tunewright::bench {
namespace {

constexpr std::array kTypeNames{"f16", "bf16", "f32", "f64"};
constexpr std::size_t kLookUpsInSample = 4096;

std::int64_t tuned_size(std::size_t i, std::size_t sizes) {
  return static_cast<std::int64_t>(
      static_cast<double>(i) +
      std::exp2(12 + 18.0 * static_cast<double>(i) / static_cast<double>(sizes)));
}

// One kernel with a requirement, a constraint, a launch and a derived value that all read the size.
// No two entries share a fingerprint or a code hash, which makes the file as large as it can be.
TuningCache synthetic_cache(std::size_t entries) {
  const DeviceModel model{"cuda", "Synthetic", "sm_90", 132, std::int64_t{80} << 30};
  CachedKernel kernel{{.name = "scale",
                       .backend = "cuda",
                       .parameters = {"block", "items"},
                       .axes = {{"T", "exact", "name", true}, {"n", "nearest", "integer", false}},
                       .defaults = {{"block", "256"}, {"items", "1"}},
                       .derived = {{"scratch_bytes", "n * sizeof(T)"}},
                       .launch = {{"block.x", "block"},
                                  {"grid.x", "ceil_div(n, block * items)"},
                                  {"shared_bytes", "0"}},
                       .requirements = {"n > 0"},
                       .constraints = {"block * items <= n"}}};
  for (std::size_t i = 0; i < entries; ++i) {
    const std::int64_t size = tuned_size(i / 4, entries / 4);
    CacheEntry& entry = kernel.entries.emplace_back();
    entry.device = model;
    entry.workload = {{"T", kTypeNames[i % 4]}, {"n", size}};
    entry.parameters = {{"block", std::int64_t{32} << i % 5}, {"items", std::int64_t{1} << i % 3}};
    entry.best_ms = 1;
    entry.span.intervals["n"] = {0, 4 * static_cast<double>(size)};
    entry.fingerprint = digest("sources " + std::to_string(i));
    entry.code_hash = digest("code " + std::to_string(i));
    entry.build_hash = digest("build " + std::to_string(i));
  }
  return {{{model}}, {kernel}};
}

// Learned from times in which a larger size's winner loses more than a smaller one's, so that the
// rule often overrules the nearest entry.
TuningCache with_rules(TuningCache cache) {
  sort_cache(cache);
  for (const auto& [group, entries] : group_by_exact_axes(cache.kernels[0])) {
    SizeRule rule{group.kernel, group.device};
    std::vector<MeasuredSize> measured;
    for (const CacheEntry* entry : entries) {
      rule.members.push_back({entry->workload, entry->parameters});
      MeasuredSize size{{std::log(to_double(entry->workload[1].second))}};
      for (std::size_t other = 0; other < entries.size(); ++other) {
        const double steps = static_cast<double>(other) - static_cast<double>(measured.size());
        size.losses.push_back(steps * (steps > 0 ? 0.2 : -0.03));
      }
      measured.push_back(std::move(size));
    }
    rule.nodes = learn_tree(measured);
    cache.rules.push_back(std::move(rule));
  }
  return cache;
}

void check_status(tw_status status) {
  if (status != TW_OK) throw std::runtime_error(tw_last_error());
}

class StoredCache {
 public:
  using Kernel = std::unique_ptr<tw_kernel, void (*)(tw_kernel*)>;
  using Cache = std::unique_ptr<tw_cache, void (*)(tw_cache*)>;

  explicit StoredCache(const TuningCache& cache) { replace_file(file(), encode_cache(cache)); }

  fs::path file() const { return folder_.path() / "tunings.twc"; }

  Cache open() const {
    tw_cache* cache = nullptr;
    check_status(tw_cache_open(file().c_str(), &cache));
    return {cache, tw_cache_close};
  }

  Kernel open_kernel() const {
    const tw_device device{TW_HEADER(tw_device, DEVICE), 132, std::int64_t{80} << 30, "Synthetic",
                           "sm_90"};
    tw_kernel* kernel = nullptr;
    check_status(tw_kernel_open(open().get(), "scale", &device, nullptr, &kernel));
    return {kernel, tw_kernel_close};
  }

 private:
  TemporaryFolder folder_;
};

// Types and sizes in no order, as a processor finds hardest.
std::vector<std::array<tw_value, 2>> asked_workloads() {
  std::vector<std::array<tw_value, 2>> workloads;
  workloads.reserve(kLookUpsInSample);
  for (std::size_t i = 0; i < kLookUpsInSample; ++i) {
    workloads.push_back({tw_name(kTypeNames[random_bits(1, i) % 4]),
                         tw_integer(tuned_size(random_bits(2, i) % 99'991, 99'991))});
  }
  return workloads;
}

// Sets up what it needs, and gives one sample's work.
using CacheWork = std::function<std::function<void()>(std::size_t entries)>;

std::function<void()> look_up_in(const TuningCache& cache) {
  return [kernel = std::shared_ptr<tw_kernel>(StoredCache(cache).open_kernel()),
          workloads = asked_workloads()] {
    const std::size_t allocations = allocations_so_far();
    for (const auto& workload : workloads) {
      std::array<tw_value, 3> outputs;
      tw_choice choice = TW_CHOICE_INIT;
      check_status(tw_lookup(kernel.get(), workload.data(), 2, outputs.data(), 3, &choice));
      if (choice.match > TW_MATCH_NEAREST || choice.grid[0] == 0)
        throw std::runtime_error("a look-up found no entry");
    }
    if (allocations_so_far() != allocations) throw std::runtime_error("a look-up allocated memory");
  };
}

std::function<void()> look_up_in_library(std::size_t entries) {
  return look_up_in(synthetic_cache(entries));
}

std::function<void()> look_up_by_rule(std::size_t entries) {
  return look_up_in(with_rules(synthetic_cache(entries)));
}

// A pasted table, which takes the next size up, and checks and computes nothing.
std::function<void()> look_up_in_map(std::size_t entries) {
  std::map<std::pair<std::string_view, std::int64_t>, std::size_t> table;
  for (std::size_t i = 0; i < entries; ++i)
    table[{kTypeNames[i % 4], tuned_size(i / 4, entries / 4)}] = i;
  return [table, workloads = asked_workloads()] {
    for (const auto& [type, n] : workloads)
      benchmark::DoNotOptimize(table.lower_bound({type.as.name, n.as.integer}));
  };
}

template <class Use>
CacheWork with_file(Use use) {
  return [use](std::size_t entries) {
    return [use, cache = std::make_shared<StoredCache>(synthetic_cache(entries))] {
      std::invoke(use, *cache);
    };
  };
}

void register_work(const std::string& name, std::size_t entries, std::size_t repeats,
                   const CacheWork& work, const SamplingPlan& plan, bool& any_failed) {
  const auto run = [=, &any_failed](benchmark::State& state) {
    try {
      const auto take_sample = [sample = work(entries)] {
        const double start = now_seconds();
        sample();
        return Sample{.seconds = now_seconds() - start};
      };
      take_sample();
      const double seconds = measure(take_sample, plan.timed, now_seconds).seconds;
      while (state.KeepRunning()) state.SetIterationTime(seconds / static_cast<double>(repeats));
    } catch (const std::exception& error) {
      any_failed = true;
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Unit(repeats > 1 ? benchmark::kNanosecond : benchmark::kMicrosecond);
}

}  // namespace

void register_cache_entries(const SamplingPlan& plan, bool& any_failed) {
  constexpr std::size_t kLarge = 10'000;
  for (const std::size_t entries : {std::size_t{40}, kLarge}) {
    const std::string name = "cache/look_up/entries:" + std::to_string(entries);
    register_work(name + "/library", entries, kLookUpsInSample, look_up_in_library, plan,
                  any_failed);
    register_work(name + "/std_map", entries, kLookUpsInSample, look_up_in_map, plan, any_failed);
  }
  register_work("cache/look_up/entries:40/with_rule", 40, kLookUpsInSample, look_up_by_rule, plan,
                any_failed);
  const std::string name = "cache/open/entries:" + std::to_string(kLarge);
  register_work(name + "/library", kLarge, 1, with_file(&StoredCache::open), plan, any_failed);
  register_work(name + "/with_kernel", kLarge, 1, with_file(&StoredCache::open_kernel), plan,
                any_failed);
  register_work(name + "/read_file", kLarge, 1,
                with_file([](const StoredCache& cache) { read_file(cache.file()); }), plan,
                any_failed);
}

}  // namespace tunewright::bench
