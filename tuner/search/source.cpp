#include "tuner/search/source.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "tuner/judge/random_bits.h"

namespace tunewright::inline search {
namespace {

// Other tuners write 1 for true, and 16.0 for 16.
Value comparable(const Value& value) { return is_name(value) ? value : Value(to_double(value)); }

std::optional<std::size_t> column_of(const Timings& timings, const Parameter& parameter) {
  const auto found = std::ranges::find(timings.parameters, parameter.name);
  if (found == timings.parameters.end() || parameter.values.size() < 2) return std::nullopt;
  return found - timings.parameters.begin();
}

std::optional<std::size_t> nearest_level(const Value& wanted, const std::vector<Value>& values) {
  if (is_name(wanted) || std::ranges::any_of(values, is_name)) return std::nullopt;
  const auto gap = [&](const Value& v) { return std::abs(to_double(v) - to_double(wanted)); };
  return std::ranges::min_element(values, {}, gap) - values.begin();
}

}  // namespace

bool informs(const Timings& timings, const std::vector<Parameter>& parameters) {
  const auto is_shared = [&](const Parameter& p) { return column_of(timings, p).has_value(); };
  const auto has_time = [](const Timings::Row& row) { return row.time.has_value(); };
  return std::ranges::any_of(parameters, is_shared) && std::ranges::any_of(timings.rows, has_time);
}

Source::Source(const Timings& timings, const Domain& domain) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < domain.parameters().size(); ++i) {
    const std::optional<std::size_t> column = column_of(timings, domain.parameters()[i]);
    if (!column) continue;
    columns.push_back(*column);
    positions_.push_back(i);
    shared_.push_back(domain.parameters()[i]);
  }
  read_rows(timings, columns);

  constexpr std::size_t kFavourites = 256;
  for (std::size_t i = 0; i < std::min(kFavourites, rows_.size()) && !rows_[i].failed; ++i) {
    if (const auto point = nearest_point(rows_[i], domain)) favourites_.push_back(*point);
  }
}

// Of the rows that agree on the shared parameters, the fastest counts.
void Source::read_rows(const Timings& timings, const std::vector<std::size_t>& columns) {
  std::vector<std::optional<double>> times;
  times.reserve(timings.rows.size());
  for (const Timings::Row& row : timings.rows) times.push_back(row.time);
  const std::vector<float> scores = rank_scores(times);
  for (std::size_t i = 0; i < times.size(); ++i) rows_.push_back({{}, scores[i], !times[i]});

  for (std::size_t i = 0; i < shared_.size(); ++i) {
    std::vector<Value>& values = shared_[i].values;
    std::map<Value, std::size_t> levels;
    for (std::size_t level = 0; level < values.size(); ++level) {
      levels.try_emplace(comparable(values[level]), level);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const Value& value = timings.rows[row].configuration[columns[i]];
      const auto [level, is_new] = levels.try_emplace(comparable(value), values.size());
      if (is_new) values.push_back(value);
      rows_[row].levels.push_back(level->second);
    }
  }
  std::ranges::stable_sort(rows_, std::greater(), &Row::score);
  std::erase_if(rows_, [&](const Row& row) {
    return !measured_.try_emplace(key_of(row.levels), row.score).second;
  });
}

// Where the row leaves a parameter open, a few values are tried.
std::optional<Point> Source::nearest_point(const Row& row, const Domain& domain) const {
  constexpr std::uint64_t kTries = 8;
  const std::vector<Parameter>& parameters = domain.parameters();
  std::vector<std::optional<std::size_t>> settled(parameters.size());
  for (std::size_t i = 0; i < shared_.size(); ++i) {
    const std::vector<Value>& values = parameters[positions_[i]].values;
    const std::size_t level = row.levels[i];
    settled[positions_[i]] =
        level < values.size() ? level : nearest_level(shared_[i].values[level], values);
  }
  std::optional<Point> point;
  for (std::uint64_t attempt = 0; !point && attempt < kTries; ++attempt) {
    Levels levels;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const std::uint64_t any = random_bits(key_of(row.levels) + attempt, i);
      levels.push_back(settled[i].value_or(any % parameters[i].values.size()));
    }
    point = domain.find(levels);
  }
  return point;
}

// On the fastest rows, and as many that are spread over the rest.
void Source::fit_model() const {
  constexpr std::size_t kEach = 48;
  const Embedding& embedding = embedding_.emplace(shared_);
  const std::size_t stride = std::max<std::size_t>((rows_.size() - 1) / kEach, 1);
  std::vector<Site> sites;
  std::vector<float> scores;
  for (std::size_t i = 0; i < rows_.size(); i += i < kEach ? 1 : stride) {
    sites.push_back(embedding.site(rows_[i].levels));
    scores.push_back(rows_[i].score);
  }
  model_ = std::make_unique<Posterior>(
      fit_covariance(embedding.prior(), embedding.prior(), sites, scores), sites.size(), 0);
  for (const Site& site : sites) model_->observe(site);
  model_->set_scores(std::vector<std::optional<float>>(scores.begin(), scores.end()));
}

float Source::score(const Levels& levels) const {
  Levels shared;
  shared.reserve(positions_.size());
  for (const std::size_t position : positions_) shared.push_back(levels[position]);
  if (const auto found = measured_.find(key_of(shared)); found != measured_.end()) {
    return found->second;
  }
  if (!model_) fit_model();
  return model_->mean_at(embedding_->site(shared));
}

}  // namespace tunewright::inline search
