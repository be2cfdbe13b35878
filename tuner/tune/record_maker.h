#pragma once

#include "tuner/tune/sweep.h"

namespace tunewright::inline tune {

// Makes what a cache keeps of the contenders of one confirmation.
class RecordMaker {
 public:
  RecordMaker(const VariantEvaluator& shipping, const SweepResult& swept)
      : evaluator_(shipping), swept_(swept) {}

  // With no times and no span.
  CacheEntry entry(const Contender& contender) const;

  Failure failure(const Contender& contender, const Workload& workload, Span span,
                  const Reply& reply, bool of_default);

 private:
  std::vector<SourceFile> sources_behind(const Build& winner) const;

  const VariantEvaluator& evaluator_;
  const SweepResult& swept_;
  std::optional<CacheEntry> of_incumbent_;
};

Failure failure_for(CacheEntry record, const std::string& who, const NamedValues& workload,
                    Status status);

Standing standing_of(const VariantEvaluator& evaluator, const Contender& contender,
                     std::optional<double> time_ms);

}  // namespace tunewright::inline tune
