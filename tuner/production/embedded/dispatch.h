// The look-up of a generated header, over the tables and formulas that it holds for each kernel.
#ifndef TUNEWRIGHT_DISPATCH_H
#define TUNEWRIGHT_DISPATCH_H

#include <array>
#include <cmath>

#include "tuner/cache/lookup_log.h"
#include "tuner/production/embedded/configuration_types.h"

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
  std::size_t model;
  std::size_t variant;
  bool is_baseline;
  bool exact_only;
  bool default_failed;
  unsigned static_shared_bytes;
  Scalars<kAxes> workload;
  Scalars<kParameters> parameters;
};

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
    bool same = true;
    for (std::size_t i = 0; i != kCount; ++i)
      same = same && scalar::order(values[i], blocks[block][i]) == 0;
    if (same) return static_cast<int>(block);
  }
  return -1;
}

template <class Kernel>
class LookUp {
 public:
  static constexpr std::size_t kAxes = Kernel::kAxes.size(),
                               kParameters = Kernel::kParameters.size();
  using Entry = TunedEntry<kAxes, kParameters>;

  // `fallback` stands for the baseline or the default.
  template <std::size_t kEntries>
  LookUp(const Device& device, const Scalars<kAxes>& workload,
         const std::array<Entry, kEntries>& entries, const Entry& fallback)
      : defaults_(fallback.parameters) {
    inputs_.fill(kUnknown);
    for (std::size_t i = 0; i != kAxes; ++i) inputs_[i] = workload[i];
    rank_models(device);
    if (Kernel::is_served(inputs_.data()))
      choose(entries.data(), entries.data() + kEntries, fallback);
    if (look_up_log().is_open()) log(device);
  }

  Match match() const { return match_; }
  std::size_t variant() const { return variant_; }
  bool is_baseline() const { return is_baseline_; }
  Launch launch() const { return launch_.launch(); }
  auto derived() const { return Kernel::derive(inputs_.data()); }

  // For `block: auto`. It is not `known` if that block cannot be launched.
  Launch launch_with(int block) const {
    auto inputs = inputs_;
    inputs[kAxes] = Scalar::of(block);
    LaunchNumbers numbers;
    return Kernel::is_valid(inputs.data(), numbers) ? numbers.launch() : Launch{};
  }

 private:
  void rank_models(const Device& device) {
    const typename decltype(Kernel::kModels)::value_type* nearest = nullptr;
    ModelRank best{};
    for (std::size_t i = 0; i != ranks_.size(); ++i) {
      ranks_[i] = rank_model(device.model, Kernel::kModels[i]);
      if (!ranks_[i] || (nearest != nullptr && best <= *ranks_[i])) continue;
      best = *ranks_[i];
      nearest = &Kernel::kModels[i];
    }
    for (std::size_t i = 0; i != Kernel::kAttributes.size(); ++i) {
      Scalar& input = inputs_[kFirstParameter + kParameters + i];
      input = model_attribute(device.model, Kernel::kAttributes[i]);
      for (const auto& [name, value] : device.attributes) {
        if (!input.ok() && name == Kernel::kAttributes[i]) input = Scalar::of(value);
      }
      if (!input.ok() && nearest != nullptr) input = nearest->attributes[i];
    }
  }

  // Zero where an exact axis differs.
  double distance_to(const Entry& entry) const {
    double distance = 1;
    for (std::size_t i = 0; i != kAxes; ++i) {
      const Scalar asked = inputs_[i], tuned = entry.workload[i];
      if (!Kernel::kNearest[i] && scalar::order(asked, tuned) != 0) return 0;
      if (Kernel::kNearest[i]) distance *= ratio(tuned.as<double>(), asked.as<double>());
    }
    return distance;
  }

  bool passes(const Entry& entry) {
    for (std::size_t i = 0; i != kParameters; ++i)
      inputs_[kFirstParameter + i] = (entry.is_baseline ? defaults_ : entry.parameters)[i];
    inputs_[kAxes + 1] = Scalar::of(entry.static_shared_bytes);
    launch_ = {};
    variant_ = entry.variant;
    is_baseline_ = entry.is_baseline;
    return entry.is_baseline || Kernel::is_valid(inputs_.data(), launch_);
  }

  // Each pass finds the next nearest, so that the constraints are mostly evaluated once.
  void choose(const Entry* first, const Entry* last, const Entry& fallback) {
    using Rank = std::tuple<ModelRank, std::size_t, double, const Entry*>;
    const Rank after_all{{true, HUGE_VAL, true, 0}, 0, 0, nullptr};
    Rank best{};
    bool default_failed = false;
    do {
      const Rank refused = std::exchange(best, after_all);
      for (const Entry* entry = first; entry != last; ++entry) {
        const double distance = ranks_[entry->model] ? distance_to(*entry) : 0;
        default_failed |= distance >= 1 && entry->default_failed;
        const bool may_serve = entry->exact_only ? distance == 1 : distance >= 1;
        if (!may_serve) continue;
        const Rank rank{*ranks_[entry->model], entry->model, distance, entry};
        if (refused < rank && rank < best) best = rank;
      }
      entry_ = std::get<3>(best);
    } while (entry_ != nullptr && !passes(*entry_));
    if (entry_ != nullptr) {
      match_ = match_of(std::get<0>(best), std::get<2>(best));
    } else if (!default_failed && passes(fallback)) {
      match_ = Match::none;
    }
  }

  void log(const Device& device) const {
    const bool has_parameters = match_ != Match::unsupported && !is_baseline_;
    look_up_log().write(Kernel::kName, device.model,
                        JsonObject::of(Kernel::kAxes.data(), inputs_.data(), kAxes), match_,
                        entry_ != nullptr
                            ? JsonObject::of(Kernel::kAxes.data(), entry_->workload.data(), kAxes)
                            : JsonObject(),
                        JsonObject::of(Kernel::kParameters.data(), inputs_.data() + kFirstParameter,
                                       has_parameters ? kParameters : 0));
  }

  // As Formulas has them: the axes, the chosen block, the static shared bytes, the parameters and
  // the attributes.
  static constexpr std::size_t kFirstParameter = kAxes + 2;
  Scalars<kFirstParameter + kParameters + Kernel::kAttributes.size()> inputs_;
  const Scalars<kParameters>& defaults_;
  std::array<std::optional<ModelRank>, Kernel::kModels.size()> ranks_;
  const Entry* entry_ = nullptr;
  Match match_ = Match::unsupported;
  std::size_t variant_ = 0;
  bool is_baseline_ = false;
  LaunchNumbers launch_;
};

template <class... Winners>
constexpr std::size_t count_of(Variants<Winners...>) {
  return sizeof...(Winners);
}

// `Case` is a kernel with its compiled axes bound. Its variants are the winners, then the fallback.
template <class Case>
struct Dispatcher {
  using Kernel = typename Case::Kernel;
  using Block = typename Case::Block;
  using Found = LookUp<Kernel>;
  using Fallback = std::conditional_t<Kernel::kHasBaseline, Baseline, typename Case::Default>;

  static constexpr typename Found::Entry kFallback{0,
                                                   count_of(typename Block::Winners{}),
                                                   Kernel::kHasBaseline,
                                                   false,
                                                   false,
                                                   0,
                                                   {},
                                                   Case::Defaults::kValues};

  static Found look_up(const Device& device, const typename Kernel::Workload& workload) {
    keep(Block::kRecord);
    keep_names(typename Block::Winners{});
    return Found(device, Case::axes_of(workload), Block::kEntries, kFallback);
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
