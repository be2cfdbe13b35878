// A first spec for a kernel, from its source and its project's build.
#pragma once

#include "tuner/compile/context.h"

namespace tunewright::draft {

struct DraftRequest {
  fs::path source;
  std::optional<std::string> kernel;         // may be left out where the source has one
  std::optional<fs::path> compile_commands;  // else it is looked for above the source
  fs::path spec_folder;                      // which paths are to be relative to
  fs::path schema;
};

struct DraftedSpec {
  std::string kernel, backend;
  std::string yaml;                // a valid spec, in which a comment marks each guess and each gap
  std::vector<std::string> to_do;  // what is known to stand between it and tuning
};

// It compiles the draft, and learns from the errors which macros and headers are missing. Throws
// InputError.
DraftedSpec draft_spec(const DraftRequest& request, const Context& context);

// What has been found out before one round of drafting.
struct Findings {
  std::optional<fs::path> compile_commands, like;
  std::vector<fs::path> include_dirs;
  Command flags;  // for the preprocessor
  std::vector<std::string> undeclared, to_do;
};

DraftedSpec write_draft(const DraftRequest& request, const Findings& findings);

}  // namespace tunewright::draft
