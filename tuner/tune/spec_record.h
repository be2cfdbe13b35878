#pragma once

#include "tuner/compile/context.h"
#include "tuner/store/database.h"

namespace tunewright::inline tune {

SpecRecord record_of(const Spec& spec);

// Results are kept by the spec's name. Throws InputError if the database has them for another spec
// of this name, which is still there and tunes other code.
void require_own_name(const Spec& spec, Database& database, const Context& context);

}  // namespace tunewright::inline tune
