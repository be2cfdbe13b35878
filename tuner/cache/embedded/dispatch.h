// Runs the look-up on the tables and formulas that a generated header holds for each kernel.
#ifndef TUNEWRIGHT_DISPATCH_H
#define TUNEWRIGHT_DISPATCH_H

#include <array>
#include <cmath>

#include "tuner/cache/embedded/configuration_types.h"
#include "tuner/cache/look_up.h"
#include "tuner/cache/lookup_log.h"

namespace tunewright::tunings {

// Its name tells `tunewright inspect` that a program holds a configuration.
template <class CompiledAxes, class Configuration>
inline constexpr char held = 0;

// An integer axis, which takes a size_t as readily as an int.
struct Count {
  template <class Given = int, std::enable_if_t<std::is_integral_v<Given>, int> = 0>
  constexpr Count(Given given = 0) : value(static_cast<std::int64_t>(given)) {}

  std::int64_t value;
};

namespace detail {

inline const char*& last_refusal() {
  thread_local const char* reason = "";
  return reason;
}

}  // namespace detail

// Why the last `dispatch` or `launch` on this thread that answered `unsupported` did so.
inline const char* unsupported_reason() { return detail::last_refusal(); }

namespace detail {

template <std::size_t kCount>
using Scalars = std::array<Scalar, kCount>;

template <class... Configurations>
struct Variants {};

template <std::size_t kAttributes>
struct TunedModel {
  const char* backend;
  const char* name;
  const char* architecture;
  std::int64_t multiprocessors;
  std::int64_t memory_bytes;
  Scalars<kAttributes> attributes;
};

template <std::size_t kAxes, std::size_t kParameters>
struct TunedEntry {
  std::size_t variant;
  bool is_baseline;
  unsigned static_shared_bytes;
  SpanView span;
  const RuleNode* rule;  // or null
  Scalars<kAxes> workload;
  Scalars<kParameters> parameters;
};

// One of the configurations that a default which reads a size or the device may be.
template <std::size_t kParameters>
struct HeldDefault {
  std::size_t variant;
  Scalars<kParameters> parameters;
};

// A kernel with its compiled axes bound.
template <std::size_t kAxes, std::size_t kParameters>
struct BlockView {
  template <class Item>
  struct Items {
    const Item* begin() const { return first; }
    const Item* end() const { return first + count; }

    const Item* first;
    std::size_t count;
  };

  EntryTree tree;
  const NodeRange* roots;  // by model
  const TunedEntry<kAxes, kParameters>* entries;
  Items<HeldDefault<kParameters>> other_defaults;
  HeldDefault<kParameters> fallback;  // the type `Default`, or the baseline
};

template <std::size_t kCount>
constexpr bool are_equal(const Scalars<kCount>& left, const Scalars<kCount>& right) {
  for (std::size_t i = 0; i != kCount; ++i) {
    if (!left[i].ok() || scalar::order(left[i], right[i]) != 0) return false;
  }
  return true;
}

// Not even a linker that drops what is unused drops this.
inline void keep([[maybe_unused]] const void* data) {
#ifdef __GNUC__
  asm volatile("" : : "r"(data));
#endif
}

inline const LookUpLog& look_up_log() {
  static const LookUpLog log(LookUpLog::path_in_environment());
  return log;
}

template <std::size_t kCount, std::size_t kBlocks>
constexpr int position_among(const Scalars<kCount>& values,
                             const std::array<Scalars<kCount>, kBlocks>& blocks) {
  for (std::size_t block = 0; block != kBlocks; ++block) {
    if (are_equal(values, blocks[block])) return static_cast<int>(block);
  }
  return -1;
}

template <class Kernel>
class LookUp {
 public:
  static constexpr std::size_t kAxes = Kernel::kAxes.size(),
                               kParameters = Kernel::kParameters.size();
  using Block = BlockView<kAxes, kParameters>;

  LookUp(const Device& device, const Scalars<kAxes>& workload, const Block& block) : block_(block) {
    inputs_.fill(kUnknown);
    for (std::size_t i = 0; i != kAxes; ++i) inputs_[i] = workload[i];
    rank_models(device);
    verdict_ = choose(*this, inputs_.data());
    if (match() == Match::unsupported) last_refusal() = verdict_.reason;
    if (look_up_log().is_open()) log(device);
  }

  Match match() const { return verdict_.match; }
  std::size_t variant() const { return variant_; }
  bool is_baseline() const { return is_baseline_; }
  Launch launch() const { return launch_.launch(); }
  auto derived() const { return Kernel::derive(inputs_.data()); }
  JsonObject workload() const {
    return JsonObject::of(Kernel::kAxes.data(), inputs_.data(), kAxes);
  }

  // For `block: auto`. It is not `known` if that block cannot be launched.
  Launch launch_with(int block) const {
    auto inputs = inputs_;
    inputs[kAxes] = Scalar::of(block);
    LaunchNumbers numbers;
    return Kernel::is_valid(inputs.data(), numbers) ? numbers.launch() : Launch{};
  }

 private:
  template <class Table>
  friend Verdict choose(Table& table, const Scalar* workload);
  template <class Table>
  friend Verdict fall_back(Table& table, const Scalar* workload);
  template <class Table>
  friend NearestEntry find_without_rules(Table& table, NodeRange root, const Scalar* workload);
  template <class Table>
  friend NearestEntry follow_rule(Table& table, NodeRange root, NearestEntry nearest,
                                  const Scalar* workload);

  void rank_models(const Device& device) {
    for (std::size_t model = 0; model != Kernel::kModels.size(); ++model) {
      const std::optional<ModelRank> rank = rank_model(device.model, Kernel::kModels[model]);
      if (!rank) continue;
      const Tier tier{*rank, model, block_.roots[model]};
      std::size_t place = tier_count_++;
      for (; place != 0 && tier < tiers_[place - 1]; --place) tiers_[place] = tiers_[place - 1];
      tiers_[place] = tier;
    }
    for (std::size_t i = 0; i != Kernel::kAttributes.size(); ++i) {
      Scalar& input = inputs_[kFirstParameter + kParameters + i];
      input = model_attribute(device.model, Kernel::kAttributes[i]);
      for (const auto& [name, value] : device.attributes) {
        if (!input.ok() && name == Kernel::kAttributes[i]) input = Scalar::of(value);
      }
      if (!input.ok() && tier_count_ != 0) input = Kernel::kModels[tiers_[0].model].attributes[i];
    }
  }

  const EntryTree& tree() const { return block_.tree; }
  typename Block::template Items<Tier> tiers() const { return {tiers_.data(), tier_count_}; }
  static const auto& failures() { return Kernel::kFailures; }
  const SpanView& span(std::size_t entry) const { return block_.entries[entry].span; }
  const RuleNode* rule(std::size_t entry) const { return block_.entries[entry].rule; }
  bool have_same_winner(std::size_t a, std::size_t b) const {
    return block_.entries[a].variant == block_.entries[b].variant;
  }

  bool meets_requirements() const { return Kernel::is_served(inputs_.data()); }

  bool scalars_fit() {
    set_parameters(Kernel::defaults(inputs_.data()));
    return Kernel::scalars_fit(inputs_.data());
  }

  bool select(std::size_t position) {
    const auto& entry = block_.entries[position];
    set_parameters(entry.is_baseline ? Kernel::defaults(inputs_.data()) : entry.parameters);
    return select(entry.variant, entry.is_baseline, entry.static_shared_bytes);
  }

  bool select_default() {
    const Scalars<kParameters> wanted = Kernel::defaults(inputs_.data());
    set_parameters(wanted);
    for (const auto& held_default : block_.other_defaults) {
      if (are_equal(wanted, held_default.parameters)) return select(held_default.variant, false, 0);
    }
    return (Kernel::kHasBaseline || are_equal(wanted, block_.fallback.parameters)) &&
           select(block_.fallback.variant, Kernel::kHasBaseline, 0);
  }

  void set_parameters(const Scalars<kParameters>& values) {
    for (std::size_t i = 0; i != kParameters; ++i) inputs_[kFirstParameter + i] = values[i];
  }

  bool select(std::size_t variant, bool is_baseline, unsigned static_shared_bytes) {
    inputs_[kAxes + 1] = Scalar::of(static_shared_bytes);
    launch_ = {};
    variant_ = variant;
    is_baseline_ = is_baseline;
    return is_baseline || Kernel::is_valid(inputs_.data(), launch_);
  }

  void log(const Device& device) const {
    const bool has_parameters = match() != Match::unsupported && !is_baseline_;
    look_up_log().write(Kernel::kName, device.model, workload(), match(),
                        verdict_.entry != kNoEntry
                            ? JsonObject::of(Kernel::kAxes.data(),
                                             block_.entries[verdict_.entry].workload.data(), kAxes)
                            : JsonObject(),
                        JsonObject::of(Kernel::kParameters.data(), inputs_.data() + kFirstParameter,
                                       has_parameters ? kParameters : 0));
  }

  // As Formulas has them: the axes, the chosen block, the static shared bytes, the parameters and
  // the attributes.
  static constexpr std::size_t kFirstParameter = kAxes + 2;
  Scalars<kFirstParameter + kParameters + Kernel::kAttributes.size()> inputs_;
  const Block& block_;
  std::array<Tier, Kernel::kModels.size() + 1> tiers_;
  std::size_t tier_count_ = 0;
  Verdict verdict_{Match::unsupported};
  std::size_t variant_ = 0;
  bool is_baseline_ = false;
  LaunchNumbers launch_;
};

template <class... Winners>
constexpr std::size_t count_of(Variants<Winners...>) {
  return sizeof...(Winners);
}

// `Case` is a kernel with its compiled axes bound. Its variants are the winners and other defaults,
// then the fallback.
template <class Case>
struct Dispatcher {
  using Kernel = typename Case::Kernel;
  using Block = typename Case::Block;
  using Found = LookUp<Kernel>;
  using Fallback = std::conditional_t<Kernel::kHasBaseline, Baseline, typename Case::Default>;

  static constexpr typename Found::Block kBlock{
      {{Kernel::kAxisOrder.data(), Kernel::kAxisOrder.data() + Kernel::kExactAxes,
        Kernel::kAxisOrder.data() + Kernel::kAxes.size()},
       Block::kKeys.data(),
       Block::kNodes.data(),
       Block::kNodeValues.data()},
      Block::kRoots.data(),
      Block::kEntries.data(),
      {Block::kOtherDefaults.data(), Block::kOtherDefaults.size()},
      {count_of(typename Block::Winners{}), Case::Defaults::kValues}};

  static Found look_up(const Device& device, const typename Kernel::Workload& workload) {
    keep(Block::kRecord);
    keep_names(typename Block::Winners{});
    return Found(device, Case::axes_of(workload), kBlock);
  }

  template <class Function>
  static Match dispatch(const Device& device, const typename Kernel::Workload& workload,
                        Function& function) {
    const Found found = look_up(device, workload);
    if (found.match() != Match::unsupported)
      call_chosen(typename Block::Winners{}, found, function);
    return found.match();
  }

 private:
  template <class... Winners>
  static void keep_names(Variants<Winners...>) {
    keep(&held<Encoded<Case>, Fallback>);
    (keep(&held<Encoded<Case>, Winners>), ...);
  }

  template <class Configuration, class Function>
  static bool call(const Found& found, Function& function) {
    if constexpr (std::is_invocable_v<Function&, Configuration, const Found&>) {
      function(Configuration{}, found);
    } else {
      function(Configuration{});
    }
    return true;
  }

  template <class... Winners, class Function>
  static void call_chosen(Variants<Winners...>, const Found& found, Function& function) {
    [[maybe_unused]] std::size_t position = 0;
    if (!((position++ == found.variant() && call<Winners>(found, function)) || ...))
      call<Fallback>(found, function);
  }
};

}  // namespace detail
}  // namespace tunewright::tunings

#endif
