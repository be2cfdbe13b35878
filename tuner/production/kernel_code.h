// A kernel of a cache, arranged as a program compiles it.
#pragma once

#include <span>

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// One combination of the axes that are compiled in. Another's winners might not even compile for
// it.
struct Block {
  NamedValues compiled_axes;
  std::vector<CacheEntry> entries;
  std::vector<std::optional<NamedValues>> winners;  // each once; nothing for the baseline

  std::size_t variant_of(const CacheEntry& entry) const;
};

struct KernelCode {
  // `more_workloads` add blocks that have no entries.
  KernelCode(const CachedKernel& kernel, std::span<const CachedDevice> all_devices,
             std::span<const NamedValues> more_workloads = {});

  // By input of the default's formulas: the axis or `device.` attribute, or "" if it is not read.
  std::vector<std::string> inputs_of_default() const;

  // A type cannot depend on what is known only at run time, so the kernel's first entry stands in
  // for that in the default. Throws InputError if there is none.
  const Value& stand_in(const std::string& name) const;

  // Where something stands in, so that a header's default can differ from the library's.
  std::optional<std::string> warning_of_default() const;

  NamedValues default_of(const Block& block) const;

  // A field does not tell false from 0.
  bool is_flag(std::size_t parameter) const;

  const NamedValues& attributes_of(const DeviceModel& model) const;

  KernelDefinition definition;
  std::vector<CachedDevice> devices;  // those with entries
  std::vector<Block> blocks;
  std::string launcher;  // its text, if it has one
};

NamedValues compiled_axes_of(const KernelDefinition& kernel, const NamedValues& workload);

}  // namespace tunewright
