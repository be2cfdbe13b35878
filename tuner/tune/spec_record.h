#pragma once

#include "tuner/spec/spec.h"
#include "tuner/store/database.h"

namespace tunewright {

SpecRecord record_of(const Spec& spec);

// Results are kept by the spec's name. Throws InputError if the database has them for another spec
// of this name, which is still there and tunes other code.
void require_own_name(const Spec& spec, Database& database);

}  // namespace tunewright
