// Times contenders side by side, so that drift and noise fall on all alike. Every time here is
// the spec's objective.
#pragma once

#include <span>
#include <vector>

#include "tuner/evaluate/variant_evaluator.h"

namespace tunewright::inline evaluate {

// Thrown for a contender that goes wrong.
struct Disqualified : std::exception {
  Disqualified(const Contender& contender, Workload where, Reply why, bool is_of_audit = false)
      : who(&contender), workload(std::move(where)), reply(std::move(why)), in_audit(is_of_audit) {}

  const Contender* who;
  Workload workload;
  Reply reply;
  bool in_audit;  // under conditions that no trial has
};

// Throws unless the reply is ok: Disqualified for whoever is at fault, EnvironmentError for the
// machine, and InputError for the reference.
void require_ok(const VariantEvaluator& evaluator, const Contender& contender,
                const Workload& workload, Reply reply);

// Checks the outputs on every workload of the group.
void require_right_results(const VariantEvaluator& evaluator, Lane& lane,
                           const Contender& contender);

// The median seconds of each over a few rounds.
std::vector<double> run_heats(const VariantEvaluator& evaluator, Lane& lane,
                              std::span<const Contender* const> contenders);

struct Duel {
  bool challenger_won;
  double challenger_seconds;
  double defender_seconds;
};

// On fresh samples: those that made a contender the challenger flatter it.
Duel run_duel(const VariantEvaluator& evaluator, Lane& lane, const Contender& challenger,
              const Contender& defender);

}  // namespace tunewright::inline evaluate
