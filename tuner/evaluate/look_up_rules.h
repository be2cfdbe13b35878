#pragma once

#include "tuner/cache/formulas.h"

namespace tunewright::inline evaluate {

// What a look-up would let run, whatever the entries. It evaluates the look-up's own
// formulas, so that the tuner checks what production would use.
class LookUpRules {
 public:
  explicit LookUpRules(KernelDefinition kernel);

  const KernelDefinition& kernel() const { return kernel_; }

  // No parameters stand for the baseline.
  bool allows(const std::optional<NamedValues>& parameters, const NamedValues& workload,
              const NamedValues& attributes) const;

  // The default's parameters, unless they cannot run there.
  std::optional<NamedValues> default_at(const NamedValues& workload,
                                        const NamedValues& attributes) const;

 private:
  std::vector<Scalar> evaluate(const Formulas& formulas, const NamedValues& parameters,
                               const NamedValues& workload, const NamedValues& attributes) const;

  KernelDefinition kernel_;
  Formulas given_;
  Formulas defaults_;
};

}  // namespace tunewright::inline evaluate
