#include "tuner/search/model_search.h"

#include <algorithm>
#include <limits>

namespace tunewright {
namespace {

constexpr std::size_t kOpening = 6;
// The model's cost grows with the cube of its points, so a long search keeps only so many.
constexpr std::size_t kMostModelled = 256;

}  // namespace

ModelSearch::ModelSearch(const Domain& domain, std::uint64_t seed, std::span<const Timings> sources,
                         std::unique_ptr<Strategy> last_resort)
    : domain_(domain),
      seed_(seed),
      last_resort_(std::move(last_resort)),
      features_(domain.parameters()),
      prior_(features_.prior()) {
  for (const Timings& timings : sources) {
    if (informs(timings, domain.parameters())) sources_.emplace_back(timings, domain);
  }
  prior_.sources = sources_.size();
  fitted_ = prior_;
}

std::optional<Point> ModelSearch::ask() {
  std::optional<Point> point;
  const std::size_t opening = sources_.empty() ? kOpening : sources_.size();
  if (any_worked_ && history_.size() >= opening) {
    point = most_promising();
  } else if (times_.size() < kOpening) {
    point = next_favourite();
  }
  if (!point) point = far_from_the_taken();
  while (!point || taken_.contains(*point)) {
    point = last_resort_->ask();
    if (!point) return std::nullopt;
  }
  taken_.insert(*point);
  history_.push_back(*point);
  if (shortlist_ && shortlist_->has_room()) shortlist_->observe(*point);
  return point;
}

void ModelSearch::tell(Point point, std::optional<double> time) {
  if (taken_.insert(point).second) {
    history_.push_back(point);
    shortlist_.reset();
  }
  times_[point] = time;
  any_worked_ |= time.has_value();
}

Site ModelSearch::locate(Point point) const {
  const Levels levels = domain_.levels(point);
  Site site = features_.site(levels);
  for (const Source& source : sources_) site.push_back(source.score(levels));
  return site;
}

std::vector<Point> ModelSearch::draw(std::size_t count) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<Point> point = domain_.sample(seed_, draws_++);
    if (!point) break;
    if (!taken_.contains(*point)) points.push_back(*point);
  }
  return points;
}

// The sources take turns. Where one is another size of this run, its favourites are compiled.
// A source may be wrong, so a large first batch gives them only part of its places.
std::optional<Point> ModelSearch::next_favourite() const {
  if (sources_.empty() || history_.size() >= std::max(kOpening, sources_.size())) return {};
  for (const Point point : sources_[history_.size() % sources_.size()].favourites()) {
    if (!taken_.contains(point)) return point;
  }
  return std::nullopt;
}

// Powers of two are few among evenly spaced values, and often the best, so they get a head start.
std::optional<Point> ModelSearch::far_from_the_taken() {
  constexpr std::size_t kDraws = 16;
  constexpr float kCostOfUneven = 0.1F;
  std::vector<Site> others;
  for (const Point point : std::span(history_).last(std::min(kMostModelled, history_.size()))) {
    others.push_back(features_.site(domain_.levels(point)));
  }
  std::optional<Point> best;
  float least_cost = std::numeric_limits<float>::max();
  for (const Point point : draw(kDraws)) {
    const Levels levels = domain_.levels(point);
    const Site site = features_.site(levels);
    float nearness = 0;
    for (const Site& other : others) nearness = std::max(nearness, prior_.correlation(site, other));
    const float cost =
        nearness + kCostOfUneven * static_cast<float>(features_.uneven_values(levels));
    if (cost >= least_cost) continue;
    best = point;
    least_cost = cost;
  }
  return best;
}

std::vector<std::optional<float>> ModelSearch::scores_of(std::span<const Point> points) const {
  std::vector<std::optional<double>> times;
  for (const Point point : points) {
    if (times_.contains(point)) times.push_back(times_.at(point));
  }
  const std::vector<float> known = rank_scores(times);
  std::vector<std::optional<float>> scores(points.size());
  for (std::size_t i = 0, next = 0; i < points.size(); ++i) {
    if (times_.contains(points[i])) scores[i] = known[next++];
  }
  return scores;
}

// Of the points with times: all, or else the fastest and the latest.
std::vector<Point> ModelSearch::worth_modelling() const {
  std::vector<Point> told;
  std::ranges::copy_if(history_, std::back_inserter(told),
                       [&](Point point) { return times_.contains(point); });
  if (told.size() <= kMostModelled) return told;
  const auto earlier = std::span(told).first(told.size() - kMostModelled / 2);
  std::ranges::stable_sort(earlier, {}, [&](Point point) {
    return times_.at(point).value_or(std::numeric_limits<double>::max());
  });
  told.erase(told.begin() + kMostModelled / 2, told.end() - kMostModelled / 2);
  return told;
}

void ModelSearch::refit() {
  constexpr std::size_t kFewestToFit = 4, kRoom = 64, kKept = 256, kDrawn = 1024;
  std::vector<Point> observed = worth_modelling();
  if (observed.size() >= kFewestToFit) {
    std::vector<Site> sites;
    std::vector<std::optional<double>> times;
    for (const Point point : observed) {
      sites.push_back(locate(point));
      times.push_back(times_.at(point));
    }
    fitted_ = fit_covariance(prior_, fitted_, sites, rank_scores(times));
  }
  for (const Point point : std::span(history_).last(std::min(kMostModelled, history_.size()))) {
    if (!times_.contains(point)) observed.push_back(point);
  }
  const std::vector<Point> kept = shortlist_ ? shortlist_->runners_up(kKept) : std::vector<Point>();
  shortlist_.emplace(
      domain_, [this](Point point) { return locate(point); }, taken_, fitted_, observed, kRoom);
  shortlist_->add(kept);
  shortlist_->add(draw(kDrawn));
  for (const Source& source : sources_) {
    const std::span favourites = source.favourites();
    shortlist_->add(favourites.first(std::min(favourites.size(), kDrawn / sources_.size())));
  }
  // Once there is a fifth more to learn from.
  refit_at_ = times_.size() + std::max<std::size_t>(times_.size() / 5, 2);
}

std::optional<Point> ModelSearch::most_promising() {
  constexpr int kLeaders = 3;
  if (!shortlist_ || !shortlist_->has_room() || times_.size() >= refit_at_) refit();
  const std::vector<std::optional<float>> scores = scores_of(shortlist_->observed());
  std::vector<std::optional<float>> rest = scores;
  for (int i = 0; i < kLeaders; ++i) {
    const auto leader = std::ranges::max_element(rest);
    if (*leader) shortlist_->add_neighbours(shortlist_->observed()[leader - rest.begin()]);
    leader->reset();
  }
  return shortlist_->choose(scores);
}

}  // namespace tunewright
