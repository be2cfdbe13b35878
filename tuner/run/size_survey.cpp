#include "tuner/run/size_survey.h"

#include <fmt/core.h>

#include <algorithm>

#include "tuner/run/race.h"
#include "tuner/run/spans.h"
#include "tuner/space/probe_sizes.h"
#include "tuner/timing/profiler_range.h"

namespace tunewright {
namespace {

// The winner, or whatever the default is at each size.
struct Subject {
  const Contender* contender;  // none for the default
  std::map<std::size_t, AxisEvidence> axes;
  std::set<Workload> past_failures;
  std::map<Workload, Probe> probes;
  SizeVerdict verdict;
  double growth = 1;  // the most that has passed
};

class SizeSurvey {
 public:
  SizeSurvey(const TestBed& bed, ProbeRunner& probes, const KernelDefinition& kernel,
             const PastFailures& past, const Contender& winner, bool incumbent_works)
      : bed_(bed),
        runner_(probes),
        kernel_(kernel),
        spec_(bed.target().spec),
        tuned_(bed.group().workloads[0]),
        winner_(winner),
        incumbent_works_(incumbent_works) {
    subjects_.push_back({&winner});
    if (incumbent_works) subjects_.push_back({nullptr});
    for (Subject& subject : subjects_) {
      const Contender& contender = subject.contender != nullptr ? winner : bed.incumbent();
      subject.past_failures =
          past.near(spec_, tuned_, bed.parameters_of(contender), bed.is_incumbent(contender));
      subject.verdict.span = point_span(kernel, bed.group().key);
    }
  }

  SizeVerdicts run() {
    if (is_resizable(spec_)) {
      for (std::size_t axis = 0; axis < spec_.axes.size(); ++axis) {
        if (spec_.axes[axis].match == Match::nearest && !spec_.axes[axis].compiled_in) walk(axis);
      }
      for (std::size_t axis = 0; axis < spec_.axes.size(); ++axis) {
        if (spec_.axes[axis].match == Match::scored &&
            std::holds_alternative<std::int64_t>(tuned_[axis]))
          walk_scored(axis);
      }
      for (Subject& subject : subjects_) try_corners(subject);
      for (const Workload& workload : stated_probes(spec_, tuned_)) try_stated(workload);
      for (Subject& subject : subjects_) limit_growth(subject);
      for (Subject& subject : subjects_) retry_past_failures(subject);
      return_to_a_small_size();
    }
    runner_.release();
    return {subjects_[0].verdict,
            incumbent_works_ ? std::optional(subjects_[1].verdict) : std::nullopt};
  }

 private:
  NamedValues named(const Workload& workload) const { return spec_.name_workload(workload); }
  const CachedAxis& cached_axis(std::size_t axis) const {
    return *std::ranges::find(kernel_.axes, spec_.axes[axis].name, &CachedAxis::name);
  }

  AxisProbes::Allowed allowed_for(const Subject& subject) const {
    return [this, contender = subject.contender](const Workload& workload) {
      return contender != nullptr ? runner_.allows(*contender, workload)
                                  : runner_.allows_default(workload);
    };
  }

  const Probe& check(Subject& subject, const Workload& workload) {
    const Probe& probe = subject.probes[workload] =
        subject.contender != nullptr ? runner_.check(*subject.contender, workload)
                                     : runner_.check_default(workload);
    return probe;
  }

  [[noreturn]] void reject(const Contender& contender, const Workload& workload,
                           Reply reply) const {
    Disqualified fault(contender, workload, std::move(reply));
    fault.in_audit = true;
    throw fault;
  }

  void reject_if_default_passes(const Workload& workload, const std::string& axis) {
    Reply reply = subjects_[0].probes.at(workload).reply;
    if (!incumbent_works_ || bed_.is_incumbent(winner_) ||
        runner_.check_stand_in(workload).finding != Finding::passed)
      return;
    reply.message += fmt::format(
        "\nIf it is not meant for such sizes, say which it serves, as in `constraints: [{} % 4 == "
        "0]`",
        axis);
    reject(winner_, workload, std::move(reply));
  }

  // Outputs may have room to spare, as a filter's do. But then they have it at every large size.
  void compare_unwritten_outputs(const AxisProbes& line, double value, const Probe& probe) {
    constexpr double kLarge = 64;
    if (!line.sizes_a_buffer() || value < std::max(kLarge, line.tuned() / 2) ||
        probe.finding != Finding::passed || probe.leaves_outputs_unwritten ||
        !runner_.leaves_tuned_outputs_unwritten()) {
      return;
    }
    reject(bed_.incumbent(), tuned_,
           {Status::wrong_result,
            "it leaves outputs unwritten, which it writes at " + to_text(named(line.at(value))) +
                "\nIf that is intended, add a `reference` that does the same"});
  }

  // Of each subject that is allowed there, one after the other, so that they share the reference's
  // run.
  void check_all(const AxisProbes& line, double value, std::span<Subject* const> subjects) {
    const Workload workload = line.at(value);
    for (Subject* subject : subjects) {
      if (!allowed_for(*subject)(workload)) continue;
      if (!runner_.fits_memory(workload)) {
        subject->probes[workload] = {};
        continue;
      }
      const Probe& probe = check(*subject, workload);
      if (subject->contender == nullptr) compare_unwritten_outputs(line, value, probe);
    }
  }

  void walk_small_values(std::size_t axis, const AxisProbes& line) {
    constexpr double kAlwaysAffordableBytes = 1 << 20;
    std::set<double> values;
    std::vector<Subject*> all;
    for (Subject& subject : subjects_) {
      const Contender& tiled = subject.contender != nullptr ? *subject.contender : bed_.incumbent();
      values.merge(line.small_values(tiled.configuration, allowed_for(subject)));
      all.push_back(&subject);
    }
    for (const double value : values) {
      const Workload workload = line.at(value);
      if (value > line.tuned() && line.sizes_a_buffer() &&
          (!runner_.fits_memory(workload) ||
           buffer_bytes(spec_, bed_.target().bind(winner_.configuration, workload)) >
               kAlwaysAffordableBytes)) {
        continue;
      }
      check_all(line, value, all);
      for (Subject& subject : subjects_) {
        if (subject.probes.contains(workload))
          subject.axes.at(axis).add(value, subject.probes.at(workload).finding);
      }
      const auto own = subjects_[0].probes.find(workload);
      if (own != subjects_[0].probes.end() && own->second.finding == Finding::failed &&
          line.sizes_a_buffer() && value > 0 && value < line.tuned())
        reject_if_default_passes(workload, spec_.axes[axis].name);
    }
  }

  // A step counts only as a whole. Returns whether it passed.
  static bool record_step(Subject& subject, std::size_t axis, const AxisProbes& line,
                          const std::set<double>& values) {
    std::map<double, Finding> findings;
    for (const double value : values) {
      if (subject.probes.contains(line.at(value)))
        findings[value] = subject.probes.at(line.at(value)).finding;
    }
    const bool passed = std::ranges::all_of(
        findings, [](const auto& found) { return found.second == Finding::passed; });
    for (const auto& [value, finding] : findings) {
      if (passed || finding != Finding::passed) subject.axes.at(axis).add(value, finding);
    }
    return passed && !findings.empty();
  }

  void walk_steps(std::size_t axis, const AxisProbes& line) {
    std::vector<Subject*> open;
    for (Subject& subject : subjects_) open.push_back(&subject);
    bool timed_out = false;
    for (std::size_t i = 0; i < line.step_count() && !open.empty(); ++i) {
      if (timed_out && i + 1 < line.step_count()) continue;
      std::set<double> values;
      for (const Subject* subject : open) values.merge(line.step(i, allowed_for(*subject)));
      for (const double value : values) {
        if (timed_out && i + 1 < line.step_count()) break;
        check_all(line, value, open);
        timed_out |= std::ranges::any_of(open, [&](const Subject* subject) {
          const auto found = subject->probes.find(line.at(value));
          return found != subject->probes.end() && found->second.reply.status == Status::timed_out;
        });
      }
      std::erase_if(open, [&](Subject* subject) {
        return record_step(*subject, axis, line, values) &&
               !(timed_out && i + 1 < line.step_count());
      });
    }
  }

  void walk(std::size_t axis) {
    const AxisProbes line(spec_, tuned_, axis);
    const std::string& name = spec_.axes[axis].name;
    for (Subject& subject : subjects_) subject.axes.emplace(axis, line.tuned());
    walk_small_values(axis, line);
    walk_steps(axis, line);
    if (const auto value = subjects_[0].axes.at(axis).interleaved_failure();
        value && line.sizes_a_buffer())
      reject_if_default_passes(line.at(*value), name);

    for (Subject& subject : subjects_) {
      const AxisEvidence& evidence = subject.axes.at(axis);
      const Interval interval = subject.verdict.span.intervals[name] = evidence.checked_interval();
      if (line.tuned() > 0) subject.growth = std::max(subject.growth, interval.high / line.tuned());
      for (const auto& [stretch, value] : evidence.failed_stretches(cached_axis(axis))) {
        SizeFailure& failure = subject.verdict.failures.emplace_back(line.at(value));
        failure.span.intervals[name] = stretch;
        failure.probe = subject.probes.at(failure.workload);
      }
    }
  }

  // Production cannot tell one value of a scored axis from another, so no span can shield it.
  void walk_scored(std::size_t axis) {
    const AxisProbes line(spec_, tuned_, axis);
    if (!line.sizes_a_buffer()) return;
    for (const double value : line.small_values(winner_.configuration, allowed_for(subjects_[0]))) {
      if (value <= 0 || value > line.tuned()) continue;
      Probe probe = runner_.check(winner_, line.at(value));
      if (probe.finding != Finding::failed) continue;
      probe.reply.message +=
          fmt::format("\nState the sizes that the kernel serves, as in `requires: [{} % 4 == 0]`",
                      spec_.axes[axis].name);
      reject(winner_, line.at(value), probe.reply);
    }
  }

  // On each axis, all on the far side of the tuned value.
  Span beyond_tuned(const Workload& workload) const {
    Span span;
    for (std::size_t axis = 0; axis < spec_.axes.size(); ++axis) {
      if (spec_.axes[axis].match != Match::nearest || workload[axis] == tuned_[axis]) continue;
      const double from = to_double(tuned_[axis]);
      const bool is_above = to_double(workload[axis]) > from;
      Interval& interval = span.intervals[spec_.axes[axis].name];
      (is_above ? interval.low : interval.high) =
          next_value(cached_axis(axis), from, is_above ? HUGE_VAL : -HUGE_VAL);
    }
    return span;
  }

  Finding try_beyond(Subject& subject, const Workload& workload) {
    const Probe& probe = check(subject, workload);
    if (probe.finding == Finding::failed)
      subject.verdict.failures.emplace_back(workload, beyond_tuned(workload), probe);
    if (probe.finding == Finding::passed &&
        share_exact_axes(kernel_, named(tuned_), named(workload)))
      subject.growth =
          std::max(subject.growth, growth_from(kernel_, named(tuned_), named(workload)));
    return probe.finding;
  }

  // Each axis at its highest value that passed, or at the highest below the tuned one.
  Workload corner(const Subject& subject, bool is_inner) const {
    Workload chosen = tuned_;
    for (const auto& [axis, evidence] : subject.axes) {
      const auto [low, high] = interval_of(subject.verdict.span, spec_.axes[axis].name);
      for (const auto& [workload, probe] : subject.probes) {
        const double value = to_double(workload[axis]);
        if (probe.finding == Finding::passed && value >= low &&
            (is_inner ? value < to_double(tuned_[axis]) : value <= high) &&
            (chosen[axis] == tuned_[axis] || value > to_double(chosen[axis])) &&
            workload[axis] != tuned_[axis] && (is_inner || value > to_double(tuned_[axis]))) {
          chosen[axis] = workload[axis];
        }
      }
    }
    return chosen;
  }

  void try_corners(Subject& subject) {
    if (subject.axes.size() < 2) return;
    const Workload inner = corner(subject, true), outer = corner(subject, false);
    if (inner != tuned_ && allowed_for(subject)(inner) &&
        try_beyond(subject, inner) == Finding::failed) {
      if (subject.contender != nullptr)
        reject_if_default_passes(inner, spec_.axes[subject.axes.begin()->first].name);
      subject.verdict.span = point_span(kernel_, bed_.group().key);
      return;
    }
    // Several sizes may multiply into far more work than their buffers suggest.
    constexpr double kLargestProduct = 1 << 24;
    double product = 1;
    for (const auto& [axis, evidence] : subject.axes)
      product *= std::max(1.0, to_double(outer[axis]));
    if (outer != tuned_ && product <= kLargestProduct && allowed_for(subject)(outer) &&
        runner_.fits_memory(outer))
      try_beyond(subject, outer);
  }

  static void widen(Subject& subject, const Spec& spec, const Workload& workload) {
    for (const auto& [axis, evidence] : subject.axes) {
      const double value = to_double(workload[axis]);
      Interval& interval = subject.verdict.span.intervals.at(spec.axes[axis].name);
      if (!evidence.has_failure_up_to(value))
        interval = {std::min(interval.low, value), std::max(interval.high, value)};
    }
  }

  void try_stated(const Workload& workload) {
    if (std::ranges::count(bed_.group().workloads, workload) != 0) return;
    const bool is_related = share_exact_axes(kernel_, named(tuned_), named(workload));
    for (Subject& subject : subjects_) {
      if (!allowed_for(subject)(workload)) continue;
      const Finding finding = try_beyond(subject, workload);
      if (finding == Finding::passed && is_related) widen(subject, spec_, workload);
      if (finding != Finding::failed) continue;
      const bool is_inside = covers(kernel_, named(tuned_), subject.verdict.span, named(workload));
      const bool differs_only_in_scored = is_related && beyond_tuned(workload).intervals.empty();
      if (subject.contender != nullptr && (!bed_.is_incumbent(winner_) || differs_only_in_scored))
        reject(winner_, workload, subject.probes.at(workload).reply);
      if (is_inside) subject.verdict.span = point_span(kernel_, bed_.group().key);
    }
  }

  // The other checks have missed this fault, so they vouch for nothing.
  void retry_past_failures(Subject& subject) {
    const Span checked = subject.verdict.span;
    for (const Workload& workload : subject.past_failures) {
      if (!covers(kernel_, named(tuned_), checked, named(workload)) ||
          !allowed_for(subject)(workload))
        continue;
      const Probe& probe = check(subject, workload);
      if (probe.finding != Finding::passed)
        subject.verdict.span = point_span(kernel_, bed_.group().key);
      if (probe.finding == Finding::failed)
        subject.verdict.failures.emplace_back(workload, beyond_tuned(workload), probe);
    }
  }

  // The small sizes came first, which finds what is sized by the first call. This finds the
  // reverse.
  void return_to_a_small_size() {
    for (const auto& [workload, probe] : subjects_[0].probes) {
      if (probe.finding != Finding::passed ||
          std::ranges::count(workload, Value(std::int64_t{0})) >
              std::ranges::count(tuned_, Value(std::int64_t{0})))
        continue;
      Probe again = runner_.check_again(winner_, workload);
      if (again.finding != Finding::failed) return;
      again.reply.message = "after larger sizes, " + again.reply.message +
                            "\nIt must keep nothing from one call for the next";
      reject(winner_, workload, again.reply);
    }
  }

  void limit_growth(Subject& subject) const {
    double product = 1;
    for (const auto& [axis, evidence] : subject.axes) {
      const double tuned = to_double(tuned_[axis]);
      if (tuned > 0)
        product *= interval_of(subject.verdict.span, spec_.axes[axis].name).high / tuned;
    }
    constexpr double kRoundingOfProducts = 1 + 1e-9;
    if (product > subject.growth * kRoundingOfProducts)
      subject.verdict.span.most_growth = subject.growth * kRoundingOfProducts;
  }

  const TestBed& bed_;
  ProbeRunner& runner_;
  const KernelDefinition& kernel_;
  const Spec& spec_;
  const Workload& tuned_;
  const Contender& winner_;
  bool incumbent_works_;
  std::vector<Subject> subjects_;  // the winner, then the default if that works
};

}  // namespace

SizeVerdicts survey_sizes(const TestBed& bed, ProbeRunner& probes, const KernelDefinition& kernel,
                          const PastFailures& past, const Contender& winner, bool incumbent_works) {
  const ProfilerRange range("verify other sizes");
  return SizeSurvey(bed, probes, kernel, past, winner, incumbent_works).run();
}

}  // namespace tunewright
