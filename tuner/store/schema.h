#pragma once

#include <filesystem>

#include "tuner/store/sqlite.h"

namespace tunewright::inline store {

// The first version that has the history's tables.
inline constexpr std::size_t kHistoryVersion = 2;
// The first whose trials have their conditions and versions, and whose runs name their spec.
inline constexpr std::size_t kEvidenceVersion = 3;

// Returns the version of a results database. If `may_create`, an older one or an empty file is
// first brought to the current version. Otherwise the file stays as it is, which works because
// versions only add tables and columns. Throws InputError for another program's database, or a
// newer Tunewright's.
std::size_t prepare_schema(Sqlite& database, const std::filesystem::path& file, bool may_create);

}  // namespace tunewright::inline store
