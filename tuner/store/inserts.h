// The rows that more than one of the store's writers add.
#pragma once

#include <cstdint>

#include "tuner/store/database.h"

namespace tunewright::inline store {

// Runs an INSERT that ends in `RETURNING id`.
std::int64_t returned_id(Statement insert);

std::int64_t insert_run(Sqlite& sqlite, const Run& run);

// Replaces a trial with the same key.
void insert_trial(Sqlite& sqlite, std::int64_t run, const Trial& trial);

}  // namespace tunewright::inline store
