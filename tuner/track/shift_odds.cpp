#include "tuner/track/shift_odds.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuner/track/changes.h"
#include "tuner/track/noise.h"
#include "tuner/track/ranks.h"
#include "tuner/track/step.h"

namespace tunewright::track {
namespace {

// The least chance that a run is high only because the one before it was, as on a busy machine.
constexpr double kLeastLingering = 0.06;
// A line is lowered by this many standard errors of the level that it is measured from.
constexpr double kLevelErrors = 1.5;

double count_of(const std::vector<double>& values) { return static_cast<double>(values.size()); }

// How the noise of a series reaches a line.
class NoiseTail {
 public:
  explicit NoiseTail(const ShiftQuestion& question)
      : question_(question),
        // A few runs that happen to agree do not prove a calm series.
        spread_(std::max(spread_of(question.noise), 0.1 / count_of(question.noise))),
        redundancy_(redundancy(question.noise, 0)),
        level_error_(question.known.empty()
                         ? spread_ / std::sqrt(kLastingRuns)
                         : std::max(spread_, spread_of(question.known)) *
                               std::sqrt(redundancy_ / count_of(question.known))) {}

  // How many of its runs reach the line. Noise may go further than it has been seen to, so a run
  // counts a little for lines above it, and a part of a run stands for a level not yet seen.
  double runs_reaching(double line) const {
    line = lowered(line);
    const double runs = count_of(question_.noise);
    double count = 2 / runs / (1 + std::pow(std::max(line, 0.0) / (3 * spread_), 2));
    for (const double run : question_.noise) {
      if (run >= line) {
        ++count;
      } else if (run > 0) {
        count += std::pow(run / line, 8);
      }
    }
    // A level between two modes may be far off, and then its own runs reach the line more often.
    const auto own = static_cast<double>(
        std::ranges::count_if(question_.known, [&](double run) { return run >= line; }));
    if (own > 1) count = std::max(count, (own - 1) * runs / count_of(question_.known));
    return std::min(count, runs - 0.5);
  }

  // How often a run that reaches the line is followed by another.
  double lingering(double line) const {
    line = lowered(line);
    const std::vector<double>& noise = question_.noise;
    double once = 2, twice = 0;
    for (std::size_t i = 1; i < noise.size(); ++i) {
      once += noise[i - 1] >= line ? 1 : 0;
      twice += noise[i - 1] >= line && noise[i] >= line ? 1 : 0;
    }
    return twice / once;
  }

  // The z-score of a shift that so many runs show.
  double z_score(double shift, double runs) const {
    return shift / std::sqrt(spread_ * spread_ * redundancy_ / runs + level_error_ * level_error_);
  }

 private:
  double lowered(double line) const {
    return line - kLevelErrors * level_error_ - question_.margin;
  }

  const ShiftQuestion& question_;
  double spread_, redundancy_, level_error_;
};

// Predicts whether the next run is high from the share of high runs so far.
struct HighShare {
  double high = 0, all = 0;

  double chance() const { return high / all; }
  void add(bool is_high) {
    high += is_high ? 1 : 0;
    ++all;
  }
};

double log_odds_at_line(const ShiftQuestion& question, const NoiseTail& tail, double line) {
  HighShare stayed{tail.runs_reaching(line), count_of(question.noise)}, moved{4, 4.5};
  const double lingering = tail.lingering(line);
  double evidence = std::log(kStepsPerRun), best = -HUGE_VAL;
  std::size_t high_runs = 0;
  bool was_high = false;
  for (const double run : question.runs) {
    const bool is_high = run >= line;
    const double by_noise =
        was_high ? std::max(std::lerp(stayed.chance(), 1.0, kLeastLingering), lingering)
                 : stayed.chance();
    // A low run never speaks for a shift, even where the noise is expected to be high.
    evidence +=
        std::log(is_high ? moved.chance() / by_noise
                         : (1 - moved.chance()) / (1 - std::min(by_noise, moved.chance() / 2)));
    stayed.add(is_high);
    moved.add(is_high);
    high_runs += is_high ? 1 : 0;
    was_high = is_high;
    best = std::max(best, question.opens_series
                              ? evidence
                              : std::min(evidence, log_odds_against_burst(high_runs)));
  }
  return best;
}

}  // namespace

double log_odds_of_shift(const ShiftQuestion& question) {
  const NoiseTail tail(question);
  std::vector<double> sorted = question.runs;
  std::ranges::sort(sorted);
  double best = -HUGE_VAL;
  for (std::size_t below = 0; 2 * below < sorted.size(); below += 1 + below / 2) {
    best = std::max(best, log_odds_at_line(question, tail, sorted[below]));
  }
  // A shift that is small beside the width of the noise must last longer, however its runs lie.
  // Normal noise would give z^2 / 2.
  const double z = tail.z_score(level_of(sorted), count_of(sorted));
  return std::min(best, std::log(kStepsPerRun) + z * z / 3);
}

double log_odds_of_more_streaks(const ShiftQuestion& question, double line) {
  HighShare stayed{NoiseTail(question).runs_reaching(line), count_of(question.noise)}, grown{1, 4};
  double evidence = std::log(kStepsPerRun);
  bool was_high = false;
  for (const double run : question.runs) {
    const bool is_high = run >= line;
    if (std::exchange(was_high, is_high)) continue;  // a streak counts once
    evidence +=
        std::log(is_high ? grown.chance() / stayed.chance()
                         : (1 - grown.chance()) / (1 - std::min(stayed.chance(), grown.chance())));
    stayed.add(is_high);
    grown.add(is_high);
  }
  return evidence;
}

// In real histories a burst of three runs comes once in some thousand runs, and each further run
// makes it about five times rarer.
double log_odds_against_burst(std::size_t runs) {
  if (runs >= kLastingRuns) return INFINITY;
  return std::log(30) + std::log(5) * (static_cast<double>(runs) - 3);
}

double spread_of(std::span<const double> noise) {
  constexpr double kLeastSpread = 1e-3;
  std::vector<double> sorted(noise.begin(), noise.end());
  std::ranges::sort(sorted);
  // In normal noise, the outer eighths begin 2.3 standard deviations apart.
  const std::size_t eighth = sorted.size() / 8;
  return std::max((sorted[sorted.size() - 1 - eighth] - sorted[eighth]) / 2.3, kLeastSpread);
}

}  // namespace tunewright::track
