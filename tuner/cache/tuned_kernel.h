// One kernel of a cache, made ready for look-ups on one device.
#pragma once

#include <deque>
#include <memory>

#include "tuner/cache/cache_file.h"
#include "tuner/cache/evaluator.h"
#include "tuner/cache/look_up.h"
#include "tuner/cache/tree_builder.h"

namespace tunewright {

class TunedKernel {
 public:
  // All that a look-up reads of an entry, in one place.
  struct alignas(64) StoredEntry {
    const Evaluator::Settled* settled = nullptr;
    bool is_baseline = false;
    double most_growth = 0;
    double best_ms = 0;
    double default_ms = 0;
    const char* tuned_on = nullptr;  // null for the fallback
    const char* code_hash = nullptr;
    const tunings::detail::RuleNode* rule = nullptr;
  };

  struct Choice {
    tunings::Match match;
    const StoredEntry* entry;
    tunings::detail::LaunchNumbers launch;
    const char* reason = nullptr;  // why it is unsupported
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
  class Table;

  tunings::detail::SpanView span_of(std::size_t row) const {
    return {bounds_.data() + row * (tree_.axes.last - tree_.axes.first_nearest),
            entries_[row].most_growth};
  }

  void read_tiers();
  void read_spans();
  void read_rules();
  Evaluator make_evaluator(const Formulas& formulas, bool at_entry) const;
  std::vector<Scalar> device_inputs(const Formulas& formulas) const;
  void settle_entries();

  std::shared_ptr<const CacheFile> file_;
  const CacheFile::Kernel& kernel_;
  CachedDevice device_;
  std::vector<std::size_t> outputs_;  // among the parameters, then the derived values

  TreeBuilder builder_;
  tunings::detail::EntryTree tree_{};
  std::vector<tunings::detail::Tier> tiers_;  // the nearest model first
  std::vector<std::size_t> served_rows_;      // of those models
  std::vector<tunings::detail::Bounds> bounds_;
  std::vector<tunings::detail::DefaultFailure> failures_;
  std::deque<std::vector<Scalar>> failed_workloads_;
  std::deque<std::vector<tunings::detail::RuleNode>> rules_;  // whose leaves are rows

  Formulas given_, defaults_;
  Evaluator of_winner_, of_baseline_, of_fallback_, of_requirements_, of_limits_;
  Evaluator::Settled requirements_, limits_;
  std::deque<Evaluator::Settled> settled_;
  std::vector<StoredEntry> entries_;  // by row
  StoredEntry fallback_, unsupported_;
};

// For one look-up, as tunings::detail::choose() takes it.
class TunedKernel::Table {
 public:
  Table(const TunedKernel& kernel, Evaluator::Frame& frame, Choice& choice)
      : kernel_(kernel), frame_(frame), choice_(choice) {}

  const auto& tree() const { return kernel_.tree_; }
  const auto& tiers() const { return kernel_.tiers_; }
  const auto& failures() const { return kernel_.failures_; }
  auto span(std::size_t entry) const { return kernel_.span_of(entry); }
  const auto* rule(std::size_t entry) const { return kernel_.entries_[entry].rule; }
  bool have_same_winner(std::size_t a, std::size_t b) const {
    return kernel_.entries_[a].settled == kernel_.entries_[b].settled;
  }

  bool meets_requirements() { return holds(kernel_.requirements_); }
  bool scalars_fit() { return holds(kernel_.limits_); }
  bool select(std::size_t entry) { return select(kernel_.entries_[entry]); }
  bool select_default() { return select(kernel_.fallback_); }

 private:
  bool holds(const Evaluator::Settled& settled) {
    return settled.evaluator->run(settled, frame_, choice_.launch);
  }

  bool select(const StoredEntry& entry) {
    choice_.entry = &entry;
    return holds(*entry.settled);
  }

  const TunedKernel& kernel_;
  Evaluator::Frame& frame_;
  Choice& choice_;
};

inline TunedKernel::Choice TunedKernel::look_up(Evaluator::Frame& frame) const {
  Choice choice{tunings::Match::unsupported, &unsupported_};
  Table table(*this, frame, choice);
  const tunings::detail::Verdict verdict = tunings::detail::choose(table, frame.data());
  choice.match = verdict.match;
  if (verdict.match == tunings::Match::unsupported)
    choice = {verdict.match, &unsupported_, {}, verdict.reason};
  return choice;
}

// The parameters, then the derived values.
std::vector<std::string> output_names(const KernelDefinition& kernel);

}  // namespace tunewright
