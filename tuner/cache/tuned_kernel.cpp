#include "tuner/cache/tuned_kernel.h"

#include <algorithm>
#include <unordered_map>

#include "tuner/expression/suggest.h"

namespace tunewright {
namespace {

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
      outputs_(find_outputs(definition(), outputs)),
      builder_(definition().axes),
      given_(definition(), Formulas::Parameters::given),
      defaults_(definition(), Formulas::Parameters::defaults),
      of_winner_(make_evaluator(given_, true)),
      of_baseline_(make_evaluator(defaults_, true)),
      of_fallback_(make_evaluator(defaults_, false)),
      of_requirements_(given_, std::vector<bool>(given_.block_input, true), {given_.requirements}),
      of_limits_(defaults_, std::vector<bool>(given_.block_input + 1, true), {defaults_.limits}),
      entries_(kernel_.row_count) {
  read_tiers();
  requirements_ = of_requirements_.settle(device_inputs(given_));
  limits_ = of_limits_.settle(device_inputs(defaults_));
  fallback_ = {&settled_.emplace_back(of_fallback_.settle(device_inputs(defaults_))),
               definition().has_baseline};
  settle_entries();
  read_spans();
  read_rules();
}

void TunedKernel::read_tiers() {
  std::vector<std::optional<std::vector<std::size_t>>> by_model(file_->devices().size());
  for (std::size_t i = 0; i < kernel_.row_count; ++i) {
    const CacheFile::Row stored = row(i);
    if (stored.is(twc::kInDoubt) || (stored.is(twc::kFailure) && !stored.is(twc::kOfDefault)))
      continue;
    auto& rows = by_model[stored.word(twc::kDeviceAt)];
    if (!rows) rows.emplace();
    if (!stored.is(twc::kFailure)) rows->push_back(i);
  }
  const auto value_of = [&](std::size_t entry, std::size_t axis) { return row(entry).value(axis); };
  for (std::size_t model = 0; model < by_model.size(); ++model) {
    const auto rank = tunings::detail::rank_model(device_.model, file_->devices()[model].model);
    const auto& rows = by_model[model];
    if (!rank || !rows) continue;
    tiers_.push_back({*rank, model, builder_.add(*rows, value_of)});
    served_rows_.insert(served_rows_.end(), rows->begin(), rows->end());
  }
  std::ranges::sort(tiers_, std::less());
  tree_ = builder_.tree();
}

void TunedKernel::read_spans() {
  const std::span nearest_axes(tree_.axes.first_nearest, tree_.axes.last);
  const std::size_t tail = kernel_.tail_offset;
  bounds_.reserve(kernel_.row_count * nearest_axes.size());
  for (std::size_t i = 0; i < kernel_.row_count; ++i) {
    const CacheFile::Row stored = row(i);
    entries_[i].most_growth = stored.number(tail + twc::kMostGrowthAt);
    std::size_t offset = tail + twc::kIntervalsAt;
    for (const std::size_t axis : nearest_axes) {
      bounds_.push_back(
          {stored.number(offset), stored.number(offset + 8), stored.value(axis).as<double>()});
      offset += 16;
    }
    if (!stored.is(twc::kFailure) || !stored.is(twc::kOfDefault)) continue;
    std::vector<Scalar>& workload = failed_workloads_.emplace_back(definition().axes.size());
    for (std::size_t axis = 0; axis < workload.size(); ++axis) workload[axis] = stored.value(axis);
    failures_.push_back({stored.word(twc::kDeviceAt), stored.is(twc::kWrongResult),
                         stored.text(tail + twc::kReasonAt), workload.data(), span_of(i)});
  }
}

void TunedKernel::read_rules() {
  for (const twc::StoredRule& rule : file_->rules()) {
    // A leaf's entry is served directly, so all must be this device's, and have the same exact
    // axes.
    const auto is_foreign = [&](std::uint32_t member) {
      const CacheFile::Row first = row(rule.rows[0]), stored = row(member);
      const auto differs = [&](std::size_t axis) {
        return scalar::order(first.value(axis), stored.value(axis)) != 0;
      };
      return entries_[member].settled == nullptr ||
             stored.word(twc::kDeviceAt) != first.word(twc::kDeviceAt) ||
             std::any_of(tree_.axes.first, tree_.axes.first_nearest, differs);
    };
    if (rule.kernel != definition().name || std::ranges::any_of(rule.rows, is_foreign)) continue;
    const auto& nodes = rules_.emplace_back(SizeRule::placed(rule.nodes, rule.rows));
    for (const std::uint32_t member : rule.rows) entries_[member].rule = nodes.data();
  }
}

// An entry settles its exact axes. A baseline need not keep the constraints, and launches itself.
Evaluator TunedKernel::make_evaluator(const Formulas& formulas, bool at_entry) const {
  std::vector<bool> late(formulas.block_input + 1, true);
  for (std::size_t i = 0; at_entry && i < formulas.block_input; ++i)
    late[i] = definition().axes[i].match == "nearest";
  const bool is_baseline = &formulas == &defaults_ && definition().has_baseline;
  Evaluator::Goals goals;
  if (!is_baseline) goals = {formulas.constraints, formulas.launch};
  const std::size_t parameters = formulas.parameters.size();
  for (const std::size_t i : outputs_) {
    goals.outputs.push_back(i >= parameters ? formulas.derived[i - parameters]
                            : is_baseline   ? formulas.unknown
                                            : formulas.parameters[i]);
  }
  return {formulas, late, goals};
}

std::vector<Scalar> TunedKernel::device_inputs(const Formulas& formulas) const {
  std::vector<Scalar> inputs(formulas.first_attribute_input, tunings::detail::kUnknown);
  inputs[formulas.static_shared_input] = Scalar::of(0);
  for (const std::string& name : formulas.attributes) {
    Scalar& input = inputs.emplace_back(tunings::detail::model_attribute(device_.model, name));
    const Value* value = find_value(device_.attributes, name);
    if (value == nullptr && !tiers_.empty())
      value = find_value(file_->devices()[tiers_[0].model].attributes, name);
    if (!input.ok() && value != nullptr) input = to_scalar(*value);
  }
  return inputs;
}

// Entries with the same winner and exact axes share what is settled.
void TunedKernel::settle_entries() {
  std::vector<Scalar> given = device_inputs(given_), defaults = device_inputs(defaults_);
  const std::size_t axes = given_.block_input;
  std::vector<std::size_t> settling;
  for (std::size_t i = 0; i < axes + given_.parameters.size(); ++i) {
    if (i >= axes || definition().axes[i].match != "nearest") settling.push_back(i);
  }
  std::unordered_map<std::u32string, const Evaluator::Settled*> known;
  std::u32string key;
  for (const std::size_t entry : served_rows_) {
    const CacheFile::Row stored = row(entry);
    const bool is_baseline = stored.is(twc::kBaseline);
    key = {is_baseline, stored.word(twc::kStaticSharedAt)};
    for (const std::size_t i : settling) key.push_back(stored.word(twc::kValuesAt + 4 * i));
    const Evaluator::Settled*& settled = known[key];
    if (settled == nullptr) {
      std::vector<Scalar>& inputs = is_baseline ? defaults : given;
      for (const std::size_t i : settling) inputs[i < axes ? i : i + 2] = stored.value(i);
      inputs[given_.static_shared_input] = Scalar::of(stored.word(twc::kStaticSharedAt));
      settled = &settled_.emplace_back((is_baseline ? of_baseline_ : of_winner_).settle(inputs));
    }
    entries_[entry] = {settled,
                       is_baseline,
                       {},
                       stored.number(twc::kBestAt),
                       stored.number(twc::kDefaultAt),
                       file_->devices()[stored.word(twc::kDeviceAt)].model.name.c_str(),
                       stored.text(twc::kCodeHashAt)};
  }
}

void TunedKernel::check_axis_value(std::size_t axis, Scalar value) const {
  const CachedAxis& rule = definition().axes[axis];
  if (value.is_name() ? rule.type == std::string_view("name") : std::isfinite(value.as<double>()))
    return;
  throw CacheError(definition().name + ": '" + rule.name + "' must be a finite number",
                   CacheError::Kind::bad_argument);
}

}  // namespace tunewright
