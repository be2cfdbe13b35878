#pragma once

#include <vector>

#include "tuner/worker/protocol.h"

namespace tunewright::inline worker {

// The compiled code that a case needs, which has to be sent along with it to another machine.
inline std::vector<Executable*> executables_in(Case& test) {
  std::vector<Executable*> all{&test.call.code};
  if (test.oracle) all.push_back(&test.oracle->code);
  if (test.setup) all.push_back(&test.setup->call.code);
  if (test.oracle_setup) all.push_back(&test.oracle_setup->call.code);
  if (test.verifier) all.push_back(&test.verifier->code);
  return all;
}

}  // namespace tunewright::inline worker
