#include "tuner/tune/crossovers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tuner/evaluate/target.h"
#include "tuner/spec/round_sizes.h"
#include "tuner/spec/select.h"

namespace tunewright::inline tune {
namespace {

constexpr double kLeastSlowdown = 1.03, kNarrowestGap = 1.5;

bool is_as_good_at(const Decision& place, const CacheEntry& visitor) {
  const auto time_of = [&](const CacheEntry& entry) {
    const auto standing =
        std::ranges::find(place.standings, entry.parameters, &Standing::configuration);
    return standing != place.standings.end() ? standing->time_ms : std::nullopt;
  };
  const std::optional<double> own = time_of(*place.winner), other = time_of(visitor);
  return own && other && *other < kLeastSlowdown * *own;
}

// A winner that is as good at both sizes can serve all between them.
bool have_crossover(const Decision& low, const Decision& high) {
  return low.winner && high.winner && !is_as_good_at(low, *high.winner) &&
         !is_as_good_at(high, *low.winner);
}

std::set<NamedValues> midpoints_along(const std::string& axis, const Spec& spec,
                                      const std::vector<TuneResult>& results) {
  // By model and the values of the other axes, and then by size.
  std::map<std::pair<DeviceModel, NamedValues>, std::map<std::int64_t, const Decision*>> lines;
  for (const TuneResult& result : results) {
    if (result.kernel != spec.name) continue;
    NamedValues others = result.decision.workload;
    const std::int64_t size = to_integer(*find_value(others, axis));
    std::erase_if(others, [&](const auto& named) { return named.first == axis; });
    lines[{result.device, others}][size] = &result.decision;
  }
  std::set<NamedValues> midpoints;
  for (const auto& [place, line] : lines) {
    for (auto low = line.begin(), high = std::next(low); high != line.end(); low = high++) {
      const auto from = static_cast<double>(low->first), to = static_cast<double>(high->first);
      if (from <= 0 || to <= kNarrowestGap * from || !have_crossover(*low->second, *high->second))
        continue;
      const std::int64_t middle = round_size(std::sqrt(from * to), std::pow(to / from, 1.0 / 6));
      NamedValues workload = place.second;
      workload.emplace_back(axis, middle);
      if (low->first < middle && middle < high->first) midpoints.insert(workload);
    }
  }
  return midpoints;
}

// The user did not ask for this size, so a spec that cannot run it is no error.
bool can_tune(Spec spec, const std::vector<Workload>& workloads) try {
  use_workloads(spec, workloads);
  check_spec(spec, {}, {.warn = [](const std::string&) {}});
  return spec.unmet_requirement(workloads[0], {}) == nullptr;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

std::vector<Spec> at_crossovers(const std::vector<Spec>& specs,
                                const std::vector<TuneResult>& results) {
  std::vector<Spec> next;
  for (const Spec& spec : specs) {
    std::set<Workload> chosen;
    for (const Axis& axis : spec.axes) {
      if (!axis.is_range) continue;
      for (const NamedValues& midpoint : midpoints_along(axis.name, spec, results)) {
        const std::vector<Workload> workloads = workloads_with(spec, midpoint, spec.file);
        const auto is_done = [&](const TuneResult& result) {
          return result.kernel == spec.name &&
                 std::ranges::is_permutation(result.decision.workload, midpoint);
        };
        if (std::ranges::none_of(results, is_done) && can_tune(spec, workloads))
          chosen.insert(workloads.begin(), workloads.end());
      }
    }
    if (!chosen.empty()) use_workloads(next.emplace_back(spec), {chosen.begin(), chosen.end()});
  }
  return next;
}

}  // namespace tunewright::inline tune
