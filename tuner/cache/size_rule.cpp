#include <algorithm>

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

using tunings::detail::RuleNode;

std::optional<std::vector<std::uint32_t>> SizeRule::positions_in(
    const std::vector<CacheEntry>& entries) const {
  std::map<NamedValues, std::uint32_t> served;
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    if (entries[i].device == device && entries[i].doubt.empty()) served[entries[i].workload] = i;
  }
  std::vector<std::uint32_t> positions;
  for (const auto& [workload, parameters] : members) {
    const auto found = served.find(workload);
    if (found == served.end() || entries[found->second].parameters != parameters)
      return std::nullopt;
    positions.push_back(found->second);
  }
  return positions;
}

std::vector<RuleNode> SizeRule::placed(std::vector<RuleNode> nodes,
                                       const std::vector<std::uint32_t>& positions) {
  for (RuleNode& node : nodes) {
    if (node.is_leaf()) node.next = positions[node.next];
  }
  return nodes;
}

}  // namespace tunewright
