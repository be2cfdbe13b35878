// The names that a look-up's workload may have: the axes, then `block` for `block: auto`.
#pragma once

#include <algorithm>

#include "tuner/cache/formulas.h"
#include "tuner/expression/suggest.h"

namespace tunewright {

inline std::vector<std::string> axis_names(const KernelDefinition& kernel) {
  std::vector<std::string> names;
  names.reserve(kernel.axes.size());
  for (const CachedAxis& axis : kernel.axes) names.push_back(axis.name);
  return names;
}

// Where that value stands in a frame. Throws CacheError.
inline std::size_t place_in_frame(const KernelDefinition& kernel, const std::string& name) {
  std::vector<std::string> known = axis_names(kernel);
  if (chooses_block_by_occupancy(kernel)) known.emplace_back("block");
  const std::size_t place = std::ranges::find(known, name) - known.begin();
  if (place < known.size()) return place;
  throw CacheError(kernel.name + ": " + unknown_name("axis", name, known),
                   CacheError::Kind::not_found);
}

}  // namespace tunewright
