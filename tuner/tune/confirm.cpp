#include "tuner/tune/confirm.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <list>

#include "tuner/device/profiler_range.h"
#include "tuner/evaluate/race.h"
#include "tuner/evaluate/responsive_data.h"
#include "tuner/evaluate/spans.h"
#include "tuner/support/errors.h"
#include "tuner/tune/record_maker.h"
#include "tuner/tune/size_survey.h"

namespace tunewright::inline tune {
namespace {

// Cards of one model differ, so a slow one may have timed the best configuration.
constexpr std::size_t kFinalistsOfSeveralCards = 8;
constexpr double kSpreadOfCards = 1.05;
// The incumbent's own time in the search may have been a lucky one.
constexpr double kWorthRacingBelow = 1.05;

struct RaceResult {
  const Contender* winner;
  double seconds;
  std::optional<double> incumbent_seconds;
};

class Confirmation {
 public:
  Confirmation(const SweepResult& swept, const VariantEvaluator& searched,
               VariantEvaluator& shipping, const LookUpRules& rules, const PastFailures& past,
               Lane& lane, TrialLog& log)
      : swept_(swept),
        searched_(searched),
        evaluator_(shipping),
        rules_(rules),
        past_(past),
        lane_(lane),
        spec_(shipping.target().spec),
        log_(log),
        records_(shipping, swept),
        needs_outliers_(swept.needs_outliers) {
    decision_.workload = evaluator_.group().key;
    find_holder();
    if (swept.incumbent.seconds) {
      warn_if_all_alike();
      list_candidates();
    } else {
      const Trial& trial = swept.incumbent.trials.back();
      lose_incumbent({trial.status, trial.message});
    }
  }

  Decision decide() {
    while (true) {
      try {
        find_winner();
        record_standings();
        return decision_;
      } catch (const Disqualified& fault) {
        disqualify(fault);
      }
    }
  }

 private:
  std::string incumbent_name() const { return spec_.baseline ? "the baseline" : "the default"; }

  void find_holder() {
    // Where nothing could be verified, the search has measured nothing.
    if (!swept_.holder || swept_.others.empty()) return;
    holder_ = &measured_as(swept_.holder->configuration);
    if (!holder_->machine_failed) return;
    throw EnvironmentError(
        fmt::format("{}: this machine could not check the stored winner {} again, so it stays: {}",
                    evaluator_.target().describe(decision_.workload),
                    evaluator_.describe(holder_->contender), holder_->trials.back().message));
  }

  const Measured& measured_as(const Configuration& configuration) const {
    return *std::ranges::find(swept_.others, configuration, [](const Measured& measured) {
      return measured.contender.configuration;
    });
  }

  // As the search built it.
  const Contender& searched_as(const Contender& contender) const {
    return (evaluator_.is_incumbent(contender) ? swept_.incumbent
                                               : measured_as(contender.configuration))
        .contender;
  }

  void warn_if_all_alike() {
    const auto is_alike = [&](const Measured& measured) {
      return searched_.run_same_code(measured.contender, swept_.incumbent.contender);
    };
    // One twin of the default is no surprise.
    if (swept_.others.size() < 2 || !std::ranges::all_of(swept_.others, is_alike)) return;
    decision_.warnings.emplace_back(
        "all configurations that were tried have the same machine code, launch and arguments. Is "
        "a macro misspelt, or does the source define it itself?");
  }

  void record_standings() {
    const auto add = [&](const Measured& measured, bool lost) {
      Standing& standing = decision_.standings.emplace_back(
          standing_of(searched_, measured.contender, std::nullopt));
      lost |= std::ranges::count(decision_.rejected, standing.configuration,
                                 &Rejection::configuration) != 0;
      if (measured.seconds && !lost) standing.time_ms = *measured.seconds * 1e3;
    };
    add(swept_.incumbent, !incumbent_works_);
    for (const Measured& measured : swept_.others) add(measured, false);
  }

  bool is_worth_racing(const Measured& measured) const {
    if (!measured.seconds) return false;
    return !incumbent_works_ ||
           ((&measured == holder_ || swept_.races_all ||
             *measured.seconds < kWorthRacingBelow * *swept_.incumbent.seconds) &&
            !searched_.run_same_code(measured.contender, swept_.incumbent.contender));
  }

  void list_candidates() {
    candidates_.clear();
    for (const Measured& measured : swept_.others) {
      const NamedValues named = spec_.name_configuration(measured.contender.configuration);
      if (is_worth_racing(measured) &&
          std::ranges::count(decision_.rejected, named, &Rejection::configuration) == 0) {
        candidates_.push_back(&measured);
      }
    }
    std::ranges::stable_sort(candidates_, {}, [](const Measured* m) { return *m->seconds; });
  }

  void lose_incumbent(const Reply& reply) {
    incumbent_works_ = false;
    incumbent_failure_ = reply;
    findings_ = {};
    probes_.reset();
    const std::string consequence = evaluator_.incumbent_is_oracle()
                                        ? ", and without a 'reference' nothing else can be verified"
                                        : "";
    const std::string who = evaluator_.incumbent_stands_in()
                                ? evaluator_.describe(evaluator_.incumbent())
                                : incumbent_name();
    decision_.warnings.push_back(who + " fails" + consequence + ": " + reply.message);
    finalists_.clear();
    list_candidates();
  }

  // A failure in the race repeats a trial, if the same compiler built the code. Any other holds
  // only under today's rules.
  void revoke(const Contender& contender, const Disqualified& fault) {
    const std::vector<Workload>& tuned = evaluator_.group().workloads;
    const bool is_for_good = !fault.in_audit && &evaluator_.toolchain() == &searched_.toolchain();
    const Workload& workload =
        std::ranges::count(tuned, fault.workload) != 0 ? fault.workload : tuned[0];
    log_.revoke(lane_.run(), searched_.trial_key(searched_as(contender), workload),
                fault.reply.status, fault.reply.message,
                is_for_good ? "" : searched_.audit_rules());
  }

  void reject(const Contender& contender, const Disqualified& fault) {
    revoke(contender, fault);
    decision_.rejected.push_back({spec_.name_configuration(contender.configuration),
                                  fault.reply.status, fault.reply.message});
  }

  void disqualify(const Disqualified& fault) {
    if (evaluator_.is_incumbent(*fault.who)) {
      revoke(*fault.who, fault);
      lose_incumbent(fault.reply);
      return;
    }
    reject(*fault.who, fault);
    Failure failure = records_.failure(*fault.who, fault.workload, {}, fault.reply, false);
    failure.record.span = point_span(rules_.kernel(), failure.record.workload);
    decision_.failures.push_back(std::move(failure));
    finalists_.remove_if([&](const Contender& other) { return &other == fault.who; });
  }

  // A wrong result may take luck to be seen, so one on any workload counts on all.
  bool reject_if_seen_wrong(const Contender& candidate) {
    const std::optional<Trial> trial =
        log_.database().find_fault(searched_.version(candidate), searched_.audit_rules());
    if (!trial) return false;
    const std::string where =
        trial->rejected_under.empty() ? "at " + to_text(trial->workload) + ": " : "";
    reject(candidate, {candidate,
                       evaluator_.group().workloads[0],
                       {trial->status, where + trial->message},
                       true});
    return true;
  }

  bool has_place(const Measured& candidate, const std::vector<const Measured*>& drafted) const {
    return drafted.size() < kFinalists ||
           (swept_.lanes > 1 && drafted.size() < kFinalistsOfSeveralCards &&
            *candidate.seconds < kSpreadOfCards * *drafted[0]->seconds);
  }

  void draft_finalists() {
    std::vector<Configuration> configurations;
    std::vector<const Measured*> drafted;
    // Variants with equal code share one time, and would take every place.
    std::erase_if(candidates_, [&](const Measured* candidate) {
      const auto is_twin = [&](const Measured* other) {
        return searched_.run_same_code(candidate->contender, other->contender);
      };
      if (candidate != holder_ &&
          (!has_place(*candidate, drafted) || std::ranges::any_of(drafted, is_twin)))
        return false;
      if (reject_if_seen_wrong(candidate->contender)) return true;
      drafted.push_back(candidate);
      configurations.push_back(candidate->contender.configuration);
      return true;
    });
    for (Contender& contender : evaluator_.submit(configurations))
      finalists_.push_back(std::move(contender));
  }

  RaceResult race() {
    std::vector<const Contender*> field;
    const Contender* holder = nullptr;
    if (incumbent_works_) require_right_results(evaluator_, lane_, evaluator_.incumbent());
    for (const Contender& finalist : finalists_) {
      require_right_results(evaluator_, lane_, finalist);
      field.push_back(&finalist);
      if (holder_ != nullptr && finalist.configuration == holder_->contender.configuration)
        holder = &finalist;
    }
    if (field.empty()) field.push_back(&evaluator_.incumbent());
    const std::vector<double> seconds = run_heats(evaluator_, lane_, field);
    const auto fastest = std::ranges::min_element(seconds);
    RaceResult best{field[fastest - seconds.begin()], *fastest};
    if (evaluator_.is_incumbent(*best.winner)) return {best.winner, best.seconds, best.seconds};
    if (holder != nullptr && best.winner != holder) {
      const Duel duel = run_duel(evaluator_, lane_, *best.winner, *holder);
      best = duel.challenger_won ? RaceResult{best.winner, duel.challenger_seconds}
                                 : RaceResult{holder, duel.defender_seconds};
    }
    if (!incumbent_works_) return best;
    const bool has_beaten_incumbent =
        best.winner == holder && swept_.holder->version == searched_.version(holder_->contender);
    return duel_with_incumbent(*best.winner, has_beaten_incumbent);
  }

  RaceResult duel_with_incumbent(const Contender& best, bool defends) {
    const Contender& incumbent = evaluator_.incumbent();
    const Duel duel = defends ? run_duel(evaluator_, lane_, incumbent, best)
                              : run_duel(evaluator_, lane_, best, incumbent);
    const double incumbent_seconds = defends ? duel.challenger_seconds : duel.defender_seconds;
    if (duel.challenger_won == defends) return {&incumbent, incumbent_seconds, incumbent_seconds};
    return {&best, defends ? duel.defender_seconds : duel.challenger_seconds, incumbent_seconds};
  }

  SizeVerdicts check_as_it_ships(const Contender& winner) {
    if (!needs_outliers_)
      needs_outliers_ =
          needs_outliers(evaluator_, lane_, incumbent_works_ ? evaluator_.incumbent() : winner);
    findings_.needs_outliers = *needs_outliers_;
    std::vector<const Contender*> contenders{&winner};
    if (incumbent_works_ && !evaluator_.is_incumbent(winner) && !probes_)
      contenders.push_back(&evaluator_.incumbent());
    audit(evaluator_, lane_, contenders, findings_);
    for (const Workload& workload : evaluator_.group().workloads)
      evaluator_.release(lane_, workload);
    if (!probes_) probes_.emplace(evaluator_, lane_, rules_, findings_);
    return survey_sizes(evaluator_, *probes_, rules_.kernel(), past_, winner, incumbent_works_);
  }

  void record_failures(const SizeVerdict& verdict, bool of_default) {
    for (const auto& [workload, span, probe] : verdict.failures)
      decision_.failures.push_back(
          records_.failure(*probe.contender, workload, span, probe.reply, of_default));
  }

  void record_winner(const RaceResult& result, const SizeVerdicts& sizes) {
    const Contender& winner = *result.winner;
    CacheEntry& entry = decision_.winner.emplace(records_.entry(winner));
    entry.best_ms = result.seconds * 1e3;
    if (result.incumbent_seconds && !evaluator_.incumbent_stands_in())
      entry.default_ms = *result.incumbent_seconds * 1e3;
    entry.span = sizes.of_winner.span;
    entry.alignments = assumed_alignments(evaluator_, winner, findings_);
    decision_.version = searched_.version(searched_as(winner));
    if (!evaluator_.is_incumbent(winner) && !sizes.of_winner.failures.empty()) {
      record_failures(sizes.of_winner, false);
      decision_.warnings.push_back(
          fmt::format("the winner is served only for {}, since it fails {}", to_text(entry.span),
                      sizes.of_winner.failures.back().probe.reply.message));
    }
    if (!sizes.warning.empty()) decision_.warnings.push_back(sizes.warning);
    if (!sizes.of_default) return;
    if (!evaluator_.incumbent_stands_in()) decision_.default_span = sizes.of_default->span;
    record_failures(*sizes.of_default, true);
    if (sizes.of_default->failures.empty()) return;
    decision_.warnings.push_back(
        fmt::format("{} fails {}\nWhere no entry was checked either, a look-up there answers "
                    "`unsupported`. To state the sizes that the kernel serves, add a line like "
                    "`requires: [n % 4 == 0]`",
                    incumbent_name(), sizes.of_default->failures.back().probe.reply.message));
  }

  void find_winner() {
    if (!incumbent_works_ && evaluator_.incumbent_is_oracle()) candidates_.clear();
    // At least once, since the first submission also builds the incumbent.
    while (finalists_.empty()) {
      draft_finalists();
      if (candidates_.empty()) break;
    }
    if (incumbent_works_ || !finalists_.empty()) {
      const RaceResult result = race();
      record_winner(result, check_as_it_ships(*result.winner));
    }
    if (incumbent_works_) return;
    const bool of_default = !evaluator_.incumbent_stands_in();
    decision_.failures.push_back(
        records_.failure(evaluator_.incumbent(), evaluator_.group().workloads[0],
                         of_default ? Span() : point_span(rules_.kernel(), decision_.workload),
                         incumbent_failure_, of_default));
  }

  const SweepResult& swept_;
  const VariantEvaluator& searched_;
  VariantEvaluator& evaluator_;
  const LookUpRules& rules_;
  const PastFailures& past_;
  Lane& lane_;
  const Spec& spec_;
  TrialLog& log_;
  RecordMaker records_;

  std::optional<bool> needs_outliers_;
  AuditFindings findings_;
  std::optional<ProbeRunner> probes_;  // once the incumbent has been audited
  bool incumbent_works_ = true;
  Reply incumbent_failure_;
  const Measured* holder_ = nullptr;
  std::deque<const Measured*> candidates_;  // the fastest first
  std::list<Contender> finalists_;
  Decision decision_;
};

}  // namespace

Decision confirm(const SweepResult& swept, const VariantEvaluator& searched,
                 VariantEvaluator& shipping, const LookUpRules& rules, const PastFailures& past,
                 Lane& lane, TrialLog& log) {
  const ProfilerRange range("confirm");
  return Confirmation(swept, searched, shipping, rules, past, lane, log).decide();
}

void warn_of(const Decision& decision, const std::string& subject, const Listener& listener) {
  for (const std::string& warning : decision.warnings)
    listener.warn(fmt::format("{}: {}", subject, warning));
  for (const auto& [configuration, status, message] : decision.rejected) {
    listener.warn(fmt::format("{}: the finalist {} is rejected as {}: {}", subject,
                              to_text(configuration), name_of(status), message));
  }
}

}  // namespace tunewright::inline tune
