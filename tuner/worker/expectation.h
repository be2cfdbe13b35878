#pragma once

#include <list>

#include "tuner/worker/argument_set.h"
#include "tuner/worker/expected_output.h"
#include "tuner/worker/protocol.h"

namespace tunewright::inline worker {

// The outputs that one call of an oracle gave, and those that files give.
struct Expectation {
  // `poisoned` has just been reset. Throws VariantFailure if `must_write` and the oracle wrote
  // nothing.
  void look_for_poison(const ArgumentSet& poisoned, bool must_write);

  // The first output that differs, of those that no verifier judges.
  const GuardedBuffer* find_mismatch(const Case& test, const ArgumentSet& launched) const;
  std::vector<OutputTraits> contrast(const Case& test, const ArgumentSet& launched) const;

  Call oracle;
  std::string key;
  ExpectedOutputs outputs;
  bool has_poison = false;
};

// That of the case's own oracle call, or else one that differs only in its scalars. A scalar that
// holds a parameter seldom changes the result, and a reference may take minutes.
const Expectation* find_expectation(const std::list<Expectation>& known, const Case& test);

}  // namespace tunewright::inline worker
