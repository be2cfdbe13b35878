#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tuner/store/records.h"

namespace tunewright::inline store {

// Marks the runs that were measured elsewhere. No device of ours has this back end.
inline constexpr const char* kImportedBackend = "imported";

struct ImportedRun {
  KernelDefinition definition;
  std::string device;
  std::string source;  // stored in place of the toolkit
  std::vector<Trial> trials;
};

// Stores all in one transaction, but for the trials that are there already, and the runs that
// have no others. Returns how many trials were new in each run.
std::vector<std::size_t> store_imported(const std::filesystem::path& database,
                                        std::span<const ImportedRun> runs);

}  // namespace tunewright::inline store
