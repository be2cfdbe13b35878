#include "tuner/worker/launch_graph.h"

#include <algorithm>
#include <map>

namespace tunewright::inline worker {
namespace {

bool is_inout(const std::optional<GuardedBuffer>& buffer) {
  return buffer && buffer->argument().role == Role::inout;
}

std::size_t count_launches(const ArgumentSet& arguments, double seconds_of_one) {
  constexpr double kWantedSeconds = 500e-6, kMostCopiedBytes = 64 << 20, kFewest = 2, kMost = 32;
  double bytes = 1;
  for (const auto& buffer : arguments.buffers())
    bytes += is_inout(buffer) ? static_cast<double>(buffer->data().size()) : 0;
  return static_cast<std::size_t>(std::clamp(
      std::min(kWantedSeconds / seconds_of_one, kMostCopiedBytes / bytes), kFewest, kMost));
}

}  // namespace

LaunchGraph::LaunchGraph(Device& device, ArgumentSet& arguments, double seconds_of_one)
    : device_(device), launches_(count_launches(arguments, seconds_of_one)) {
  // What may be read around a guarded buffer may be read around its copy.
  constexpr std::size_t kBefore = GuardedBuffer::kFrontGuardBytes,
                        kAfter = GuardedBuffer::kRearGuardBytes;
  std::vector<std::map<std::size_t, std::byte*>> addresses(launches_);
  for (std::size_t i = 0; i < arguments.buffers().size(); ++i) {
    if (!is_inout(arguments.buffers()[i])) continue;
    const Region original = arguments.buffers()[i]->data();
    const std::size_t stride = (kBefore + original.size() + kAfter + 255) / 256 * 256;
    const Memory memory = device.allocate(stride * (launches_ - 1));
    for (std::size_t launch = 0; launch + 1 < launches_; ++launch) {
      addresses[launch][i] = memory.get() + launch * stride + kBefore;
      copies_.push_back({original.data(), {addresses[launch][i], original.size()}, memory});
    }
  }
  replay_ = device.record_graph([&] {
    for (const auto& moved : addresses) arguments.launch(moved);
  });
}

void LaunchGraph::restore() const {
  for (const Copy& copy : copies_) device_.copy(copy.region, copy.original);
}

}  // namespace tunewright::inline worker
