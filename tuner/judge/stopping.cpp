#include "tuner/judge/stopping.h"

#include <algorithm>
#include <array>

#include "tuner/judge/statistics.h"

namespace tunewright::inline judge {

namespace {

// Noise only ever adds time, so the fastest sample speaks for a configuration. The further that is
// from the best, the fewer samples it takes to rule out that all of them were disturbed.
bool is_clear_loser(std::span<const double> seconds, double best_seconds) {
  constexpr double kLongestDisturbanceSeconds = 0.25;
  const auto [least, most] = std::ranges::minmax(seconds);
  if (seconds.size() >= 3) return least > 1.25 * best_seconds;
  // The median of two would keep half of a disturbance, and a loser may yet be the best that works.
  const bool two_agree = seconds.size() == 2 && most < 1.25 * least;
  return least > 2 * best_seconds &&
         (two_agree || least > best_seconds + kLongestDisturbanceSeconds);
}

}  // namespace

bool has_enough_samples(std::span<const double> seconds, double wall_seconds, double best_seconds) {
  constexpr std::size_t kFewest = 3, kUsual = 10, kMost = 200;
  constexpr double kFreeSeconds = 0.001, kRefineSeconds = 0.03, kSlowSeconds = 1;
  constexpr double kWantedError = 0.005, kOutOfReach = 1.05;
  if (seconds.empty()) return false;
  if (wall_seconds > kFreeSeconds && is_clear_loser(seconds, best_seconds)) return true;
  if (seconds.size() < kUsual) return seconds.size() >= kFewest && wall_seconds > kSlowSeconds;
  const double error = relative_error(seconds);
  return seconds.size() >= kMost || wall_seconds > kRefineSeconds || error <= kWantedError ||
         median(seconds) * (1 - 3 * error) > kOutOfReach * best_seconds;
}

Verdict judge_duel(std::span<const double> challenger, std::span<const double> incumbent,
                   Margin margin, double wall_seconds) {
  // Looking after every round would give luck many chances. These five share one in 1,000.
  constexpr std::array<std::size_t, 5> kLooks{13, 26, 52, 104, 208};
  constexpr double kSignificance = 0.001 / kLooks.size();
  constexpr double kLongestSeconds = 5;
  const std::size_t rounds = challenger.size();
  if (std::ranges::count(kLooks, rounds) == 0) return Verdict::undecided;

  std::size_t wins = 0;
  for (std::size_t i = 0; i < rounds; ++i) {
    wins += incumbent[i] - challenger[i] > std::max(margin.relative * incumbent[i], margin.seconds);
  }
  if (sign_test(wins, rounds) <= kSignificance) return Verdict::beaten;
  // A clear lead earns more time: one disturbed round must not cost a slow kernel its winner.
  const bool out_of_time = wall_seconds > kLongestSeconds && 4 * wins < 3 * rounds;
  return 2 * wins <= rounds || rounds == kLooks.back() || out_of_time ? Verdict::stays
                                                                      : Verdict::undecided;
}

}  // namespace tunewright::inline judge
