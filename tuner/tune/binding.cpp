#include "tuner/tune/binding.h"

#include <algorithm>
#include <map>
#include <set>

namespace tunewright::inline tune {
namespace {

// CUDA's UUIDs hold also across containers that have host names of their own. Some OpenCL drivers
// make theirs from the slot, so that equal machines have equal ones.
std::string card_of(const DeviceInfo& device, const std::string& machine) {
  return device.has_global_uuid ? device.uuid : machine + " " + device.uuid;
}

void keep_selected(std::vector<RankDevices>& ranks, const std::vector<std::string>& selectors) {
  std::vector<DeviceInfo> everywhere;
  for (const RankDevices& rank : ranks) {
    for (const DeviceInfo& device : rank.visible) {
      if (std::ranges::count(everywhere, device.uuid, &DeviceInfo::uuid) == 0)
        everywhere.push_back(device);
    }
  }
  for (RankDevices& rank : ranks) {
    std::set<std::string> chosen;
    for (const std::string& selector : selectors) {
      const bool is_index = selector.find_first_not_of("0123456789") == std::string::npos;
      chosen.insert(select_device(is_index ? rank.visible : everywhere, selector).uuid);
    }
    std::erase_if(rank.visible,
                  [&](const DeviceInfo& device) { return !chosen.contains(device.uuid); });
  }
}

// Beside GPUs the processor is busy compiling, so it is a device only where it is asked for by
// name.
void prefer_gpus(std::vector<RankDevices>& ranks) {
  const auto is_cpu = [](const DeviceInfo& device) { return device.is_cpu; };
  const auto has_no_gpu = [&](const RankDevices& rank) {
    return std::ranges::all_of(rank.visible, is_cpu);
  };
  if (std::ranges::all_of(ranks, has_no_gpu)) return;
  for (RankDevices& rank : ranks) std::erase_if(rank.visible, is_cpu);
}

}  // namespace

std::vector<DeviceSlot> bind_devices(std::vector<RankDevices> ranks,
                                     const std::vector<std::string>& selectors) {
  if (selectors.empty() || std::ranges::count(selectors, "all") != 0) {
    prefer_gpus(ranks);
  } else {
    keep_selected(ranks, selectors);
  }
  std::vector<DeviceSlot> slots;
  std::set<std::string> taken;
  const auto take = [&](std::size_t rank, const DeviceInfo& device) {
    if (!taken.insert(card_of(device, ranks[rank].machine)).second) return false;
    slots.push_back({rank, device});
    return true;
  };
  const auto take_any = [&](std::size_t rank) {
    return std::ranges::any_of(ranks[rank].visible,
                               [&](const DeviceInfo& device) { return take(rank, device); });
  };

  std::map<std::string, std::size_t> local_ranks;
  std::vector<std::size_t> without_slot;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const std::size_t local = local_ranks[ranks[rank].machine]++;
    const std::vector<DeviceInfo>& visible = ranks[rank].visible;
    if (local >= visible.size() || !take(rank, visible[local])) without_slot.push_back(rank);
  }
  for (const std::size_t rank : without_slot) take_any(rank);
  for (bool dealing = !selectors.empty(); dealing;) {
    dealing = false;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) dealing |= take_any(rank);
  }
  std::ranges::stable_sort(slots, {}, &DeviceSlot::rank);
  return slots;
}

std::vector<std::size_t> share_cores(std::span<const HostInfo> ranks) {
  std::map<std::pair<std::string, int>, std::vector<std::size_t>> users;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    for (const int core : ranks[rank].cores) users[{ranks[rank].machine, core}].push_back(rank);
  }
  std::vector<std::size_t> counts(ranks.size());
  for (const auto& [core, sharing] : users) {
    ++counts[*std::ranges::min_element(sharing, {},
                                       [&](std::size_t rank) { return counts[rank]; })];
  }
  // A rank may be the only one that can compile for its device.
  for (std::size_t& count : counts) count = std::max<std::size_t>(count, 1);
  return counts;
}

}  // namespace tunewright::inline tune
