// A kernel of a cache, arranged as a program compiles it.
#pragma once

#include <span>

#include "tuner/cache/tuning_cache.h"

namespace tunewright::inline tuning {

// One combination of the axes that are compiled in. Another's winners might not even compile for
// it.
struct Block {
  NamedValues compiled_axes;
  std::vector<CacheEntry> entries;
  // What the default may be at other sizes or on other devices, beside the type `Default`.
  std::vector<NamedValues> other_defaults;
  // The winners and those, each once; nothing for the baseline.
  std::vector<std::optional<NamedValues>> variants;

  std::size_t variant_of(const std::optional<NamedValues>& parameters) const;
  void add_variant(const std::optional<NamedValues>& parameters);
};

struct KernelCode {
  // Leaves out the entries that are in doubt. `more_workloads` add blocks that have no entries.
  KernelCode(const CachedKernel& kernel, std::span<const CachedDevice> all_devices,
             std::span<const NamedValues> more_workloads = {});

  // By input of the default's formulas: the axis or `device.` attribute, or "" if it is not read.
  std::vector<std::string> inputs_of_default() const;

  // A type cannot depend on what is known only at run time, so the kernel's first workload and
  // model stand in for that in `Default`. Throws InputError if there is none.
  const Value& stand_in(const std::string& name) const;

  NamedValues default_of(const Block& block) const;

  // A field does not tell false from 0.
  bool is_flag(std::size_t parameter) const;

  const NamedValues& attributes_of(const DeviceModel& model) const;

  KernelDefinition definition;
  std::vector<CachedDevice> devices;  // those with entries or failures
  std::vector<Failure> default_failures;
  std::vector<Block> blocks;
  std::vector<SizeRule> rules;  // for untuned sizes; those that have ended are passed over
  std::string launcher;         // its text, if it has one

 private:
  void add_other_defaults(std::span<const NamedValues> workloads);

  std::optional<NamedValues> first_workload_;
};

}  // namespace tunewright::inline tuning
