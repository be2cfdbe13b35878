#include <algorithm>
#include <cmath>

#include "tuner/track/losses.h"
#include "tuner/track/ranks.h"
#include "tuner/track/step.h"

namespace tunewright::track {
namespace {

using Direction = Levels::Direction;

// A loss of this many thresholds may be sure before it has lasted kLastingRuns.
constexpr double kUrgentThresholds = 3;
// One run alone is listed only if it is 50% worse. This is on the log scale.
constexpr double kGlaringLoss = 0.405;
// A loss is listed when its odds are within a factor of about 50 of those that it needs.
constexpr double kSuspicionDiscount = 4;

// 1, 2, ... 16, and then an eighth more each time.
std::size_t next_length(std::size_t length) {
  return length + std::max<std::size_t>(length / 8, 1);
}

class LastingLossFinder {
 public:
  explicit LastingLossFinder(const LossQuestion& question)
      : question_(question),
        levels_(question.levels),
        runs_(levels_.size()),
        last_level_begin_(
            std::max(question.first_unaccepted(),
                     question.changes.empty() ? 0 : question.changes.back().settled())) {}

  std::optional<Loss> find() const {
    std::optional<Loss> likeliest;
    for (const KnownLevel& reference : references()) {
      const std::optional<Loss> loss = loss_against(reference, onsets(reference.stretch));
      if (loss && loss->sure) return loss;
      if (loss && (!likeliest || loss->evidence > likeliest->evidence)) likeliest = loss;
    }
    // The search for changes can miss a gain that was lost at once, and take both for one level.
    const std::optional<KnownLevel> window = levels_.best_window(
        last_level_begin_ -
        std::min(last_level_begin_ - question_.first_unaccepted(), kEstablishedRuns));
    if (!window || runs_ - window->stretch.end <= kEstablishedRuns) return likeliest;
    const std::optional<Loss> loss = loss_against(*window, {window->stretch.end});
    return loss && loss->sure ? loss : likeliest;
  }

 private:
  // The first level counts however short it is, and may be too short to have been found.
  void add_short_first_levels(std::vector<KnownLevel>& all) const {
    const std::size_t found_end = question_.changes.empty() ? runs_ : question_.changes[0].index;
    if (found_end < kEstablishedRuns) all.push_back(levels_.known({0, found_end}));
    for (std::size_t end = 1; end < std::min(found_end, kLastingRuns); ++end) {
      const KnownLevel first = levels_.known({0, end});
      const double next = levels_.level({end, std::min(runs_, end + kEstablishedRuns)});
      if (next - first.level >= levels_.threshold() / 2) all.push_back(first);
    }
  }

  // The levels that the series should keep, the best first.
  std::vector<KnownLevel> references() const {
    const std::size_t first = question_.first_unaccepted();
    std::vector<KnownLevel> all = levels_.established(first);
    if (question_.accepted) {
      all.push_back({{first, first}, levels_.to_level(question_.accepted->level)});
    } else {
      add_short_first_levels(all);
    }
    std::ranges::stable_sort(all, {}, &KnownLevel::level);
    return all;
  }

  // Where the bad runs may begin, the latest first.
  std::vector<std::size_t> onsets(Stretch reference) const {
    const std::size_t least_kept = reference.begin == 0 ? kLastingRuns : kEstablishedRuns;
    const std::size_t earliest =
        std::min(reference.end, std::max(reference.begin + least_kept, last_level_begin_));
    // A reference that lasts until now may hide a change that is too young to have been found.
    // Against an older one the last level is not cut, since that would set its worst few runs
    // against the best of the past.
    const bool is_current = reference.size() == 0 ||
                            (reference.size() >= kLastingRuns && reference.end > last_level_begin_);
    const std::size_t latest = is_current ? runs_ - 1 : std::max(reference.end, last_level_begin_);
    std::vector<std::size_t> found;
    for (std::size_t length = runs_ - latest; length > 0 && length + earliest <= runs_;
         length = next_length(length)) {
      found.push_back(runs_ - length);
      if (length >= kMostRunsCompared) break;
    }
    for (const Change& change : question_.changes) {
      if (change.index >= earliest && change.index < latest) found.push_back(change.index);
    }
    std::ranges::sort(found, std::greater());
    return found;
  }

  // The shorter stretch is tested against the level of the longer, which is known better.
  double evidence_of(const KnownLevel& reference, const KnownLevel& present) const {
    const Stretch past = reference.stretch;
    if (past.size() == 0 || past.size() >= present.stretch.size()) {
      return log_odds_of_shift(levels_.question(present.stretch, Direction::worse, reference));
    }
    // Good runs amid a series take two changes to explain, or one lucky streak.
    return log_odds_of_shift(levels_.question(past, Direction::better, present)) +
           (past.begin > 0 ? std::log(kStepsPerRun) : 0);
  }

  double spread_around(const KnownLevel& reference, Stretch bad) const {
    return spread_of(levels_.question(bad, Direction::worse, reference).noise);
  }

  // Whether the last of the `bad` runs are back at the reference, and by more than luck.
  bool is_fixed(const KnownLevel& reference, Stretch bad) const {
    const double spread = spread_around(reference, bad);
    const std::size_t earliest = std::min(reference.stretch.end, bad.begin);
    for (std::size_t length = kShortestLevel; length < bad.size(); length = next_length(length)) {
      const Stretch last{runs_ - length, runs_};
      const double slack = levels_.threshold() + spread * std::max(0.5, 2 / std::sqrt(length));
      if (levels_.level(last) >= reference.level + slack) continue;
      // A return to the very level that was left is likelier than any other step, and the more runs
      // show that level, the less the step itself must be proved.
      const double least_evidence =
          std::max(kLeastEvidence - static_cast<double>(length - kShortestLevel) / 2, 0.0);
      for (const std::size_t runs_before : {kLastingRuns, 2 * kLastingRuns, 6 * kLastingRuns}) {
        const KnownLevel before =
            levels_.known({last.begin - std::min(runs_before, last.begin - earliest), last.begin});
        const std::size_t good_runs =
            length - levels_.count_from((before.level + reference.level) / 2, last);
        if (good_runs >= std::max(kShortestLevel, length / 2 + 1) &&
            log_odds_of_shift(levels_.question(last, Direction::better, before)) > least_evidence) {
          return true;
        }
      }
    }
    return false;
  }

  KnownLevel cut_at(std::size_t end, const KnownLevel& whole) const {
    if (end >= whole.stretch.end) return whole;
    const Stretch part{whole.stretch.begin, end};
    return {part, whole.level + levels_.level(part) - levels_.level(whole.stretch)};
  }

  // The runs that show a loss may be only the last of it. It began where bad runs lead by most.
  Loss located(const KnownLevel& reference, const KnownLevel& present) const {
    const double line =
        reference.level +
        std::min((present.level - reference.level) / 2,
                 std::max(levels_.threshold(), 3 * spread_around(reference, present.stretch)));
    const std::size_t earliest =
        reference.stretch.begin + std::min<std::size_t>(reference.stretch.size(), 1);
    std::size_t onset = runs_ - 1;
    int lead = 0, largest_lead = 0;
    for (std::size_t i = runs_; i-- > earliest;) {
      lead += levels_.count_from(line, {i, i + 1}) > 0 ? 1 : -1;
      if (lead <= largest_lead) continue;
      largest_lead = lead;
      onset = i;
    }
    const KnownLevel kept = cut_at(onset, reference);
    const Stretch last{std::max(onset, runs_ - std::min(runs_, kEstablishedRuns)), runs_};
    const double before = kept.level;
    const bool shows_loss = levels_.level(last) - before >= levels_.threshold();
    return {levels_.to_value(before),
            levels_.to_value(shows_loss ? levels_.level(last) : present.level), kept.stretch.end,
            onset};
  }

  std::optional<Loss> loss_against(const KnownLevel& whole,
                                   const std::vector<std::size_t>& onsets) const {
    std::optional<Loss> likeliest;
    for (const std::size_t onset : onsets) {
      const KnownLevel present = levels_.known({onset, runs_});
      const std::size_t length = present.stretch.size();
      const double least_loss = std::max(levels_.threshold(), length == 1 ? kGlaringLoss : 0);
      // Leaving so few runs out of the reference would hardly move it.
      if (4 * length < whole.stretch.size() && present.level - whole.level < least_loss / 2)
        continue;
      const KnownLevel reference = cut_at(onset, whole);
      const double loss = present.level - reference.level;
      if (loss < least_loss || std::max(onset, length) < kLastingRuns) continue;

      const std::size_t bad_runs = levels_.count_from(reference.level + loss / 2, present.stretch);
      const double evidence =
          std::min(evidence_of(reference, present), log_odds_against_burst(bad_runs));
      const bool urgent = std::expm1(loss) >= kUrgentThresholds * std::expm1(levels_.threshold());
      const bool sure = evidence >= question_.needed_evidence &&
                        bad_runs >= (urgent ? kShortestLevel : kLastingRuns);
      const double least_evidence = std::clamp(question_.needed_evidence - kSuspicionDiscount, 0.0,
                                               log_odds_against_burst(length));
      if (evidence < least_evidence || (!sure && likeliest && evidence <= likeliest->evidence))
        continue;
      if (is_fixed(reference, present.stretch)) break;
      likeliest = located(reference, present);
      likeliest->evidence = evidence;
      likeliest->sure = sure;
      if (sure) break;
    }
    return likeliest;
  }

  const LossQuestion& question_;
  const Levels& levels_;
  std::size_t runs_;
  std::size_t last_level_begin_;
};

}  // namespace

std::optional<Loss> find_lasting_loss(const LossQuestion& question) {
  return LastingLossFinder(question).find();
}

}  // namespace tunewright::track
