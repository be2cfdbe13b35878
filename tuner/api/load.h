// Builds a spec's launcher as a shared library, and loads it into this process.
#pragma once

#include <optional>
#include <vector>

#include "tuner/codegen/call_signature.h"
#include "tuner/codegen/embedded/call_slot.h"
#include "tuner/compile/context.h"

namespace tunewright::inline api {

struct LoadedKernel {
  CallSignature signature;
  std::vector<CallEntry*> entries;  // by overload; they stay valid until the process ends
};

// Without a cache, the default runs. The build is kept in the compile cache, and is made again only
// when a winner, a source or a compiler has changed. Throws InputError or EnvironmentError.
LoadedKernel load_kernel_library(const fs::path& spec_file, const std::optional<fs::path>& cache,
                                 const Context& context);

}  // namespace tunewright::inline api
