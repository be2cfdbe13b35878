// Runs formulas in two stages: what an entry and the device settle is computed once, and a look-up
// computes only what reads the asked workload.
#pragma once

#include "tuner/cache/formulas.h"

namespace tunewright {

class Evaluator {
 public:
  // A look-up's working space. It starts with the axes and the block size.
  using Frame = std::array<Scalar, 512>;

  struct Goals {
    std::vector<Formulas::Slot> conditions;
    std::vector<Formulas::Slot> launch;  // all of it, or none
    std::vector<Formulas::Slot> outputs;
  };

  struct Settled {
    const Evaluator* evaluator = nullptr;
    std::vector<Scalar> values;
    tunings::detail::LaunchNumbers launch;
    bool is_valid = true;  // as far as is known
  };

  // `late` marks the inputs that only a look-up knows. `formulas` must outlive this.
  // Throws CacheError if a frame is too small.
  Evaluator(const Formulas& formulas, const std::vector<bool>& late, const Goals& goals);

  Settled settle(std::span<const Scalar> inputs);

  // Whether the conditions hold, and the launch is possible.
  bool run(const Settled& settled, Frame& frame, tunings::detail::LaunchNumbers& launch) const {
    const Banks banks{settled.values.data(), frame.data()};
    Scalar* result = frame.data() + first_result_;
    for (const auto& [apply, operands] : late_steps_) {
      *result++ =
          apply(read(banks, operands[0]), read(banks, operands[1]), read(banks, operands[2]));
    }
    for (const std::uint32_t place : late_conditions_) {
      if (!tunings::detail::is_satisfied(frame[place])) return false;
    }
    launch = settled.launch;
    for (const auto& [number, place] : late_launch_) {
      if (!launch.set(number, frame[place])) return false;
    }
    return settled.is_valid;
  }

  Scalar output(std::size_t i, const Settled& settled, const Frame& frame) const {
    return (outputs_[i].is_late != 0 ? frame.data() : settled.values.data())[outputs_[i].index];
  }

 private:
  using Banks = std::array<const Scalar*, 2>;
  struct Place {
    std::uint32_t is_late;
    std::uint32_t index;
  };
  struct LateStep {
    Scalar (*apply)(Scalar, Scalar, Scalar);
    std::array<Place, 3> operands;
  };

  static Scalar read(const Banks& banks, Place place) { return banks[place.is_late][place.index]; }
  bool is_late(Formulas::Slot slot) const { return places_[slot] && places_[slot]->is_late != 0; }
  Place place_of(Formulas::Slot slot);
  void divide_steps(const std::vector<bool>& needed, const std::vector<bool>& late);

  const Formulas& formulas_;
  Goals goals_;
  std::vector<std::optional<Place>> places_;  // by slot
  std::vector<Scalar> early_values_;          // by slot
  std::vector<Formulas::Slot> early_steps_;
  std::vector<Formulas::Slot> kept_;  // early values that a look-up reads

  std::size_t first_result_;
  std::vector<LateStep> late_steps_;
  std::vector<std::uint32_t> late_conditions_;
  std::vector<std::pair<std::size_t, std::uint32_t>> late_launch_;
  std::vector<Place> outputs_;
};

}  // namespace tunewright
