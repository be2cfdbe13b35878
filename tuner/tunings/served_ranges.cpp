#include "tuner/tunings/served_ranges.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "tuner/evaluate/spans.h"

namespace tunewright::inline tuning {
namespace {

std::optional<std::size_t> most_varied_axis(const CachedKernel& kernel) {
  std::optional<std::size_t> chosen;
  std::size_t most = 0;
  for (std::size_t i = 0; i < kernel.definition.axes.size(); ++i) {
    const CachedAxis& axis = kernel.definition.axes[i];
    if (axis.match != "nearest" || axis.type != "integer") continue;
    std::set<Value> values;
    for (const CacheEntry& entry : kernel.entries) values.insert(entry.workload[i].second);
    if (values.size() > most) chosen = i;
    most = std::max(most, values.size());
  }
  return chosen;
}

bool run_the_same(const Answer& left, const Answer& right) {
  return left.parameters == right.parameters && left.entry.has_value() == right.entry.has_value();
}

// Asks at each of `sizes`, and finds each change between two of them by bisection. Sizes that are
// unsupported, such as the odd ones under `requires`, belong to the range before them.
std::vector<ServedRange> ranges_of(const std::set<std::int64_t>& sizes,
                                   const std::function<Answer(std::int64_t)>& ask) {
  std::vector<ServedRange> ranges;
  for (const std::int64_t size : sizes) {
    Answer answer = ask(size);
    if (answer.match == tunings::Match::unsupported) continue;
    if (ranges.empty()) ranges.push_back({size, size, answer});
    while (!run_the_same(ranges.back().answer, answer)) {
      std::int64_t& last = ranges.back().high;
      std::int64_t first_other = size;
      while (last + 1 < first_other) {
        // The roundest size in between is the likeliest to be supported.
        const auto differing = static_cast<std::uint64_t>(last ^ (first_other - 1));
        const std::int64_t middle =
            (first_other - 1) & -static_cast<std::int64_t>(std::bit_floor(differing));
        const Answer there = ask(middle);
        const bool is_same =
            there.match == tunings::Match::unsupported || run_the_same(ranges.back().answer, there);
        (is_same ? last : first_other) = middle;
      }
      ranges.push_back({first_other, first_other, ask(first_other)});
    }
    ranges.back().high = size;
  }
  return ranges;
}

}  // namespace

std::vector<ServedLine> served_lines(const TuningCache& cache, const CachedKernel& kernel) {
  const std::optional<std::size_t> axis = most_varied_axis(kernel);
  if (!axis) return {};
  const std::string& name = kernel.definition.axes[*axis].name;

  std::map<DeviceModel, std::map<NamedValues, std::set<std::int64_t>>> sizes;
  for (const CacheEntry& entry : kernel.entries) {
    NamedValues others = entry.workload;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(*axis));
    const std::int64_t tuned = to_integer(entry.workload[*axis].second);
    if (tuned < 1) continue;
    const double checked = interval_of(entry.span, name).high;
    const std::int64_t highest = checked < 0x1p62 ? static_cast<std::int64_t>(checked) : tuned;
    std::set<std::int64_t>& line = sizes[entry.device][others];
    line.insert({tuned, highest});
    for (std::int64_t size = 1; size < highest && size < INT64_MAX / 4; size *= 2)
      line.insert({size, std::min(size + size / 2, highest)});
  }

  std::vector<ServedLine> lines;
  for (const auto& [model, by_others] : sizes) {
    const KernelQueries queries(cache, kernel.definition.name,
                                *std::ranges::find(cache.devices, model, &CachedDevice::model));
    for (const auto& [others, line] : by_others) {
      NamedValues workload = others;
      Value& asked = workload.emplace_back(name, std::int64_t{0}).second;
      lines.push_back({model, others, name, ranges_of(line, [&](std::int64_t size) {
                         asked = size;
                         return queries.ask(workload);
                       })});
    }
  }
  return lines;
}

}  // namespace tunewright::inline tuning
