// The includes, definitions and flags with which a project builds a source.
#pragma once

#include "tuner/spec/scope.h"

namespace tunewright::inline spec {

// A build that has a compile_commands.json of its own names it here, and it replaces the spec's.
inline constexpr const char* kCompileCommandsVariable = "TUNEWRIGHT_COMPILE_COMMANDS";

// One entry of a compile_commands.json.
struct ProjectCommand {
  std::filesystem::path folder, source;
  std::vector<std::string> words;  // with the content of response files in their place
};

// These two throw InputError for a file that is not of this format.
std::vector<std::filesystem::path> compiled_sources(const std::filesystem::path& file);
// The first entry for `source`, or nothing.
std::optional<ProjectCommand> find_compile_command(const std::filesystem::path& file,
                                                   const std::filesystem::path& source);

// Adds what shapes the machine code to the spec's `project` and `include_dirs`. Outputs, warnings,
// debugging and the GPU's architecture are left out.
void take_project_settings(const ProjectCommand& command, Spec& spec);

void read_compile_commands(const YamlNode& node, Spec& spec);

// Each is NAME or NAME=VALUE. They replace the spec's own, but for those that it tunes or that
// depend on the workload.
Spec with_definitions(Spec spec, const std::vector<std::string>& definitions);

}  // namespace tunewright::inline spec
