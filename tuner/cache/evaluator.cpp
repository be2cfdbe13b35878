#include "tuner/cache/evaluator.h"

#include <algorithm>

namespace tunewright {

Evaluator::Evaluator(const Formulas& formulas, const std::vector<bool>& late,
                     std::span<const Formulas::Slot> results)
    : formulas_(formulas), early_values_(formulas.steps.size(), tunings::detail::kUnknown) {
  const std::vector<bool> needed = formulas.needed_for(results);
  std::vector<std::optional<Place>> places(formulas.steps.size());
  const auto is_late = [&](Formulas::Slot slot) {
    return places[slot] && places[slot]->is_late != 0;
  };
  const auto place_of = [&](Formulas::Slot slot) {
    if (!places[slot]) {
      places[slot] = Place{0, static_cast<std::uint32_t>(kept_.size())};
      kept_.push_back(slot);
    }
    return *places[slot];
  };

  auto used = static_cast<std::uint32_t>(formulas.block_input + 1);
  for (Formulas::Slot slot = 0; slot < formulas.steps.size(); ++slot) {
    const auto& [operation, operands, input, constant] = formulas.steps[slot];
    if (!needed[slot]) continue;
    if (input && *input < late.size() && late[*input]) {
      places[slot] = Place{1, static_cast<std::uint32_t>(*input)};
    } else if (operation != nullptr && std::ranges::any_of(operands, is_late)) {
      late_steps_.push_back({operation->apply,
                             {place_of(operands[0]), place_of(operands[1]), place_of(operands[2])},
                             used});
      places[slot] = Place{1, used++};
    } else if (constant) {
      early_values_[slot] = to_scalar(*constant);
    } else if (operation != nullptr || input) {
      early_steps_.push_back(slot);
    }
  }
  if (used > Frame().size()) {
    throw CacheError("a look-up would take over " + std::to_string(Frame().size()) + " operations");
  }
  for (const Formulas::Slot slot : results) results_.push_back(place_of(slot));
}

void Evaluator::settle(std::span<const Scalar> inputs, std::vector<Scalar>& settled) {
  std::vector<Scalar>& values = early_values_;
  for (const Formulas::Slot slot : early_steps_) {
    const auto& [operation, operands, input, constant] = formulas_.steps[slot];
    values[slot] =
        input ? inputs[*input]
              : operation->apply(values[operands[0]], values[operands[1]], values[operands[2]]);
  }
  for (const Formulas::Slot slot : kept_) settled.push_back(values[slot]);
}

}  // namespace tunewright
