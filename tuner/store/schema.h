#pragma once

#include <filesystem>

#include "tuner/store/sqlite.h"

namespace tunewright {

// Brings a results database to the current version, or makes an empty file into one if
// `may_create`. Throws InputError for another program's database, or a newer Tunewright's.
void prepare_schema(Sqlite& database, const std::filesystem::path& file, bool may_create);

}  // namespace tunewright
