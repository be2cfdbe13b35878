#include "tuner/cache/tuned_kernel.h"

#include <unordered_map>

#include "tuner/expression/suggest.h"

namespace tunewright {
namespace {

using tunings::Match;

std::vector<std::size_t> find_outputs(const KernelDefinition& kernel,
                                      const std::vector<std::string>& wanted) {
  const std::vector<std::string> known = output_names(kernel);
  std::vector<std::size_t> positions;
  for (const std::string& name : wanted) {
    positions.push_back(std::ranges::find(known, name) - known.begin());
    if (positions.back() < known.size()) continue;
    throw CacheError(kernel.name + ": " + unknown_name("parameter or derived value", name, known),
                     CacheError::Kind::not_found);
  }
  return positions;
}

bool passes(TunedKernel::Choice& choice, Evaluator::Frame& frame) {
  const auto result = [&](std::size_t i) {
    return choice.evaluator->result(i, choice.settled, frame);
  };
  choice.evaluator->run(choice.settled, frame);
  return scalar::satisfied(result(0)).holds() &&
         tunings::detail::read_launch([&](int i) { return result(1 + i); }, choice.launch);
}

}  // namespace

std::vector<std::string> output_names(const KernelDefinition& kernel) {
  std::vector<std::string> names = kernel.parameters;
  for (const CachedExpression& derived : kernel.derived) names.push_back(derived.name);
  return names;
}

TunedKernel::TunedKernel(std::shared_ptr<const CacheFile> file, std::string_view name,
                         CachedDevice device, const std::vector<std::string>& outputs)
    : file_(std::move(file)),
      kernel_(file_->kernel(name)),
      device_(std::move(device)),
      parameter_count_(definition().parameters.size()),
      outputs_(find_outputs(definition(), outputs)),
      tiers_(rank_tiers(*file_, kernel_, device_.model)),
      given_(definition(), Formulas::Parameters::given),
      defaults_(definition(), Formulas::Parameters::defaults),
      winner_(make_evaluator(given_, true)),
      baseline_(make_evaluator(defaults_, true)),
      fallback_(make_evaluator(defaults_, false)),
      requirements_(given_, std::vector<bool>(given_.block_input, true), {&given_.served, 1}),
      prepared_(kernel_.entries) {
  for (const CachedAxis& axis : definition().axes)
    takes_names_.push_back(axis.type == "name" ? 1 : 0);
  requirements_.settle(device_inputs(given_), settled_);
  fallback_at_ = settled_.size();
  fallback_.settle(device_inputs(defaults_), settled_);
  settle_entries();
}

std::vector<TunedKernel::Tier> TunedKernel::rank_tiers(const CacheFile& file,
                                                       const CacheFile::Kernel& kernel,
                                                       const DeviceModel& device) {
  std::vector<std::vector<std::size_t>> by_model(file.devices().size());
  for (std::size_t i = 0; i < kernel.entries; ++i)
    by_model[file.row(kernel, i).word(twc::kDeviceAt)].push_back(i);
  std::vector<Tier> tiers;
  for (std::size_t i = 0; i < by_model.size(); ++i) {
    const auto rank = tunings::detail::rank_model(device, file.devices()[i].model);
    if (!rank || by_model[i].empty()) continue;
    tiers.push_back({*rank, &file.devices()[i], by_model[i], EntryTree(file, kernel, by_model[i])});
  }
  std::ranges::sort(tiers, {}, [](const Tier& tier) { return std::pair(tier.rank, tier.device); });
  return tiers;
}

// An entry settles its exact axes. A baseline need not keep the constraints, and launches itself.
Evaluator TunedKernel::make_evaluator(const Formulas& formulas, bool at_entry) const {
  std::vector<bool> late(formulas.block_input + 1, true);
  for (std::size_t i = 0; at_entry && i < formulas.block_input; ++i)
    late[i] = definition().axes[i].match == "nearest";
  const bool is_baseline = &formulas == &defaults_ && definition().has_baseline;
  std::vector<Formulas::Slot> results(kFirstOutput, formulas.unknown);
  if (!is_baseline) {
    results[0] = formulas.valid;
    std::ranges::copy(formulas.launch, results.begin() + 1);
  }
  for (const std::size_t i : outputs_) {
    results.push_back(i < parameter_count_ ? formulas.parameters[i]
                                           : formulas.derived[i - parameter_count_]);
  }
  return {formulas, late, results};
}

std::vector<Scalar> TunedKernel::device_inputs(const Formulas& formulas) const {
  std::vector<Scalar> inputs(formulas.first_attribute_input, tunings::detail::kUnknown);
  for (const std::string& name : formulas.attributes) {
    Scalar& input = inputs.emplace_back(tunings::detail::model_attribute(device_.model, name));
    const Value* value = find_value(device_.attributes, name);
    if (value == nullptr && !tiers_.empty()) value = find_value(tiers_[0].device->attributes, name);
    if (!input.ok() && value != nullptr) input = to_scalar(*value);
  }
  return inputs;
}

// Entries with the same winner and exact axes share what is settled.
void TunedKernel::settle_entries() {
  std::vector<Scalar> given = device_inputs(given_), defaults = device_inputs(defaults_);
  const std::size_t axes = given_.block_input;
  std::vector<std::size_t> settling;
  for (std::size_t i = 0; i < axes + parameter_count_; ++i) {
    if (i >= axes || definition().axes[i].match != "nearest") settling.push_back(i);
  }
  std::unordered_map<std::u32string, std::uint32_t> known;
  std::u32string key;
  for (const Tier& tier : tiers_) {
    for (const std::size_t entry : tier.entries) {
      const CacheFile::Row stored = row(entry);
      const bool is_baseline = stored.is(twc::kBaseline);
      key.assign(1, is_baseline ? 1 : 0);
      for (const std::size_t i : settling) key += stored.word(twc::kValuesAt + 4 * i);
      const auto [place, is_new] = known.try_emplace(key, settled_.size());
      prepared_[entry] = {place->second, is_baseline, stored.is(twc::kExactOnly)};
      if (!is_new) continue;
      std::vector<Scalar>& inputs = is_baseline ? defaults : given;
      for (const std::size_t i : settling) inputs[i < axes ? i : i + 1] = stored.value(i);
      (is_baseline ? baseline_ : winner_).settle(inputs, settled_);
    }
  }
}

bool TunedKernel::try_entry(std::size_t entry, Choice& choice, Evaluator::Frame& frame) const {
  choice.entry = entry;
  choice.is_baseline = prepared_[entry].is_baseline;
  choice.evaluator = choice.is_baseline ? &baseline_ : &winner_;
  choice.settled = settled_.data() + prepared_[entry].settled_at;
  return passes(choice, frame);
}

TunedKernel::Choice TunedKernel::look_up(Evaluator::Frame& frame) const {
  Choice choice;
  requirements_.run(settled_.data(), frame);
  if (!requirements_.result(0, settled_.data(), frame).holds()) return choice;
  const auto accept = [&](std::size_t entry, double distance) {
    return (!prepared_[entry].exact_only || distance == 1) && try_entry(entry, choice, frame);
  };
  for (const Tier& tier : tiers_) {
    const auto [entry, distance] = tier.tree.find(frame.data(), accept);
    if (entry == EntryTree::Nearest::kNone) continue;
    // The frame holds the last entry that was tried, which may have been refused.
    if (choice.entry != entry) try_entry(entry, choice, frame);
    choice.tuned_on = &tier.device->model;
    choice.match = tunings::detail::match_of(tier.rank, distance);
    return choice;
  }
  choice = {Match::none, definition().has_baseline,     {}, {}, {},
            &fallback_,  settled_.data() + fallback_at_};
  if (!passes(choice, frame)) choice = {};
  return choice;
}

void TunedKernel::reject_value(std::size_t axis) const {
  throw CacheError(
      definition().name + ": '" + definition().axes[axis].name + "' must be a finite number",
      CacheError::Kind::bad_argument);
}

}  // namespace tunewright
