#include "tuner/track/metric.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "tuner/store/benchmark_run.h"
#include "tuner/support/errors.h"
#include "tuner/track/changes.h"

namespace tunewright::track {
namespace {

bool remove_suffix(std::string& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.resize(text.size() - suffix.size());
  return true;
}

// From the end, since a counter's own name may hold colons.
Metric parse_metric(const std::string& text, double threshold_percent) {
  Metric metric{text, false, threshold_percent};
  if (const std::size_t colon = text.rfind(':'); colon != std::string::npos) {
    const char* end = text.data() + text.size() - (text.ends_with('%') ? 1 : 0);
    double percent = 0;
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, percent);
    if (error == std::errc() && stop == end) {
      if (!std::isfinite(percent) || percent <= 0) {
        throw InputError(fmt::format("--metric {}: the threshold must be above 0", text));
      }
      metric = {text.substr(0, colon), false, percent};
    }
  }
  if (remove_suffix(metric.name, ":lower") || is_time(metric.name)) return metric;
  metric.higher_is_better = remove_suffix(metric.name, ":higher") ||
                            metric.name.ends_with("_per_second") ||
                            metric.name == "percent_of_copy";
  if (metric.higher_is_better) return metric;
  throw InputError(fmt::format(
      "--metric {}: is more of it better or worse? Write NAME:higher or NAME:lower, for the "
      "direction that is better, and then :PERCENT for a threshold of its own",
      text));
}

}  // namespace

double Metric::loss(double before, double after) const {
  return percent_change(before, after) * (higher_is_better ? -1 : 1);
}

std::vector<Metric> parse_metrics(const std::vector<std::string>& texts, double threshold_percent) {
  if (texts.empty()) return {{kRealTime, false, threshold_percent}};
  std::vector<Metric> metrics;
  for (const std::string& text : texts) {
    const Metric metric = parse_metric(text, threshold_percent);
    if (std::ranges::count(metrics, metric.name, &Metric::name) > 0) {
      throw InputError("--metric names '" + metric.name + "' twice");
    }
    metrics.push_back(metric);
  }
  return metrics;
}

}  // namespace tunewright::track
