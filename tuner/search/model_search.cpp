#include "tuner/search/model_search.h"

#include <algorithm>
#include <limits>

namespace tunewright::inline search {
namespace {

constexpr std::size_t kOpening = 6;
// The model's cost grows with the cube of its points, so a long search keeps only so many.
constexpr std::size_t kMostModelled = 256;

}  // namespace

ModelSearch::ModelSearch(const Domain& domain, std::uint64_t seed, std::span<const Timings> sources,
                         std::span<const Point> compiled)
    : domain_(domain),
      seed_(seed),
      last_resort_(make_strategy(StrategyKind::random, domain, {}, seed)),
      embedding_(domain.parameters()),
      prior_(embedding_.prior()),
      shared_(compiled.begin(), compiled.end()) {
  for (const Point point : shared_) variants_.insert(variant_of(point));
  for (const Timings& timings : sources) {
    if (informs(timings, domain.parameters())) sources_.emplace_back(timings, domain);
  }
  prior_.sources = sources_.size();
  models_.speed = prior_;
}

std::optional<Point> ModelSearch::ask() {
  std::optional<Point> point;
  const std::size_t opening = sources_.empty() ? kOpening : sources_.size();
  if (ledger_.finished() > ledger_.failed() && ledger_.size() >= opening) {
    if (!shortlist_ || !shortlist_->has_room() || ledger_.finished() >= refit_at_) refit();
    // A new variant is still chosen once no compiled one promises anything.
    constexpr float kShunned = 1e-20F;
    point = shortlist_->choose([&](Point candidate) {
      return may_compile() || variants_.contains(variant_of(candidate)) ? 1 : kShunned;
    });
  } else {
    point = next_favourite();
  }
  if (!point) point = far_from_the_taken();
  while (!point || ledger_.contains(*point)) {
    point = last_resort_->ask();
    if (!point) return std::nullopt;
  }
  ledger_.add(*point);
  note_variant(*point);
  if (shortlist_ && shortlist_->has_room()) shortlist_->observe(*point);
  return point;
}

void ModelSearch::tell(Point point, std::optional<double> time) {
  const bool unforeseen = ledger_.add(point) || (!time && !models_.success);
  if (unforeseen) refit_at_ = 0;
  ledger_.finish(point, time);
  note_variant(point);
}

std::uint64_t ModelSearch::variant_of(Point point) const {
  Levels levels = domain_.levels(point);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (!domain_.parameters()[i].compiled_in) levels[i] = 0;
  }
  return key_of(levels);
}

// Compiling costs far more than a trial, and the best variants of nearby sizes are mostly good.
bool ModelSearch::may_compile() const {
  constexpr double kShareOfNewVariants = 0.28;
  return shared_.empty() || static_cast<double>(own_variants_ + 1) <=
                                kShareOfNewVariants * static_cast<double>(ledger_.size() + 1);
}

void ModelSearch::note_variant(Point point) {
  if (!shared_.empty() && variants_.insert(variant_of(point)).second) ++own_variants_;
}

Site ModelSearch::locate(Point point) const {
  const Levels levels = domain_.levels(point);
  Site site = embedding_.site(levels);
  for (const Source& source : sources_) site.push_back(source.score(levels));
  return site;
}

std::vector<Point> ModelSearch::draw(std::size_t count) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<Point> point = domain_.sample(seed_, draws_++);
    if (!point) break;
    if (!ledger_.contains(*point)) points.push_back(*point);
  }
  return points;
}

// The sources take turns. Where one is another size of this run, its favourites are compiled.
// A source may be wrong, so a large first batch gives them only part of its places.
std::optional<Point> ModelSearch::next_favourite() const {
  if (sources_.empty() || ledger_.size() >= std::max(kOpening, sources_.size())) return {};
  for (const Point point : sources_[ledger_.size() % sources_.size()].favourites()) {
    if (!ledger_.contains(point)) return point;
  }
  return std::nullopt;
}

// Powers of two are few among evenly spaced values, and often the best, so they get a head start.
std::optional<Point> ModelSearch::far_from_the_taken() {
  constexpr std::size_t kDraws = 48;
  constexpr float kCostOfUneven = 0.1F;
  std::vector<Site> others;
  for (const Point point : ledger_.latest(kMostModelled)) {
    others.push_back(embedding_.site(domain_.levels(point)));
  }
  std::optional<Point> best;
  float least_cost = std::numeric_limits<float>::max();
  std::vector<Point> choices;
  for (std::size_t i = 0; !may_compile() && i < shared_.size() && choices.size() < kDraws; ++i) {
    if (!ledger_.contains(shared_[i])) choices.push_back(shared_[i]);
  }
  if (choices.empty()) choices = draw(kDraws);
  for (const Point point : choices) {
    const Levels levels = domain_.levels(point);
    const Site site = embedding_.site(levels);
    float nearness = 0;
    for (const Site& other : others) nearness = std::max(nearness, prior_.correlation(site, other));
    const float cost =
        nearness + kCostOfUneven * static_cast<float>(embedding_.uneven_values(levels));
    if (cost >= least_cost) continue;
    best = point;
    least_cost = cost;
  }
  return best;
}

Covariance ModelSearch::fit(const Covariance& start, std::span<const Point> points,
                            const Ledger::Scores& scores) const {
  constexpr std::size_t kFewestToFit = 4;
  std::vector<Site> sites;
  std::vector<float> known;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!scores[i]) continue;
    sites.push_back(locate(points[i]));
    known.push_back(*scores[i]);
  }
  return sites.size() < kFewestToFit ? start : fit_covariance(prior_, start, sites, known);
}

void ModelSearch::refit() {
  constexpr std::size_t kKept = 256, kDrawn = 1024;
  std::vector<Point> observed = ledger_.most_telling(kMostModelled);
  models_.speed = fit(models_.speed, observed, ledger_.speeds(observed));
  if (ledger_.failed() > 0) {
    models_.success = fit(models_.success.value_or(prior_), observed, ledger_.successes(observed));
  }
  for (const Point point : ledger_.latest(kMostModelled)) {
    if (!ledger_.is_finished(point)) observed.push_back(point);
  }
  const std::vector<Point> kept = shortlist_ ? shortlist_->runners_up(kKept) : std::vector<Point>();
  shortlist_.emplace(
      domain_, [this](Point point) { return locate(point); }, ledger_, models_, observed);
  shortlist_->add(kept);
  shortlist_->add(std::span(shared_).last(std::min(shared_.size(), kDrawn)));
  shortlist_->add(draw(kDrawn));
  for (const Source& source : sources_) {
    const std::span favourites = source.favourites();
    shortlist_->add(favourites.first(std::min(favourites.size(), kDrawn / sources_.size())));
  }
  // Once there is a fifth more to learn from.
  refit_at_ = ledger_.finished() + std::max<std::size_t>(ledger_.finished() / 5, 2);
}

}  // namespace tunewright::inline search
