// One kernel of a cache, made ready for look-ups on one device.
#pragma once

#include <algorithm>
#include <memory>

#include "tuner/cache/entry_tree.h"
#include "tuner/cache/evaluator.h"

namespace tunewright {

class TunedKernel {
 public:
  struct Choice {
    tunings::Match match = tunings::Match::unsupported;
    bool is_baseline = false;
    std::optional<std::size_t> entry;  // its position in the kernel
    const DeviceModel* tuned_on = nullptr;
    tunings::Launch launch;
    const Evaluator* evaluator = nullptr;
    const Scalar* settled = nullptr;
  };

  // `outputs` names parameters and derived values. Attributes that `device` lacks are those of the
  // nearest model in the cache. Throws CacheError.
  TunedKernel(std::shared_ptr<const CacheFile> file, std::string_view name, CachedDevice device,
              const std::vector<std::string>& outputs);
  TunedKernel(const TunedKernel&) = delete;
  TunedKernel& operator=(const TunedKernel&) = delete;

  // `frame` starts with the workload, in the order of the axes, and the block size or kUnknown.
  // Neither this nor output() allocates or writes to anything else.
  Choice look_up(Evaluator::Frame& frame) const;

  // Unknown where nothing is supported, and for the parameters of a baseline.
  Scalar output(std::size_t i, const Choice& choice, const Evaluator::Frame& frame) const {
    if (choice.evaluator == nullptr || (choice.is_baseline && outputs_[i] < parameter_count_)) {
      return tunings::detail::kUnknown;
    }
    return choice.evaluator->result(kFirstOutput + i, choice.settled, frame);
  }

  // Throws CacheError for what could not stand on that axis.
  void check_axis_value(std::size_t axis, Scalar value) const {
    if (value.is_name() ? !takes_names_[axis] : !std::isfinite(value.as<double>()))
      reject_value(axis);
  }

  const KernelDefinition& definition() const { return kernel_.definition; }
  const DeviceModel& device() const { return device_.model; }
  CacheFile::Row row(std::size_t entry) const { return file_->row(kernel_, entry); }

 private:
  // An evaluator's results are the verdict of the constraints, the launch, then the outputs.
  static constexpr std::size_t kFirstOutput = 1 + tunings::detail::kLaunchValues;

  struct Tier {
    tunings::detail::ModelRank rank;
    const CachedDevice* device;
    std::vector<std::size_t> entries;
    EntryTree tree;
  };

  static std::vector<Tier> rank_tiers(const CacheFile& file, const CacheFile::Kernel& kernel,
                                      const DeviceModel& device);
  Evaluator make_evaluator(const Formulas& formulas, bool at_entry) const;
  std::vector<Scalar> device_inputs(const Formulas& formulas) const;
  void settle_entries();
  bool try_entry(std::size_t entry, Choice& choice, Evaluator::Frame& frame) const;
  [[noreturn]] void reject_value(std::size_t axis) const;

  std::shared_ptr<const CacheFile> file_;
  const CacheFile::Kernel& kernel_;
  CachedDevice device_;
  std::size_t parameter_count_;
  std::vector<std::size_t> outputs_;  // among the parameters, then the derived values
  std::vector<char> takes_names_;     // by axis
  std::vector<Tier> tiers_;           // the nearest model first

  Formulas given_, defaults_;
  Evaluator winner_, baseline_, fallback_, requirements_;
  std::vector<Scalar> settled_;
  // Small and apart from the file, so that those of a large cache stay near the processor.
  struct Prepared {
    std::uint32_t settled_at;
    bool is_baseline;
    bool exact_only;
  };
  std::vector<Prepared> prepared_;  // by entry
  std::size_t fallback_at_ = 0;
};

// The parameters, then the derived values.
std::vector<std::string> output_names(const KernelDefinition& kernel);

}  // namespace tunewright
