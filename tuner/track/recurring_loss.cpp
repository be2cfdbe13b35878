#include <algorithm>

#include "tuner/judge/statistics.h"
#include "tuner/track/losses.h"

namespace tunewright::track {
namespace {

constexpr std::size_t kLeastStreaks = 3;
// So many runs before the first bad one show the level that it left.
constexpr std::size_t kLevelRuns = 30;

std::optional<Loss> recurring_loss_within(const Levels& levels, Stretch window) {
  const KnownLevel known =
      levels.known({window.begin - std::min(window.begin, kLevelRuns), window.begin});
  ShiftQuestion question = levels.question(window, Levels::Direction::worse, known);
  // The good runs may have a new level, as after an acceptance.
  std::vector<double> sorted = question.runs;
  std::ranges::sort(sorted);
  const double good = std::max(sorted[sorted.size() / 4], 0.0);
  for (double& run : question.runs) run -= good;

  const double line = levels.threshold() + 3 * spread_of(question.noise);
  std::vector<double> bad;
  std::vector<std::size_t> streak_begins;
  std::size_t last_bad = 0;
  for (std::size_t i = 0; i < window.size(); ++i) {
    if (question.runs[i] < line) continue;
    if (bad.empty() || last_bad + 1 < i) streak_begins.push_back(i);
    bad.push_back(question.runs[i]);
    last_bad = i;
  }
  if (streak_begins.size() < kLeastStreaks) return std::nullopt;
  // It has ended when three streaks in a row have stayed away.
  const std::size_t period = (streak_begins.back() - streak_begins[0]) / (streak_begins.size() - 1);
  if (window.size() - last_bad > std::max(3 * period, kEstablishedRuns)) return std::nullopt;

  const std::size_t onset = window.begin + streak_begins[0];
  return Loss{levels.to_value(known.level + good),
              levels.to_value(known.level + good + median(bad)), onset, onset,
              log_odds_of_more_streaks(question, std::ranges::min(bad))};
}

}  // namespace

std::optional<Loss> find_recurring_loss(const LossQuestion& question) {
  const std::size_t runs = question.levels.size();
  const std::size_t earliest = std::max(question.first_unaccepted(), kEstablishedRuns);
  std::optional<Loss> likeliest;
  for (std::size_t length = kEstablishedRuns; length <= kMostRunsCompared && earliest < runs;
       length += length / 3) {
    const std::size_t begin = std::max(earliest, runs - std::min(runs, length));
    std::optional<Loss> loss = recurring_loss_within(question.levels, {begin, runs});
    // The good runs before the first bad one belong to the past.
    if (loss) loss = recurring_loss_within(question.levels, {loss->onset, runs});
    if (loss && loss->evidence >= (likeliest ? likeliest->evidence : question.needed_evidence))
      likeliest = loss;
    if (begin == earliest) break;
  }
  return likeliest;
}

}  // namespace tunewright::track
