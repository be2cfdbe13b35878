#include "tuner/search/ledger.h"

#include <algorithm>
#include <limits>

#include "tuner/search/timings.h"

namespace tunewright::inline search {

bool Ledger::add(Point point) {
  const bool is_new = outcomes_.try_emplace(point).second;
  if (is_new) order_.push_back(point);
  return is_new;
}

void Ledger::finish(Point point, std::optional<double> time) {
  outcomes_.at(point) = {true, time};
  ++finished_;
  failed_ += time ? 0 : 1;
}

std::span<const Point> Ledger::latest(std::size_t count) const {
  return std::span(order_).last(std::min(count, order_.size()));
}

std::vector<Point> Ledger::most_telling(std::size_t count) const {
  std::vector<Point> points = order_;
  std::erase_if(points, [&](Point point) { return !is_finished(point); });
  if (points.size() <= count) return points;
  const auto half = static_cast<std::ptrdiff_t>(count / 2);
  std::ranges::stable_sort(points.begin(), points.end() - half, {}, [&](Point point) {
    return outcomes_.at(point).time.value_or(std::numeric_limits<double>::max());
  });
  points.erase(points.begin() + half, points.end() - half);
  return points;
}

Ledger::Scores Ledger::speeds(std::span<const Point> points) const {
  std::vector<std::optional<double>> times;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::optional<double> time = outcomes_.at(points[i]).time;
    if (!time) continue;
    times.push_back(time);
    positions.push_back(i);
  }
  const std::vector<float> ranked = rank_scores(times);
  Scores scores(points.size());
  for (std::size_t i = 0; i < positions.size(); ++i) scores[positions[i]] = ranked[i];
  return scores;
}

Ledger::Scores Ledger::successes(std::span<const Point> points) const {
  Scores scores(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (is_finished(points[i])) scores[i] = has_failed(points[i]) ? -1.0F : 1.0F;
  }
  return scores;
}

}  // namespace tunewright::inline search
