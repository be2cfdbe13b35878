#pragma once

#include <map>
#include <optional>
#include <set>

#include "bench/operands.h"
#include "bench/sampling.h"

namespace tunewright::bench {

// Checks and times entries on one device.
class Runner {
 public:
  Runner(std::unique_ptr<Device> device, const SamplingPlan& plan);

  // Throws VariantFailure for a failed launch or wrong output, and std::bad_alloc.
  Measurement run(const Problem& problem, const Contender& contender);

  // Solves a copy_problem() with the device's own copy.
  Contender copier() const;

  // The time of a copy that moves as many bytes as `problem`, measured once for each size.
  double copy_seconds(const Problem& problem);

 private:
  Measurement run(const Problem& problem, const Contender& contender, const SamplingPlan& plan);
  Operands& operands_of(const Problem& problem);

  std::unique_ptr<Device> device_;
  SamplingPlan plan_;
  Sampler sampler_;
  std::optional<Operands> operands_;  // of the latest problem, which the next entry often shares
  std::set<std::string> checked_;
  std::map<std::string, std::size_t> samples_;  // of each entry's first repetition
  std::map<std::int64_t, double> copy_seconds_;
};

}  // namespace tunewright::bench
