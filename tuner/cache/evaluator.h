// Runs formulas in two stages: what an entry and the device settle is computed once, and a look-up
// computes only what reads the asked workload.
#pragma once

#include "tuner/cache/formulas.h"

namespace tunewright {

class Evaluator {
 public:
  // A look-up's working space. It starts with the axes and the block size.
  using Frame = std::array<Scalar, 512>;

  // `late` marks the inputs that only a look-up knows. `formulas` must outlive this.
  // Throws CacheError if a frame is too small.
  Evaluator(const Formulas& formulas, const std::vector<bool>& late,
            std::span<const Formulas::Slot> results);

  // The first stage: appends what run() and result() will take as `settled`.
  void settle(std::span<const Scalar> inputs, std::vector<Scalar>& settled);

  void run(const Scalar* settled, Frame& frame) const {
    const Banks banks{settled, frame.data()};
    for (const LateStep& step : late_steps_) {
      frame[step.result] = step.apply(read(banks, step.operands[0]), read(banks, step.operands[1]),
                                      read(banks, step.operands[2]));
    }
  }

  Scalar result(std::size_t i, const Scalar* settled, const Frame& frame) const {
    return read({settled, frame.data()}, results_[i]);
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
    std::size_t result;
  };

  static Scalar read(const Banks& banks, Place place) { return banks[place.is_late][place.index]; }

  const Formulas& formulas_;
  std::vector<Formulas::Slot> early_steps_;
  std::vector<Formulas::Slot> kept_;
  std::vector<Scalar> early_values_;  // by slot
  std::vector<LateStep> late_steps_;
  std::vector<Place> results_;
};

}  // namespace tunewright
