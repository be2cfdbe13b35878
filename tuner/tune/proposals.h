#pragma once

#include <deque>
#include <unordered_set>
#include <vector>

#include "tuner/search/strategy.h"

namespace tunewright::inline tune {

// What a batch of proposals has to keep busy.
struct PoolSize {
  std::size_t compilers;
  // The variants that fill them all, with the toolchain's smallest and its largest batch.
  std::size_t least;
  std::size_t most;
  std::size_t lanes;
};

// The points of one sweep, within its budget and in batches. The default and stored trials come
// first: they count towards the budget, and the stored ones cost nothing.
class Proposals {
 public:
  Proposals(std::unique_ptr<Strategy> strategy, Point default_point,
            const std::vector<Point>& stored, const SearchLimits& limits, PoolSize pool);

  std::size_t batch_size() const;

  // How finely a batch is worth spreading over the compilers. Each file parses the headers anew,
  // but a learning strategy waits for results, and has too few proposals to fill large files.
  std::size_t fewest_per_file() const;

  // Empty at the end, and while the strategy has yet to be told of stored trials.
  std::vector<Point> next_batch() { return next_batch(batch_size()); }
  std::vector<Point> next_batch(std::size_t size);
  std::vector<Point> remaining_stored();

  bool awaits_stored() const { return !awaited_.empty(); }

  void tell(Point point, std::optional<double> seconds);

 private:
  std::size_t budget_left() const;
  std::vector<Point> take_stored(std::size_t count);

  std::unique_ptr<Strategy> strategy_;
  std::deque<Point> stored_;
  SearchLimits limits_;
  PoolSize pool_;
  std::unordered_set<Point> proposed_;
  std::unordered_set<Point> awaited_;  // stored ones
  std::size_t told_ = 0;
};

}  // namespace tunewright::inline tune
