// A first spec for a kernel, from its source alone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tunewright::draft {

struct DraftRequest {
  std::filesystem::path source;
  std::optional<std::string> kernel;  // may be left out where the source has one
  std::filesystem::path spec_folder;  // which paths are to be relative to
  std::filesystem::path schema;
};

struct DraftedSpec {
  std::string kernel;
  std::string backend;
  std::string yaml;                // a valid spec, in which a comment marks each guess
  std::vector<std::string> to_do;  // what is known to stand between it and tuning
};

// Throws InputError.
DraftedSpec draft_spec(const DraftRequest& request);

}  // namespace tunewright::draft
