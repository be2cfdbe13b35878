// Which rank uses which devices and how many cores.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tuner/evaluate/peer.h"

namespace tunewright::inline tune {

struct RankDevices {
  std::string machine;
  std::vector<DeviceInfo> visible;
};

struct DeviceSlot {
  std::size_t rank;
  DeviceInfo device;
};

// A card goes to one rank, however many see it. With no selectors a rank gets one card at most;
// else the chosen ones are dealt out. A selector is "all", an index, or the start of a UUID.
std::vector<DeviceSlot> bind_devices(std::vector<RankDevices> ranks,
                                     const std::vector<std::string>& selectors);

// How many compilers each rank runs: a core counts for one of those that may use it.
std::vector<std::size_t> share_cores(std::span<const HostInfo> ranks);

}  // namespace tunewright::inline tune
