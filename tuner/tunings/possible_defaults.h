#pragma once

#include <set>
#include <span>

#include "tuner/cache/tuning_cache.h"

namespace tunewright::inline tuning {

// The valid configurations that a default may be, where it reads a size or the device. A program
// must hold each as compiled code. They are found by trying many values for each of `inputs`, which
// names the axes and `device.` attributes that the default reads, starting from `workloads`.
std::set<NamedValues> possible_defaults(const KernelDefinition& kernel,
                                        std::span<const std::string> inputs,
                                        std::span<const NamedValues> workloads,
                                        std::span<const CachedDevice> devices);

}  // namespace tunewright::inline tuning
