#pragma once

#include "tuner/codegen/shipped_variants.h"
#include "tuner/compile/compile_cache.h"
#include "tuner/support/progress.h"

namespace tunewright::inline codegen {

struct ObjectOptions {
  // What the fallbacks are compiled for, written as in CMAKE_CUDA_ARCHITECTURES.
  std::vector<std::string> architectures;
  CompileSettings settings;
  std::size_t jobs = 1;
};

struct VariantObject {
  std::string bytes;
  std::set<std::filesystem::path> files_read;
};

// One relocatable object with every variant, each compiled as the tuner compiled it. Only their
// entry points are global, so copies of one source cannot clash or be merged by the linker.
// Warns where the machine code is not what was timed. Throws InputError if one does not compile.
VariantObject build_variants(std::span<const ShippedKernel> kernels, const ObjectOptions& options,
                             const Listener& listener);

}  // namespace tunewright::inline codegen
