#include "tuner/tunings/possible_defaults.h"

#include <algorithm>

#include "tuner/cache/formulas.h"
#include "tuner/evaluate/look_up_rules.h"
#include "tuner/judge/random_bits.h"

namespace tunewright::inline tuning {
namespace {

// Small numbers, powers of two and the kernel's own constants, each with its neighbours.
std::vector<std::int64_t> telling_values(const KernelDefinition& kernel) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 48;
  std::set<std::int64_t> centres, values;
  for (std::int64_t value = 1; value <= kLargest; value = value < 64 ? value + 1 : 2 * value)
    centres.insert(value);
  for (const Formulas::Step& step : Formulas(kernel, Formulas::Parameters::defaults).steps) {
    const auto* constant = step.constant ? std::get_if<std::int64_t>(&*step.constant) : nullptr;
    if (constant != nullptr && *constant > 0 && *constant < kLargest) centres.insert(*constant);
  }
  for (const std::int64_t centre : centres) values.insert({centre - 1, centre, centre + 1});
  return {values.begin(), values.end()};
}

void set_number(NamedValues& among, const std::string& wanted, std::int64_t number) {
  for (auto& [name, value] : among) {
    if (name == wanted && !is_name(value))
      value = std::holds_alternative<bool>(value) ? Value(number % 2 == 0) : Value(number);
  }
}

}  // namespace

std::set<NamedValues> possible_defaults(const KernelDefinition& kernel,
                                        std::span<const std::string> inputs,
                                        std::span<const NamedValues> workloads,
                                        std::span<const CachedDevice> devices) {
  std::vector<std::string> varying;
  std::ranges::copy_if(inputs, std::back_inserter(varying), [&](const std::string& name) {
    const auto axis = std::ranges::find(kernel.axes, name, &CachedAxis::name);
    return !name.empty() && (axis == kernel.axes.end() || !axis->compiled_in);
  });
  if (varying.empty() || workloads.empty()) return {};

  // Each input is left alone in half of the draws, so that one or several of them vary.
  constexpr std::size_t kDraws = 20'000;
  const std::vector<std::int64_t> values = telling_values(kernel);
  LookUpRules rules(kernel);
  std::set<NamedValues> found;
  for (std::size_t draw = 0; draw < kDraws; ++draw) {
    NamedValues workload = workloads[draw % workloads.size()];
    NamedValues attributes =
        devices.empty() ? NamedValues() : devices[random_bits(0, draw) % devices.size()].attributes;
    for (std::size_t i = 0; i < varying.size(); ++i) {
      const std::uint64_t bits = random_bits(i + 1, draw);
      const bool of_device = varying[i].starts_with("device.");
      if (bits % 2 == 0) continue;
      set_number(of_device ? attributes : workload,
                 varying[i].substr(of_device ? varying[i].find('.') + 1 : 0),
                 values[bits / 2 % values.size()]);
    }
    const std::optional<NamedValues> parameters = rules.default_at(workload, attributes);
    if (parameters && !found.contains(*parameters) &&
        rules.allows(parameters, workload, attributes))
      found.insert(*parameters);
  }
  return found;
}

}  // namespace tunewright::inline tuning
