// What a winner was measured on, in a form that holds in any checkout and on any machine.
#pragma once

#include "tuner/cache/tuning_cache.h"
#include "tuner/compile/build.h"

namespace tunewright::inline compile {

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
