// Compiling a spec's variants without running them, and so without a device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tuner/evaluate/peer.h"
#include "tuner/spec/spec.h"
#include "tuner/support/progress.h"

namespace tunewright::inline evaluate {

struct CompileOptions {
  std::optional<std::string> architecture;  // nothing: that of the first device
  std::optional<std::size_t> budget;  // configurations for each workload; overrides the spec's
  std::uint64_t seed = 0;
  std::size_t jobs = usable_cores();
};

struct CompiledVariant {
  NamedValues workload;  // the axes that are compiled in
  NamedValues configuration;
  Build build;
};

struct CompileSummary {
  std::string architecture;
  std::string toolkit;
  std::vector<CompiledVariant> variants;
};

// Builds the default and a random sample of the space as production would, for each combination of
// the axes that are compiled in.
CompileSummary compile_variants(Spec spec, const CompileOptions& options, const Context& context);

// The attributes of the first device, or none with a warning if there is no device and the spec
// reads one.
NamedValues attributes_if_present(const Spec& spec, const Listener& listener);

}  // namespace tunewright::inline evaluate
