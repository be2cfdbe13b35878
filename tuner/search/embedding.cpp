#include "tuner/search/embedding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace tunewright::inline search {
namespace {

// The distance between a parameter's extremes, before anything is measured and among three
// parameters. Among more, each counts for less.
constexpr float kByMagnitude = 0.6F, kByChoice = 0.3F, kByAlignment = 0.1F, kByIdentity = 0.05F;
constexpr float kUsualParameters = 3;

}  // namespace

Embedding::Embedding(const std::vector<Parameter>& parameters) {
  float varied = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::vector<Value>& values = parameters[i].values;
    if (values.size() < 2) continue;
    ++varied;
    const bool numeric = values.size() > 2 && std::ranges::none_of(values, is_name);
    Feature& identity = features_.emplace_back(Feature{i, std::vector<float>(values.size())});
    std::iota(identity.by_level.begin(), identity.by_level.end(), 0.0F);
    prior_.terms.push_back({false, numeric ? kByIdentity : kByChoice});
    if (numeric) add_numeric(i, values);
  }
  for (Covariance::Term& term : prior_.terms) term.weight *= kUsualParameters / varied;
}

void Embedding::add_numeric(std::size_t parameter, const std::vector<Value>& values) {
  const bool whole = std::ranges::all_of(
      values, [](const Value& value) { return std::holds_alternative<std::int64_t>(value); });
  const double least = to_double(std::ranges::min(values, {}, to_double));
  const double offset = whole && least == 0 ? 1 : 0;
  Feature magnitude{parameter}, uneven{parameter, {}, true}, twos{parameter};
  for (const Value& value : values) {
    const double number = to_double(value) + offset;
    magnitude.by_level.push_back(
        static_cast<float>(least + offset > 0 ? std::log(number) : number));
    if (!whole || least < 0) continue;
    const auto bits = static_cast<std::uint64_t>(std::get<std::int64_t>(value));
    uneven.by_level.push_back(std::popcount(bits) > 1 ? 1 : 0);
    twos.by_level.push_back(bits == 0 ? 0 : static_cast<float>(std::countr_zero(bits)));
  }
  add_scaled(std::move(magnitude), {true, kByMagnitude});
  // Among powers of two, these would only repeat the magnitude.
  if (std::ranges::count(uneven.by_level, 1.0F) == 0) return;
  add_scaled(std::move(uneven), {false, kByAlignment});
  add_scaled(std::move(twos), {false, kByAlignment});
}

void Embedding::add_scaled(Feature feature, Covariance::Term term) {
  const auto [low, high] = std::ranges::minmax(feature.by_level);
  if (!std::isnormal(high - low)) return;
  for (float& coordinate : feature.by_level) coordinate = (coordinate - low) / (high - low);
  features_.push_back(std::move(feature));
  prior_.terms.push_back(term);
}

Site Embedding::site(const Levels& levels) const {
  Site site;
  site.reserve(features_.size() + 1);
  for (const Feature& feature : features_) {
    site.push_back(feature.by_level[levels[feature.parameter]]);
  }
  return site;
}

int Embedding::uneven_values(const Levels& levels) const {
  return static_cast<int>(std::ranges::count_if(features_, [&](const Feature& feature) {
    return feature.marks_uneven && feature.by_level[levels[feature.parameter]] > 0;
  }));
}

}  // namespace tunewright::inline search
