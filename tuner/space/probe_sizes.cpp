#include "tuner/space/probe_sizes.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tunewright::inline space {
namespace {

constexpr double kLargestExactInteger = 0x1p53;

// A tile is nearly always a parameter, or a product of two or three.
std::set<std::int64_t> likely_tiles(const Configuration& configuration) {
  constexpr std::size_t kMostTiles = 12;
  constexpr std::int64_t kLargestTile = 1 << 16;
  std::set<std::int64_t> tiles{1};
  for (const Value& value : configuration) {
    const auto* factor = std::get_if<std::int64_t>(&value);
    if (factor == nullptr || *factor < 2 || *factor > kLargestTile) continue;
    for (const std::int64_t tile : std::set(tiles)) {
      if (tile * *factor <= kLargestTile && tiles.size() < kMostTiles) tiles.insert(tile * *factor);
    }
  }
  return tiles;
}

double power_of_two_up_to(double size) {
  return size < 1 ? 1 : std::exp2(std::floor(std::log2(size)));
}

std::set<double> likely_strides(double size) {
  constexpr int kLargestCofactor = 4096;
  std::set<double> strides;
  for (int exponent = 1; std::exp2(exponent) <= 4 * size; ++exponent)
    strides.insert(std::exp2(exponent));
  for (int factor = 1; factor <= kLargestCofactor && factor <= size; ++factor) {
    if (std::fmod(size, factor) == 0) strides.insert({static_cast<double>(factor), size / factor});
  }
  return strides;
}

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

double buffer_bytes(const Spec& spec, const Bindings& bindings) {
  double total = 0;
  for (const Argument& argument : spec.arguments) {
    if (!argument.size) continue;
    const auto type = find_type(to_text(argument.type.evaluate(bindings)));
    total +=
        argument.size->number(bindings) * static_cast<double>(type.value_or(DataType()).bytes());
  }
  return total;
}

std::vector<Workload> stated_probes(const Spec& spec, const Workload& tuned) {
  std::vector<Workload> probes;
  for (const NamedValues& given : spec.verify_workloads) {
    if (const auto workload = overlay(spec, tuned, given)) probes.push_back(*workload);
  }
  for (const Workload& other : spec.unselected_workloads) {
    bool shares_winner = true;
    for (std::size_t i = 0; i < tuned.size(); ++i)
      shares_winner &= spec.axes[i].match == Match::scored || other[i] == tuned[i];
    if (shares_winner) probes.push_back(other);
  }
  return probes;
}

std::vector<Workload> farthest_probes(const Spec& spec, const Workload& tuned) {
  std::vector<Workload> probes = stated_probes(spec, tuned);
  for (std::size_t axis = 0; axis < spec.axes.size(); ++axis) {
    if (spec.axes[axis].match != Match::nearest) continue;
    const AxisProbes line(spec, tuned, axis);
    for (const double value : line.step(0, [](const Workload&) { return true; }))
      probes.push_back(line.at(value));
  }
  return probes;
}

AxisProbes::AxisProbes(const Spec& spec, Workload tuned, std::size_t axis)
    : workload_(std::move(tuned)),
      axis_(axis),
      is_float_(std::ranges::any_of(
          spec.workloads,
          [&](const Workload& listed) { return std::holds_alternative<double>(listed[axis]); })),
      sizes_a_buffer_(!is_float_ &&
                      std::ranges::any_of(spec.arguments,
                                          [&](const Argument& argument) {
                                            return argument.size &&
                                                   argument.size->reads(spec.axis_slot(axis));
                                          })),
      sign_(to_double(workload_[axis]) < 0 ? -1 : 1),
      size_(std::abs(to_double(workload_[axis]))),
      strides_(likely_strides(size_)) {
  constexpr double kRoundest = 256;
  const double base = size_ > 0 ? size_ : 1, farthest = reach(spec);
  const double granule = std::clamp(power_of_two_up_to(base) / 8, 1.0, kRoundest);
  for (const double value :
       std::set<double, std::greater<>>{farthest, 4 * base, 3 * base, 2 * base, 1.5 * base}) {
    if (value > farthest) continue;
    const double round = std::ceil(value / granule) * granule;
    steps_.push_back(is_float_ ? std::vector{value}
                               : std::vector{round, round + 3 - std::fmod(round, 2)});
  }
  if (!is_float_) steps_.push_back({size_ + 1});
}

// Beyond the middle, the entry of the next size is the nearer.
double AxisProbes::reach(const Spec& spec) const {
  double next = HUGE_VAL;
  std::vector<Workload> listed = spec.workloads;
  std::ranges::copy(spec.unselected_workloads, std::back_inserter(listed));
  for (Workload& other : listed) {
    const double size = sign_ * to_double(std::exchange(other[axis_], workload_[axis_]));
    if (other == workload_ && size > size_) next = std::min(next, size);
  }
  if (std::isinf(next)) return size_ > 0 ? 4 * size_ : 4;
  return size_ > 0 ? std::sqrt(size_ * next) : next / 2;
}

Workload AxisProbes::at(double value) const {
  Workload workload = workload_;
  workload[axis_] = is_float_ ? Value(value) : Value(static_cast<std::int64_t>(value));
  return workload;
}

std::optional<double> AxisProbes::allowed_from(double wanted, double direction,
                                               const Allowed& allowed) const {
  constexpr int kLongestWalk = 1024;
  const auto fits = [&](double size) {
    return size >= 0 && size < kLargestExactInteger && allowed(at(sign_ * size + 0.0));
  };
  for (int i = 0; i < (is_float_ ? 1 : kLongestWalk); ++i) {
    if (fits(wanted + direction * i)) return wanted + direction * i;
  }
  std::optional<double> nearest;
  for (const double stride : is_float_ ? std::set<double>() : strides_) {
    const double size =
        (direction > 0 ? std::ceil(wanted / stride) : std::floor(wanted / stride)) * stride;
    if ((!nearest || direction * size < direction * *nearest) && fits(size)) nearest = size;
  }
  return nearest;
}

std::set<double> AxisProbes::small_values(const Configuration& configuration,
                                          const Allowed& allowed) const {
  constexpr double kLarge = 1 << 20;
  const double part = std::floor(size_ / (sizes_a_buffer_ && size_ > kLarge ? 16 : 2));
  std::set<double> wanted{0, 1, is_float_ ? size_ / 2 : part + 1 - std::fmod(part, 2)};
  std::erase_if(wanted, [&](double size) { return size > size_; });
  constexpr int kFewValues = 16;
  for (int size = 2; !is_float_ && size_ <= kFewValues && size < size_; ++size) wanted.insert(size);
  if (sizes_a_buffer_) {
    wanted.insert({3, 7, 61, 1021, power_of_two_up_to(size_)});
    for (const std::int64_t tile : likely_tiles(configuration))
      wanted.insert({static_cast<double>(tile - 1), static_cast<double>(tile + 1)});
  }
  std::set<double> values;
  const auto add = [&](double size, double direction) {
    const std::optional<double> found = allowed_from(size, direction, allowed);
    if (found && *found != size_) values.insert(sign_ * *found + 0.0);
  };
  for (const double size : wanted) add(size, 1);
  if (!is_float_) add(size_ - 1, -1);
  return values;
}

std::set<double> AxisProbes::step(std::size_t i, const Allowed& allowed) const {
  std::set<double> values;
  for (const double size : steps_[i]) {
    if (const std::optional<double> found = allowed_from(size, 1, allowed))
      values.insert(sign_ * *found);
  }
  return values;
}

}  // namespace tunewright::inline space
