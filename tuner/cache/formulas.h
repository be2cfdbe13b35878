// A kernel's expressions as one list of steps, each of which reads earlier ones. The library runs
// the list, and a generated header holds it as code. Errors are values, so nothing branches.
#pragma once

#include <array>
#include <span>

#include "tuner/cache/rules.h"
#include "tuner/cache/tuning_cache.h"
#include "tuner/expression/operation.h"

namespace tunewright {

struct Formulas {
  using Slot = std::size_t;

  struct Step {
    const Operation* operation = nullptr;  // none for an input or a constant
    std::array<Slot, 3> operands{};
    std::optional<std::size_t> input;
    std::optional<Value> constant;  // with none of the three, the value is unknown
  };

  enum class Parameters { given, defaults };

  // Throws CacheError if an expression makes no sense.
  Formulas(const KernelDefinition& kernel, Parameters source);

  // Which steps `wanted` needs.
  std::vector<bool> needed_for(std::span<const Slot> wanted) const;

  // The inputs are the axes, the size that `block: auto` chose, the variant's static shared bytes,
  // the parameters, then these.
  std::vector<std::string> attributes;
  std::size_t block_input;
  std::size_t static_shared_input;
  std::size_t first_parameter_input;
  std::size_t first_attribute_input;

  std::vector<Step> steps;
  Slot unknown = 0;
  std::vector<Slot> requirements;
  std::vector<Slot> constraints;
  std::vector<Slot> limits;
  std::vector<Slot> launch;  // as in LaunchNumbers, or none
  std::vector<Slot> parameters;
  std::vector<Slot> defaults;  // by parameter, whatever the source of `parameters`
  std::vector<Slot> derived;
};

bool chooses_block_by_occupancy(const KernelDefinition& kernel);

}  // namespace tunewright
