#include "tuner/space/awkward.h"

#include <algorithm>
#include <set>

#include "tuner/space/space.h"

namespace tunewright {
namespace {

// Verification runs the reference on the host, so it stays small.
constexpr double kLargestBaseBytes = 16 << 20;
constexpr double kAlwaysAffordableBytes = 256 << 10;
constexpr std::int64_t kLargestTile = 1 << 16;
constexpr std::int64_t kLongestSearch = 4096;

class AwkwardSizes {
 public:
  AwkwardSizes(const Spec& spec, const Workload& tuned, const Configuration& configuration,
               const NamedValues& device)
      : spec_(spec), tuned_(tuned), configuration_(configuration), device_(device) {
    for (std::size_t i = 0; i < spec.axes.size(); ++i) {
      const auto sized_by_axis = [&](const Argument& argument) {
        return argument.size && argument.size->reads(spec.axis_slot(i));
      };
      if (spec.axes[i].match == Match::nearest && std::holds_alternative<std::int64_t>(tuned[i]) &&
          std::ranges::any_of(spec.arguments, sized_by_axis)) {
        size_axes_.push_back(i);
      }
    }
  }

  std::vector<Workload> list() {
    if (size_axes_.empty()) return {};
    const Workload base = shrunk();
    // Several sizes may multiply into far more work than their buffers suggest.
    affordable_bytes_ = std::max(2 * bytes(base), kAlwaysAffordableBytes);
    const std::set<std::int64_t> tiles = likely_tiles();
    Workload all_odd = base;
    for (const std::size_t axis : size_axes_) {
      const std::int64_t size = to_integer(base[axis]);
      std::set<std::int64_t> sizes{1, 3, 7, 61, 1021, size / 2, size - 1, size + 1};
      for (const std::int64_t tile : tiles) sizes.insert({tile - 1, tile + 1});
      for (const std::int64_t wanted : sizes) add(base, axis, wanted);
      all_odd[axis] = std::max<std::int64_t>(size - 1, 1);
    }
    add(all_odd, size_axes_[0], to_integer(all_odd[size_axes_[0]]));
    return {found_.begin(), found_.end()};
  }

  bool allowed(const Workload& workload) const {
    return spec_.unmet_requirement(workload, device_) == nullptr &&
           Space(spec_, {workload}, device_).violated(configuration_) == nullptr;
  }

 private:
  // Negative where the spec's sizes make no sense.
  double bytes(const Workload& workload) const {
    const Bindings bindings = spec_.bind(configuration_, workload, device_);
    double total = 0;
    for (const Argument& argument : spec_.arguments) {
      if (!argument.size) continue;
      const auto type = find_scalar_type(to_text(argument.type.evaluate(bindings)));
      const double count = argument.size->number(bindings);
      if (count < 0) return -1;
      total += count * static_cast<double>(info(type.value_or(ScalarType::u8)).bytes);
    }
    return total;
  }

  Workload shrunk() const {
    Workload workload = tuned_;
    while (bytes(workload) > kLargestBaseBytes) {
      Value& largest = workload[*std::ranges::max_element(
          size_axes_, {}, [&](std::size_t axis) { return to_integer(workload[axis]); })];
      if (to_integer(largest) <= 1) break;
      largest = to_integer(largest) / 2;
    }
    return workload;
  }

  // A tile is nearly always a parameter, or a product of two or three.
  std::set<std::int64_t> likely_tiles() const {
    constexpr std::size_t kMostTiles = 12;
    std::set<std::int64_t> tiles{1};
    for (const Value& value : configuration_) {
      const auto* factor = std::get_if<std::int64_t>(&value);
      if (factor == nullptr || *factor < 2 || *factor > kLargestTile) continue;
      for (const std::int64_t tile : std::set(tiles)) {
        if (tile * *factor <= kLargestTile && tiles.size() < kMostTiles)
          tiles.insert(tile * *factor);
      }
    }
    return tiles;
  }

  void add(Workload workload, std::size_t axis, std::int64_t wanted) {
    if (wanted < 1) return;
    for (std::int64_t size = wanted; size < wanted + kLongestSearch; ++size) {
      workload[axis] = size;
      try {
        if (!allowed(workload)) continue;
        const double needed = bytes(workload);
        if (workload != tuned_ && needed >= 0 && needed <= affordable_bytes_)
          found_.insert(workload);
        return;
      } catch (const ExpressionError&) {
        continue;  // the spec was not written for this size
      }
    }
  }

  const Spec& spec_;
  const Workload& tuned_;
  const Configuration& configuration_;
  const NamedValues& device_;
  std::vector<std::size_t> size_axes_;
  double affordable_bytes_ = 0;
  std::set<Workload> found_;
};

std::optional<Workload> overlay(const Spec& spec, Workload workload, const NamedValues& given) {
  for (std::size_t i = 0; i < workload.size(); ++i) {
    const Value* value = find_value(given, spec.axes[i].name);
    if (value == nullptr) continue;
    if (spec.axes[i].compiled_in && *value != workload[i]) return std::nullopt;
    workload[i] = *value;
  }
  return workload;
}

}  // namespace

bool is_resizable(const Spec& spec) {
  return std::ranges::none_of(spec.arguments, [&](const Argument& argument) {
    return !argument.expect.empty() ||
           (!argument.fill.file.empty() && spec.reads_workload(*argument.size));
  });
}

std::vector<Workload> verification_workloads(const Spec& spec, const Workload& tuned,
                                             const Configuration& configuration,
                                             const NamedValues& device) {
  if (!is_resizable(spec)) return {};
  AwkwardSizes sizes(spec, tuned, configuration, device);
  if (!spec.verify_workloads) return sizes.list();
  std::vector<Workload> workloads;
  for (const NamedValues& given : *spec.verify_workloads) {
    const auto workload = overlay(spec, tuned, given);
    if (workload && sizes.allowed(*workload)) workloads.push_back(*workload);
  }
  return workloads;
}

}  // namespace tunewright
