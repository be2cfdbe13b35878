#include "tuner/tune/axis_walk.h"

#include <algorithm>

namespace tunewright::inline tune {
namespace {

class AxisWalk {
 public:
  explicit AxisWalk(SurveyState& survey) : survey_(survey) {}

  void walk(std::size_t axis) {
    const AxisProbes line(survey_.spec, survey_.tuned, axis);
    const std::string& name = survey_.spec.axes[axis].name;
    for (SurveySubject& subject : survey_.subjects) subject.axes.emplace(axis, line.tuned());
    walk_small_values(axis, line);
    walk_steps(axis, line);
    if (const auto value = survey_.subjects[0].axes.at(axis).interleaved_failure();
        value && line.sizes_a_buffer())
      survey_.reject_if_default_passes(line.at(*value), name);

    for (SurveySubject& subject : survey_.subjects) {
      const AxisEvidence& evidence = subject.axes.at(axis);
      const Interval interval = subject.verdict.span.intervals[name] = evidence.checked_interval();
      if (line.tuned() > 0) subject.growth = std::max(subject.growth, interval.high / line.tuned());
      for (const auto& [stretch, value] : evidence.failed_stretches(survey_.cached_axis(axis))) {
        SizeFailure& failure = subject.verdict.failures.emplace_back(line.at(value));
        failure.span.intervals[name] = stretch;
        failure.probe = subject.probes.at(failure.workload);
      }
    }
  }

 private:
  // Outputs may have room to spare, as a filter's do. But then they have it at every large size.
  void compare_unwritten_outputs(const AxisProbes& line, double value, const Probe& probe) {
    constexpr double kLarge = 64;
    if (!line.sizes_a_buffer() || value < std::max(kLarge, line.tuned() / 2) ||
        probe.finding != Finding::passed || probe.leaves_outputs_unwritten ||
        !survey_.runner.leaves_tuned_outputs_unwritten()) {
      return;
    }
    reject_at(
        survey_.evaluator.incumbent(), survey_.tuned,
        {Status::wrong_result, "it leaves outputs unwritten, which it writes at " +
                                   to_text(survey_.named(line.at(value))) +
                                   "\nIf that is intended, add a `reference` that does the same"});
  }

  // Of each subject that is allowed there, one after the other, so that they share the reference's
  // run.
  void check_all(const AxisProbes& line, double value, std::span<SurveySubject* const> subjects) {
    const Workload workload = line.at(value);
    for (SurveySubject* subject : subjects) {
      if (!survey_.allowed_for(*subject)(workload)) continue;
      if (!survey_.runner.fits_memory(workload)) {
        subject->probes[workload] = {};
        continue;
      }
      const Probe& probe = survey_.check(*subject, workload);
      if (subject->contender == nullptr) compare_unwritten_outputs(line, value, probe);
    }
  }

  void walk_small_values(std::size_t axis, const AxisProbes& line) {
    constexpr double kAlwaysAffordableBytes = 1 << 20;
    std::set<double> values;
    for (SurveySubject& subject : survey_.subjects) {
      const Contender& tiled =
          subject.contender != nullptr ? *subject.contender : survey_.evaluator.incumbent();
      values.merge(line.small_values(tiled.configuration, survey_.allowed_for(subject)));
    }
    for (const double value : values) {
      const Workload workload = line.at(value);
      if (value > line.tuned() && line.sizes_a_buffer() &&
          (!survey_.runner.fits_memory(workload) ||
           buffer_bytes(survey_.spec,
                        survey_.evaluator.target().bind(survey_.winner.configuration, workload)) >
               kAlwaysAffordableBytes)) {
        continue;
      }
      check_all(line, value, all_subjects());
      for (SurveySubject& subject : survey_.subjects) {
        if (subject.probes.contains(workload))
          subject.axes.at(axis).add(value, subject.probes.at(workload).finding);
      }
      const auto own = survey_.subjects[0].probes.find(workload);
      if (own != survey_.subjects[0].probes.end() && own->second.finding == Finding::failed &&
          line.sizes_a_buffer() && value > 0 && value < line.tuned())
        survey_.reject_if_default_passes(workload, survey_.spec.axes[axis].name);
    }
  }

  // A step counts only as a whole. Returns whether it passed.
  static bool record_step(SurveySubject& subject, std::size_t axis, const AxisProbes& line,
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

  // After a time-out only the last step is tried, since each further one might wait as long.
  void walk_steps(std::size_t axis, const AxisProbes& line) {
    std::vector<SurveySubject*> open = all_subjects();
    bool timed_out = false;
    for (std::size_t i = 0; i < line.step_count() && !open.empty(); ++i) {
      if (timed_out && i + 1 < line.step_count()) continue;
      std::set<double> values;
      for (const SurveySubject* subject : open)
        values.merge(line.step(i, survey_.allowed_for(*subject)));
      for (const double value : values) {
        check_all(line, value, open);
        timed_out |= std::ranges::any_of(open, [&](const SurveySubject* subject) {
          const auto found = subject->probes.find(line.at(value));
          return found != subject->probes.end() && found->second.reply.status == Status::timed_out;
        });
      }
      std::erase_if(
          open, [&](SurveySubject* subject) { return record_step(*subject, axis, line, values); });
    }
  }

  std::vector<SurveySubject*> all_subjects() const {
    std::vector<SurveySubject*> all;
    all.reserve(survey_.subjects.size());
    for (SurveySubject& subject : survey_.subjects) all.push_back(&subject);
    return all;
  }

  SurveyState& survey_;
};

}  // namespace

void walk_axis(SurveyState& survey, std::size_t axis) { AxisWalk(survey).walk(axis); }

}  // namespace tunewright::inline tune
