#include "tuner/run/confirm.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <list>

#include "tuner/run/fingerprint.h"
#include "tuner/run/other_sizes.h"
#include "tuner/run/race.h"
#include "tuner/space/awkward.h"
#include "tuner/timing/profiler_range.h"

namespace tunewright {
namespace {

// Cards of one model differ, so a slow one may have timed the best configuration.
constexpr std::size_t kFinalistsOfSeveralCards = 8;
constexpr double kSpreadOfCards = 1.05;
// The incumbent's own time in the search may have been a lucky one.
constexpr double kWorthRacingBelow = 1.05;

class Confirmation {
 public:
  Confirmation(const SweepResult& swept, const TestBed& searched, TestBed& shipping, Lane& lane,
               TrialLog& log)
      : swept_(swept),
        searched_(searched),
        bed_(shipping),
        lane_(lane),
        spec_(shipping.target().spec),
        log_(log),
        exact_only_(!is_resizable(spec_)) {
    decision_.workload = bed_.group().key;
    if (swept.incumbent.seconds) {
      warn_if_all_alike();
      list_candidates();
    } else {
      lose_incumbent(swept.incumbent.trials.back().message);
    }
  }

  Decision decide() {
    while (true) {
      try {
        decision_.winner = find_winner();
        record_standings();
        return decision_;
      } catch (const Disqualified& fault) {
        disqualify(fault);
      }
    }
  }

 private:
  std::string incumbent_name() const { return spec_.baseline ? "the baseline" : "the default"; }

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
      Standing& standing = decision_.standings.emplace_back();
      if (!measured.contender.is_baseline)
        standing.configuration = spec_.name_configuration(measured.contender.configuration);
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
           (*measured.seconds < kWorthRacingBelow * *swept_.incumbent.seconds &&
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

  void lose_incumbent(const std::string& message) {
    incumbent_works_ = false;
    const std::string consequence = bed_.incumbent_is_oracle()
                                        ? ", and without a 'reference' nothing else can be verified"
                                        : "";
    decision_.warnings.push_back(incumbent_name() + " fails" + consequence + ": " + message);
    finalists_.clear();
    screened_ = false;
    list_candidates();
  }

  void reject(const Contender& finalist, const Reply& reply) {
    decision_.rejected.push_back(
        {spec_.name_configuration(finalist.configuration), reply.status, reply.message});
    finalists_.remove_if([&](const Contender& other) { return &other == &finalist; });
  }

  void disqualify(const Disqualified& fault) {
    const bool is_incumbent = bed_.is_incumbent(*fault.who);
    // The trial was of the same code only if the same compiler built it.
    if (&bed_.toolchain() == &searched_.toolchain()) {
      log_.revoke(lane_.run(), bed_.trial_key(*fault.who, fault.workload), fault.reply.status,
                  fault.reply.message);
    }
    if (is_incumbent) {
      lose_incumbent(fault.reply.message);
    } else {
      reject(*fault.who, fault.reply);
    }
  }

  std::vector<const Contender*> finalist_pointers() const {
    std::vector<const Contender*> pointers;
    pointers.reserve(finalists_.size());
    for (const Contender& finalist : finalists_) pointers.push_back(&finalist);
    return pointers;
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
      if (!has_place(*candidate, drafted) || std::ranges::any_of(drafted, is_twin)) return false;
      drafted.push_back(candidate);
      configurations.push_back(candidate->contender.configuration);
      return true;
    });
    for (Contender& contender : bed_.submit(configurations))
      finalists_.push_back(std::move(contender));
    screened_ = false;
  }

  void screen() {
    if (incumbent_works_) require_right_results(bed_, lane_, bed_.incumbent());
    for (const Contender& finalist : finalists_) require_right_results(bed_, lane_, finalist);
    if (!exact_only_ || spec_.verify_workloads) {
      const OtherSizes checked =
          verify_other_sizes(bed_, lane_, finalist_pointers(), incumbent_works_);
      if (checked.incumbent_failure && !std::exchange(exact_only_, true)) {
        decision_.warnings.push_back(fmt::format(
            "{} fails {}\nThis entry will match only its own workload. State the sizes that the "
            "kernel serves, as in `requires: [n % 4 == 0]`",
            incumbent_name(), *checked.incumbent_failure));
      }
      for (const Contender* finalist : finalist_pointers()) {
        if (checked.failures.contains(finalist)) reject(*finalist, checked.failures.at(finalist));
      }
    }
    screened_ = true;
  }

  std::optional<CacheEntry> find_winner() {
    if (!incumbent_works_ && bed_.incumbent_is_oracle()) return std::nullopt;
    do {
      if (finalists_.empty()) draft_finalists();
      if (!screened_) screen();
    } while (finalists_.empty() && !candidates_.empty());

    std::vector<const Contender*> field = finalist_pointers();
    if (field.empty() && !incumbent_works_) return std::nullopt;
    if (field.empty()) field.push_back(&bed_.incumbent());
    const std::vector<double> seconds = run_heats(bed_, lane_, field);
    const auto fastest = std::ranges::min_element(seconds);
    const Contender& best = *field[fastest - seconds.begin()];
    if (bed_.is_incumbent(best)) return make_entry(best, *fastest, *fastest);
    if (!incumbent_works_) return make_entry(best, *fastest, std::nullopt);

    const Duel duel = run_duel(bed_, lane_, best);
    if (duel.challenger_won)
      return make_entry(best, duel.challenger_seconds, duel.incumbent_seconds);
    return make_entry(bed_.incumbent(), duel.incumbent_seconds, duel.incumbent_seconds);
  }

  // The verdict also rests on the incumbent's code and, where a baseline stayed, on the variants'.
  std::vector<SourceFile> sources_behind(const Build& winner) const {
    std::vector<const Build*> builds{&winner, &await(bed_.incumbent().build)};
    if (spec_.baseline && !swept_.others.empty())
      builds.push_back(&await(swept_.others[0].contender.build));
    for (const Build* build : bed_.host_functions(bed_.incumbent()).builds_that_shape_a_verdict())
      builds.push_back(build);
    return own_sources(*bed_.target().toolchains.host_code, builds);
  }

  CacheEntry make_entry(const Contender& winner, double seconds,
                        std::optional<double> incumbent_seconds) const {
    require_right_results(bed_, lane_, winner);
    const Build& build = await(winner.build);
    CacheEntry entry{.device = bed_.target().device.model,
                     .workload = bed_.group().key,
                     .best_ms = seconds * 1e3,
                     .exact_only = exact_only_,
                     .cold_cache = spec_.cold_cache,
                     .code_hash = build.compiled.code_hash,
                     .toolkit = bed_.toolchain().description().version,
                     .sources = sources_behind(build)};
    if (spec_.launch && !winner.is_baseline && build.compiled.resources)
      entry.static_shared_bytes = build.compiled.resources->shared_bytes;
    entry.fingerprint = fingerprint_of(spec_, entry.sources);
    if (!winner.is_baseline) entry.parameters = spec_.name_configuration(winner.configuration);
    if (incumbent_seconds) entry.default_ms = *incumbent_seconds * 1e3;
    return entry;
  }

  const SweepResult& swept_;
  const TestBed& searched_;
  TestBed& bed_;
  Lane& lane_;
  const Spec& spec_;
  TrialLog& log_;

  bool exact_only_;
  bool incumbent_works_ = true;
  bool screened_ = false;
  std::deque<const Measured*> candidates_;  // the fastest first
  std::list<Contender> finalists_;
  Decision decision_;
};

}  // namespace

Decision confirm(const SweepResult& swept, const TestBed& searched, TestBed& shipping, Lane& lane,
                 TrialLog& log) {
  const ProfilerRange range("confirm");
  return Confirmation(swept, searched, shipping, lane, log).decide();
}

void warn_of(const Decision& decision, const std::string& subject, const Listener& listener) {
  for (const std::string& warning : decision.warnings)
    listener.warn(fmt::format("{}: {}", subject, warning));
  for (const auto& [configuration, status, message] : decision.rejected) {
    listener.warn(fmt::format("{}: the finalist {} is rejected as {}: {}", subject,
                              to_text(configuration), name_of(status), message));
  }
}

}  // namespace tunewright
