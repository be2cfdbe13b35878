// One kernel of a cache, made ready for look-ups on one device.
#pragma once

#include <deque>
#include <memory>

#include "tuner/cache/entry_tree.h"
#include "tuner/cache/evaluator.h"

namespace tunewright {

class TunedKernel {
 public:
  // All that a look-up reads of an entry, in one place.
  struct Entry {
    const Evaluator::Settled* settled = nullptr;
    bool is_baseline = false;
    bool exact_only = false;
    bool default_failed = false;
    double best_ms = 0;
    double default_ms = 0;
    const char* tuned_on = nullptr;  // null for the fallback
    const char* code_hash = nullptr;
  };

  struct Choice {
    tunings::Match match;
    const Entry* entry;
    tunings::detail::LaunchNumbers launch;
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
  static Scalar output(std::size_t i, const Choice& choice, const Evaluator::Frame& frame) {
    const Evaluator::Settled* settled = choice.entry->settled;
    return settled != nullptr ? settled->evaluator->output(i, *settled, frame)
                              : tunings::detail::kUnknown;
  }

  // The chosen entry's position in the kernel.
  std::optional<std::size_t> position_of(const Choice& choice) const {
    return choice.entry->tuned_on != nullptr ? std::optional(choice.entry - entries_.data())
                                             : std::nullopt;
  }

  // Throws CacheError for what could not stand on that axis.
  void check_axis_value(std::size_t axis, Scalar value) const;

  const KernelDefinition& definition() const { return kernel_.definition; }
  const DeviceModel& device() const { return device_.model; }
  CacheFile::Row row(std::size_t entry) const { return file_->row(kernel_, entry); }

 private:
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

  std::shared_ptr<const CacheFile> file_;
  const CacheFile::Kernel& kernel_;
  CachedDevice device_;
  std::vector<std::size_t> outputs_;  // among the parameters, then the derived values
  std::vector<Tier> tiers_;           // the nearest model first

  Formulas given_, defaults_;
  Evaluator of_winner_, of_baseline_, of_fallback_, of_requirements_;
  Evaluator::Settled requirements_;
  std::deque<Evaluator::Settled> settled_;
  std::vector<Entry> entries_;
  Entry fallback_, unsupported_;
};

inline TunedKernel::Choice TunedKernel::look_up(Evaluator::Frame& frame) const {
  using tunings::Match;
  Choice choice{Match::unsupported, &unsupported_};
  const auto passes = [&](const Entry& entry) {
    choice.entry = &entry;
    return entry.settled->evaluator->run(*entry.settled, frame, choice.launch);
  };
  bool default_failed = false;
  const auto accept = [&](std::size_t entry, double distance) {
    default_failed |= entries_[entry].default_failed;
    return (!entries_[entry].exact_only || distance == 1) && passes(entries_[entry]);
  };
  if (!of_requirements_.run(requirements_, frame, choice.launch)) return choice;
  for (const Tier& tier : tiers_) {
    const auto [entry, distance] = tier.tree.find(frame.data(), accept);
    if (entry == EntryTree::Nearest::kNone) continue;
    // The frame holds the last entry that was tried, which may have been refused.
    if (choice.entry != &entries_[entry]) passes(entries_[entry]);
    choice.match = tunings::detail::match_of(tier.rank, distance);
    return choice;
  }
  choice.match = Match::none;
  if (default_failed || !passes(fallback_)) choice = {Match::unsupported, &unsupported_};
  return choice;
}

// The parameters, then the derived values.
std::vector<std::string> output_names(const KernelDefinition& kernel);

}  // namespace tunewright
