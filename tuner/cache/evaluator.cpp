#include "tuner/cache/evaluator.h"

#include <algorithm>

namespace tunewright {

Evaluator::Evaluator(const Formulas& formulas, const std::vector<bool>& late, const Goals& goals)
    : formulas_(formulas),
      goals_(goals),
      places_(formulas.steps.size()),
      early_values_(formulas.steps.size(), tunings::detail::kUnknown),
      first_result_(formulas.block_input + 1) {
  std::vector<Formulas::Slot> wanted = goals.conditions;
  wanted.insert(wanted.end(), goals.launch.begin(), goals.launch.end());
  wanted.insert(wanted.end(), goals.outputs.begin(), goals.outputs.end());
  divide_steps(formulas.needed_for(wanted), late);
  if (first_result_ + late_steps_.size() > std::tuple_size_v<Frame>) {
    throw CacheError("a look-up would take over " + std::to_string(std::tuple_size_v<Frame>) +
                     " operations");
  }
  for (const Formulas::Slot slot : goals.conditions) {
    if (is_late(slot)) late_conditions_.push_back(places_[slot]->index);
  }
  for (std::size_t i = 0; i < goals.launch.size(); ++i) {
    if (is_late(goals.launch[i])) late_launch_.emplace_back(i, places_[goals.launch[i]]->index);
  }
  for (const Formulas::Slot slot : goals.outputs) outputs_.push_back(place_of(slot));
}

Evaluator::Place Evaluator::place_of(Formulas::Slot slot) {
  if (!places_[slot]) {
    places_[slot] = Place{0, static_cast<std::uint32_t>(kept_.size())};
    kept_.push_back(slot);
  }
  return *places_[slot];
}

void Evaluator::divide_steps(const std::vector<bool>& needed, const std::vector<bool>& late) {
  for (Formulas::Slot slot = 0; slot < needed.size(); ++slot) {
    const auto& [operation, operands, input, constant] = formulas_.steps[slot];
    if (!needed[slot]) continue;
    if (input && *input < late.size() && late[*input]) {
      places_[slot] = Place{1, static_cast<std::uint32_t>(*input)};
    } else if (operation != nullptr &&
               std::ranges::any_of(operands, [&](auto read) { return is_late(read); })) {
      places_[slot] = Place{1, static_cast<std::uint32_t>(first_result_ + late_steps_.size())};
      late_steps_.push_back(
          {operation->apply,
           {place_of(operands[0]), place_of(operands[1]), place_of(operands[2])}});
    } else if (constant) {
      early_values_[slot] = to_scalar(*constant);
    } else if (operation != nullptr || input) {
      early_steps_.push_back(slot);
    }
  }
}

Evaluator::Settled Evaluator::settle(std::span<const Scalar> inputs) {
  std::vector<Scalar>& values = early_values_;
  for (const Formulas::Slot slot : early_steps_) {
    const auto& [operation, operands, input, constant] = formulas_.steps[slot];
    values[slot] =
        input ? inputs[*input]
              : operation->apply(values[operands[0]], values[operands[1]], values[operands[2]]);
  }
  Settled settled{.evaluator = this, .launch = {.known = !goals_.launch.empty()}};
  settled.values.reserve(kept_.size());
  for (const Formulas::Slot slot : kept_) settled.values.push_back(values[slot]);
  for (const Formulas::Slot slot : goals_.conditions) {
    settled.is_valid &= is_late(slot) || tunings::detail::is_satisfied(values[slot]);
  }
  for (std::size_t i = 0; i < goals_.launch.size(); ++i) {
    settled.is_valid &=
        is_late(goals_.launch[i]) || settled.launch.set(i, values[goals_.launch[i]]);
  }
  return settled;
}

}  // namespace tunewright
