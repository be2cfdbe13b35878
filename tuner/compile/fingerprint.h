// What a winner was measured on, in a form that holds in any checkout and on any machine.
#pragma once

#include "tuner/cache/tuning_cache.h"
#include "tuner/compile/build.h"

namespace tunewright::inline compile {

// The flags of `compile_commands` count as a source of this name. They differ between checkouts and
// builds in ways that mostly leave the machine code the same, as an edit of a comment does.
inline constexpr const char* kProjectFlags = "<the project's flags>";
std::string digest_of_project_flags(const Spec& spec);

// The files that the builds read, but for the system's and the toolkit's.
std::vector<SourceFile> own_sources(const Toolchain& host_code,
                                    std::span<const Build* const> builds);

// The file that such a name means today.
std::optional<fs::path> locate_source(const Spec& spec, const std::string& name);

// Of the sources, and of all in the spec that says how they are built, called, fed and judged.
std::string fingerprint_of(const Spec& spec, const std::vector<SourceFile>& sources);

// Of the same without any source, and of how the spec calls its reference.
std::string fingerprint_with_reference(const Spec& spec);

}  // namespace tunewright::inline compile
