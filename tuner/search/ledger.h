#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "tuner/search/domain.h"

namespace tunewright::inline search {

// The points that a search has proposed or been told of, and what became of them.
class Ledger {
 public:
  using Scores = std::vector<std::optional<float>>;

  // Whether it is new.
  bool add(Point point);
  void finish(Point point, std::optional<double> time);

  bool contains(Point point) const { return outcomes_.contains(point); }
  bool is_finished(Point point) const { return outcomes_.at(point).finished; }
  bool has_failed(Point point) const { return is_finished(point) && !outcomes_.at(point).time; }
  std::size_t size() const { return order_.size(); }
  std::size_t finished() const { return finished_; }
  std::size_t failed() const { return failed_; }

  std::span<const Point> latest(std::size_t count) const;
  // Finished ones: all, or else half and half the fastest and the latest.
  std::vector<Point> most_telling(std::size_t count) const;

  // The rank scores of those that have a time, among themselves.
  Scores speeds(std::span<const Point> points) const;
  // 1 for those that worked, and -1 for those that failed.
  Scores successes(std::span<const Point> points) const;

 private:
  struct Outcome {
    bool finished = false;
    std::optional<double> time;
  };

  std::vector<Point> order_;
  std::unordered_map<Point, Outcome> outcomes_;
  std::size_t finished_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace tunewright::inline search
