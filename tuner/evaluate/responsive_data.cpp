#include "tuner/evaluate/responsive_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "tuner/support/errors.h"

namespace tunewright::inline evaluate {
namespace {

class Responsiveness {
 public:
  Responsiveness(const VariantEvaluator& evaluator, Lane& lane, const Contender& right)
      : evaluator_(evaluator),
        lane_(lane),
        right_(right),
        spec_(evaluator.target().spec),
        workload_(evaluator.group().workloads[0]) {
    std::ranges::copy_if(
        evaluator.arguments(right, workload_), std::back_inserter(inputs_),
        [](const BoundArgument& argument) { return argument.has_input() && argument.count > 0; });
  }

  bool needs_outliers() {
    const std::vector<OutputTraits> outputs = contrast({.draw = 1}, {});
    if (outputs.empty()) return false;
    refuse_loose_tolerances(outputs);
    const bool all_blank = std::ranges::all_of(outputs, &OutputTraits::is_blank);
    const bool can_vary =
        !spec_.setup && std::ranges::all_of(spec_.arguments, &fs::path::empty, &Argument::expect);
    // With no inputs, only an output that starts as zeros can hide a variant that does nothing.
    const bool can_be_skipped =
        !inputs_.empty() || (all_blank && std::ranges::any_of(spec_.arguments, &Argument::clear));
    if (!can_be_skipped || (!can_vary && !all_blank)) return false;

    std::set<std::string> dull;
    const bool all_random = std::ranges::all_of(inputs_, is_drawn_at_random);
    for (const OutputTraits& output : outputs) {
      if (!output.differs || (output.is_uniform && all_random)) dull.insert(output.name);
    }
    if (dull.empty()) return false;
    if (can_vary && respond_to_outliers(dull)) return true;
    const bool any_responds =
        spec_.verifier || std::ranges::any_of(outputs, &OutputTraits::differs);
    if (any_responds || !(all_blank || all_random)) return false;
    throw InputError(fmt::format(
        "{}: on {}, what is expected of '{}' {}, so a variant that skips its work would pass. {}",
        spec_.file.string(), where(), fmt::join(dull, "' and '"),
        all_blank ? "is only 0, NaN or infinite" : "is the same for all inputs that were tried",
        remedy()));
  }

 private:
  std::string where() const { return evaluator_.target().describe(spec_.name_workload(workload_)); }

  std::string remedy() const {
    if (spec_.setup) return "Have the `setup` make inputs on which the outputs depend";
    if (inputs_.empty()) return "Give the scalars a `value` for which there is work to do";
    return fmt::format(
        "Give '{}' data on which the outputs depend, as in `fill: {{uniform: [-1, 1]}}`, or make "
        "it with a `setup`",
        inputs_[0].name);
  }

  // Empty if either side fails, which the other checks report.
  std::vector<OutputTraits> contrast(const CheckData& data, const CheckData& oracle_data) {
    return evaluator_
        .run(lane_, Request::Action::contrast, right_, workload_, Variation{data, oracle_data})
        .outputs;
  }

  // A sum of random numbers may be near 0 by chance, but not four times.
  void refuse_loose_tolerances(std::vector<OutputTraits> suspects) {
    std::erase_if(suspects, [](const OutputTraits& output) { return output.is_blank; });
    std::vector<OutputTraits> latest = suspects;
    for (int draw = 1;; ++draw) {
      std::erase_if(suspects, [&](const OutputTraits& suspect) {
        const auto found = std::ranges::find(latest, suspect.name, &OutputTraits::name);
        return found == latest.end() || !found->lets_zeros_pass;
      });
      if (suspects.empty()) return;
      if (draw == 4) break;
      latest = contrast({.draw = draw}, {.draw = draw});
    }
    const Argument& argument =
        *std::ranges::find(spec_.arguments, suspects[0].name, &Argument::name);
    throw InputError(fmt::format(
        "{}: on {}, the tolerance of '{}' is so wide that all zeros would pass. Give it one below "
        "the size of its values, as in `tolerance: {{relative: 1e-3, absolute: 0}}`, or give the "
        "inputs a `fill` that makes them larger",
        argument.origin, where(), argument.name));
  }

  bool respond_to_outliers(const std::set<std::string>& dull) {
    bool responds = false;
    for (int draw = 0; draw < kFirstDrawWithOutliers; ++draw) {
      const std::vector<OutputTraits> outputs =
          contrast({.draw = draw + kFirstDrawWithOutliers, .outliers = true},
                   {.draw = draw, .outliers = true});
      if (outputs.empty()) return false;
      responds |= std::ranges::any_of(outputs, [&](const OutputTraits& output) {
        return output.differs && dull.contains(output.name);
      });
    }
    return responds;
  }

  const VariantEvaluator& evaluator_;
  Lane& lane_;
  const Contender& right_;
  const Spec& spec_;
  const Workload& workload_;
  std::vector<BoundArgument> inputs_;
};

}  // namespace

bool needs_outliers(const VariantEvaluator& evaluator, Lane& lane, const Contender& right) {
  return Responsiveness(evaluator, lane, right).needs_outliers();
}

}  // namespace tunewright::inline evaluate
