// Finds the span in which a winner may be served, and the sizes at which the default must not be.
#pragma once

#include "tuner/tune/past_failures.h"
#include "tuner/tune/probe_runner.h"

namespace tunewright::inline tune {

struct SizeFailure {
  Workload workload;
  Span span;  // from there to the nearest checks that passed
  Probe probe;
};

struct SizeVerdict {
  Span span;
  std::vector<SizeFailure> failures;
};

struct SizeVerdicts {
  SizeVerdict of_winner;
  std::optional<SizeVerdict> of_default;
  std::string warning;
};

// A failure ends the span. But a winner that fails among the sizes that the default gets right, or
// on a workload that the spec states, is no winner: that throws Disqualified.
SizeVerdicts survey_sizes(const VariantEvaluator& evaluator, ProbeRunner& probes,
                          const KernelDefinition& kernel, const PastFailures& past,
                          const Contender& winner, bool incumbent_works);

}  // namespace tunewright::inline tune
