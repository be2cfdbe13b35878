#include "tuner/tune/axis_evidence.h"

#include <algorithm>
#include <utility>

#include "tuner/evaluate/spans.h"

namespace tunewright::inline tune {

std::optional<double> AxisEvidence::interleaved_failure() const {
  for (const auto& [failed, finding] : findings_) {
    const auto is_pass_beyond = [&, at = failed](const auto& other) {
      return other.second == Finding::passed && other.first != 0 &&
             (at < tuned_ ? other.first < at : other.first > at);
    };
    if (finding == Finding::failed && std::ranges::any_of(findings_, is_pass_beyond)) return failed;
  }
  return std::nullopt;
}

Interval AxisEvidence::checked_interval() const {
  if (interleaved_failure()) return {tuned_, tuned_};
  auto low = findings_.find(tuned_), high = low;
  while (low != findings_.begin() && std::prev(low)->second == Finding::passed) --low;
  while (std::next(high) != findings_.end() && std::next(high)->second == Finding::passed) ++high;
  return {low->first, high->first};
}

bool AxisEvidence::has_failure_up_to(double value) const {
  return interleaved_failure() || std::ranges::any_of(findings_, [&](const auto& found) {
           return found.second == Finding::failed && std::min(value, tuned_) <= found.first &&
                  found.first <= std::max(value, tuned_);
         });
}

std::vector<AxisEvidence::Stretch> AxisEvidence::failed_stretches(const CachedAxis& axis) const {
  std::vector<Stretch> stretches;
  double low = -HUGE_VAL;
  bool is_open = false;
  for (const auto& [value, finding] : findings_) {
    if (finding == Finding::passed) {
      if (std::exchange(is_open, false))
        stretches.back().interval.high = next_value(axis, value, -HUGE_VAL);
      low = next_value(axis, value, HUGE_VAL);
    } else if (finding == Finding::failed) {
      if (!std::exchange(is_open, true)) stretches.push_back({{.low = low}, value});
      if (value < tuned_) stretches.back().failed_at = value;
    }
  }
  return stretches;
}

}  // namespace tunewright::inline tune
