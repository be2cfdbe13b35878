// The rules of a look-up that the library and generated headers share. Headers hold a copy.
#ifndef TUNEWRIGHT_RULES_H
#define TUNEWRIGHT_RULES_H

#include <optional>
#include <tuple>

#include "tuner/cache/device_model.h"
#include "tuner/expression/scalar.h"

namespace tunewright {

namespace scalar {

constexpr Scalar count_up_to(Scalar a, Scalar most) {
  a = whole(a);
  const bool outside = a.ok() && (a.integer() < 0 || (most.ok() && order(a, most) > 0));
  return outside ? Scalar::failure("past the limits of a launch") : a;
}

}  // namespace scalar

namespace tunings {

enum class Match {
  exact,         // tuned on this device model and workload
  nearest,       // on this model, for another workload
  architecture,  // on another model of this architecture
  none,          // no entry fits, so the baseline or the default was chosen
  unsupported,   // nothing is valid for this workload, or what is has failed there
};

constexpr const char* match_name(Match match) {
  constexpr const char* kNames[] = {"exact", "nearest", "architecture", "none", "unsupported"};
  return kNames[static_cast<int>(match)];
}

struct Extent {
  unsigned x = 0, y = 0, z = 0;

#ifdef __CUDACC__
  operator dim3() const { return {x, y, z}; }
#endif
};

struct Launch {
  bool known = false;  // not for a `function:`, nor where it reads something that was not given
  Extent grid, block;
  unsigned shared_bytes = 0;
};

namespace detail {

inline constexpr Scalar kUnknown(Scalar::Kind::unknown, "it reads something that was not given");

// A condition that reads what is not known of the device is skipped.
constexpr bool is_satisfied(Scalar condition) {
  return condition.holds() || condition.kind() == Scalar::Kind::unknown;
}

// The grid, the block and the shared bytes, while they are being evaluated.
struct LaunchNumbers {
  // False if `value` makes the launch impossible.
  constexpr bool set(std::size_t i, Scalar value) {
    if (value.is_integer()) numbers[i] = static_cast<unsigned>(value.integer());
    if (!value.is_integer()) known = false;
    return value.is_integer() || value.kind() == Scalar::Kind::unknown;
  }

  constexpr Launch launch() const {
    return {known,
            {numbers[0], numbers[1], numbers[2]},
            {numbers[3], numbers[4], numbers[5]},
            numbers[6]};
  }

  unsigned numbers[7]{};
  bool known = false;
};

// The product of these over the axes orders entries as the sum of |log ratio| does. Across zero,
// where there is no ratio, all is further than that.
constexpr double ratio(double a, double b) {
  const double low = a < b ? a : b, high = a > b ? a : b;
  if (low > 0) return high / low;
  if (low == high) return 1;
  return high < 0 ? low / high : 0x1p70 * (1 + high - low);
}

// A driver's update moves a card's memory a little, and ECC by a sixteenth. Cards that are sold
// under one name differ by more.
inline constexpr double kSameMemoryRatio = 1.125;

// The lower, the sooner a model's entries serve a device. The first member is false for its own.
using ModelRank = std::tuple<bool, double, bool, double>;

template <class Model>
std::optional<ModelRank> rank_model(const DeviceModel& device, const Model& tuned_on) {
  if (device.backend != tuned_on.backend) return std::nullopt;
  const bool renamed =
      hardware_name(device.backend, device.name) != hardware_name(device.backend, tuned_on.name);
  const bool same_cpu =
      !renamed && is_opencl_cpu(device.architecture) && is_opencl_cpu(tuned_on.architecture);
  if (device.architecture != tuned_on.architecture && !same_cpu) return std::nullopt;
  const double size = ratio(static_cast<double>(device.multiprocessors),
                            static_cast<double>(tuned_on.multiprocessors));
  const double memory =
      ratio(static_cast<double>(device.memory_bytes), static_cast<double>(tuned_on.memory_bytes));
  return ModelRank{renamed || size != 1 || (memory > kSameMemoryRatio && !same_cpu), size, renamed,
                   memory};
}

constexpr Match match_of(const ModelRank& rank, double distance) {
  if (std::get<0>(rank)) return Match::architecture;
  return distance == 1 ? Match::exact : Match::nearest;
}

inline Scalar model_attribute(const DeviceModel& model, std::string_view name) {
  if (name == "multiprocessors") return Scalar::of(model.multiprocessors);
  if (name == "memory_bytes" && model.memory_bytes > 0) return Scalar::of(model.memory_bytes);
  if (name == "architecture") return Scalar::of(model.architecture.c_str());
  return name == "name" ? Scalar::of(model.name.c_str()) : kUnknown;
}

}  // namespace detail
}  // namespace tunings
}  // namespace tunewright

#endif
