#include "tuner/tune/size_survey.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/device/profiler_range.h"
#include "tuner/evaluate/spans.h"
#include "tuner/tune/axis_walk.h"

namespace tunewright::inline tune {
namespace {

class SizeSurvey {
 public:
  explicit SizeSurvey(SurveyState& survey) : survey_(survey) {}

  SizeVerdicts run() {
    if (is_resizable(survey_.spec) && can_make_inputs()) {
      for (std::size_t axis = 0; axis < survey_.spec.axes.size(); ++axis) {
        if (survey_.spec.axes[axis].match == Match::nearest && !survey_.spec.axes[axis].compiled_in)
          walk_axis(survey_, axis);
      }
      for (std::size_t axis = 0; axis < survey_.spec.axes.size(); ++axis) {
        if (survey_.spec.axes[axis].match == Match::scored &&
            std::holds_alternative<std::int64_t>(survey_.tuned[axis]))
          walk_scored(axis);
      }
      for (SurveySubject& subject : survey_.subjects) try_corners(subject);
      for (const Workload& workload : stated_probes(survey_.spec, survey_.tuned))
        try_stated(workload);
      for (SurveySubject& subject : survey_.subjects) limit_growth(subject);
      for (SurveySubject& subject : survey_.subjects) retry_past_failures(subject);
      return_to_a_small_size();
    }
    survey_.runner.release();
    return {survey_.subjects[0].verdict,
            survey_.incumbent_works ? std::optional(survey_.subjects[1].verdict) : std::nullopt,
            warning_};
  }

 private:
  // Other sizes get the spec's own inputs, never captured ones. A spec may not describe valid ones,
  // as for the indices of a sparse matrix, and a failure on them would then say nothing of the
  // code.
  bool can_make_inputs() {
    if (!survey_.spec.captures.contains(survey_.tuned)) return true;
    const Probe probe = survey_.runner.check(survey_.winner, survey_.tuned);
    if (probe.finding == Finding::passed) return true;
    if (probe.finding == Finding::failed && survey_.incumbent_works &&
        survey_.runner.check_stand_in(survey_.tuned).finding == Finding::passed) {
      Reply reply = probe.reply;
      reply.message = "on the spec's own inputs, " + reply.message;
      reject_at(survey_.winner, survey_.tuned, reply);
    }
    warning_ =
        "the winner serves only this workload, since the spec's own inputs are not valid ones for "
        "the default or the reference. With a `fill` or `setup` that makes such, it is checked "
        "and served at nearby sizes too";
    return false;
  }

  // Production cannot tell one value of a scored axis from another, so no span can shield it.
  void walk_scored(std::size_t axis) {
    const AxisProbes line(survey_.spec, survey_.tuned, axis);
    if (!line.sizes_a_buffer()) return;
    for (const double value : line.small_values(survey_.winner.configuration,
                                                survey_.allowed_for(survey_.subjects[0]))) {
      if (value <= 0 || value > line.tuned()) continue;
      Probe probe = survey_.runner.check(survey_.winner, line.at(value));
      if (probe.finding != Finding::failed) continue;
      probe.reply.message +=
          fmt::format("\nState the sizes that the kernel serves, as in `requires: [{} % 4 == 0]`",
                      survey_.spec.axes[axis].name);
      reject_at(survey_.winner, line.at(value), probe.reply);
    }
  }

  // On each axis, all on the far side of the tuned value.
  Span beyond_tuned(const Workload& workload) const {
    Span span;
    for (std::size_t axis = 0; axis < survey_.spec.axes.size(); ++axis) {
      if (survey_.spec.axes[axis].match != Match::nearest || workload[axis] == survey_.tuned[axis])
        continue;
      const double from = to_double(survey_.tuned[axis]);
      const bool is_above = to_double(workload[axis]) > from;
      Interval& interval = span.intervals[survey_.spec.axes[axis].name];
      (is_above ? interval.low : interval.high) =
          next_value(survey_.cached_axis(axis), from, is_above ? HUGE_VAL : -HUGE_VAL);
    }
    return span;
  }

  Finding try_beyond(SurveySubject& subject, const Workload& workload) {
    const Probe& probe = survey_.check(subject, workload);
    if (probe.finding == Finding::failed)
      subject.verdict.failures.emplace_back(workload, beyond_tuned(workload), probe);
    if (probe.finding == Finding::passed &&
        share_exact_axes(survey_.kernel, survey_.named(survey_.tuned), survey_.named(workload)))
      subject.growth = std::max(
          subject.growth,
          growth_from(survey_.kernel, survey_.named(survey_.tuned), survey_.named(workload)));
    return probe.finding;
  }

  // Each axis at its highest value that passed, or at the highest below the tuned one.
  Workload corner(const SurveySubject& subject, bool is_inner) const {
    Workload chosen = survey_.tuned;
    for (const auto& [axis, evidence] : subject.axes) {
      const auto [low, high] = interval_of(subject.verdict.span, survey_.spec.axes[axis].name);
      for (const auto& [workload, probe] : subject.probes) {
        const double value = to_double(workload[axis]);
        if (probe.finding == Finding::passed && value >= low &&
            (is_inner ? value < to_double(survey_.tuned[axis]) : value <= high) &&
            (chosen[axis] == survey_.tuned[axis] || value > to_double(chosen[axis])) &&
            workload[axis] != survey_.tuned[axis] &&
            (is_inner || value > to_double(survey_.tuned[axis]))) {
          chosen[axis] = workload[axis];
        }
      }
    }
    return chosen;
  }

  void try_corners(SurveySubject& subject) {
    if (subject.axes.size() < 2) return;
    const Workload inner = corner(subject, true), outer = corner(subject, false);
    if (inner != survey_.tuned && survey_.allowed_for(subject)(inner) &&
        try_beyond(subject, inner) == Finding::failed) {
      if (subject.contender != nullptr)
        survey_.reject_if_default_passes(inner,
                                         survey_.spec.axes[subject.axes.begin()->first].name);
      subject.verdict.span = point_span(survey_.kernel, survey_.evaluator.group().key);
      return;
    }
    // Several sizes may multiply into far more work than their buffers suggest.
    constexpr double kLargestProduct = 1 << 24;
    double product = 1;
    for (const auto& [axis, evidence] : subject.axes)
      product *= std::max(1.0, to_double(outer[axis]));
    if (outer != survey_.tuned && product <= kLargestProduct &&
        survey_.allowed_for(subject)(outer) && survey_.runner.fits_memory(outer))
      try_beyond(subject, outer);
  }

  static void widen(SurveySubject& subject, const Spec& spec, const Workload& workload) {
    for (const auto& [axis, evidence] : subject.axes) {
      const double value = to_double(workload[axis]);
      Interval& interval = subject.verdict.span.intervals.at(spec.axes[axis].name);
      if (!evidence.has_failure_up_to(value))
        interval = {std::min(interval.low, value), std::max(interval.high, value)};
    }
  }

  void try_stated(const Workload& workload) {
    if (std::ranges::count(survey_.evaluator.group().workloads, workload) != 0) return;
    const bool is_related =
        share_exact_axes(survey_.kernel, survey_.named(survey_.tuned), survey_.named(workload));
    for (SurveySubject& subject : survey_.subjects) {
      if (!survey_.allowed_for(subject)(workload)) continue;
      const Finding finding = try_beyond(subject, workload);
      if (finding == Finding::passed && is_related) widen(subject, survey_.spec, workload);
      if (finding != Finding::failed) continue;
      const bool is_inside = covers(survey_.kernel, survey_.named(survey_.tuned),
                                    subject.verdict.span, survey_.named(workload));
      const bool differs_only_in_scored = is_related && beyond_tuned(workload).intervals.empty();
      if (subject.contender != nullptr &&
          (!survey_.evaluator.is_incumbent(survey_.winner) || differs_only_in_scored))
        reject_at(survey_.winner, workload, subject.probes.at(workload).reply);
      if (is_inside)
        subject.verdict.span = point_span(survey_.kernel, survey_.evaluator.group().key);
    }
  }

  // The other checks have missed this fault, so they vouch for nothing.
  void retry_past_failures(SurveySubject& subject) {
    const Span checked = subject.verdict.span;
    for (const Workload& workload : subject.past_failures) {
      if (!covers(survey_.kernel, survey_.named(survey_.tuned), checked, survey_.named(workload)) ||
          !survey_.allowed_for(subject)(workload))
        continue;
      const Probe& probe = survey_.check(subject, workload);
      if (probe.finding != Finding::passed)
        subject.verdict.span = point_span(survey_.kernel, survey_.evaluator.group().key);
      if (probe.finding == Finding::failed)
        subject.verdict.failures.emplace_back(workload, beyond_tuned(workload), probe);
    }
  }

  // The small sizes came first, which finds what is sized by the first call. This finds the
  // reverse.
  void return_to_a_small_size() {
    for (const auto& [workload, probe] : survey_.subjects[0].probes) {
      if (probe.finding != Finding::passed ||
          std::ranges::count(workload, Value(std::int64_t{0})) >
              std::ranges::count(survey_.tuned, Value(std::int64_t{0})))
        continue;
      Probe again = survey_.runner.check_again(survey_.winner, workload);
      if (again.finding != Finding::failed) return;
      again.reply.message = "after larger sizes, " + again.reply.message +
                            "\nIt must keep nothing from one call for the next";
      reject_at(survey_.winner, workload, again.reply);
    }
  }

  void limit_growth(SurveySubject& subject) const {
    double product = 1;
    for (const auto& [axis, evidence] : subject.axes) {
      const double tuned = to_double(survey_.tuned[axis]);
      if (tuned > 0)
        product *= interval_of(subject.verdict.span, survey_.spec.axes[axis].name).high / tuned;
    }
    constexpr double kRoundingOfProducts = 1 + 1e-9;
    if (product > subject.growth * kRoundingOfProducts)
      subject.verdict.span.most_growth = subject.growth * kRoundingOfProducts;
  }

  SurveyState& survey_;
  std::string warning_;
};

}  // namespace

SizeVerdicts survey_sizes(const VariantEvaluator& evaluator, ProbeRunner& probes,
                          const KernelDefinition& kernel, const PastFailures& past,
                          const Contender& winner, bool incumbent_works) {
  const ProfilerRange range("verify other sizes");
  SurveyState survey{
      evaluator, probes,         kernel, evaluator.target().spec, evaluator.group().workloads[0],
      winner,    incumbent_works};
  survey.subjects.resize(incumbent_works ? 2 : 1);
  survey.subjects[0].contender = &winner;
  for (SurveySubject& subject : survey.subjects) {
    const Contender& contender = subject.contender != nullptr ? winner : evaluator.incumbent();
    subject.past_failures = past.near(survey.spec, survey.tuned, evaluator.parameters_of(contender),
                                      evaluator.is_incumbent(contender));
    subject.verdict.span = point_span(kernel, evaluator.group().key);
  }
  return SizeSurvey(survey).run();
}

}  // namespace tunewright::inline tune
