#include "tuner/tunings/query.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/cache/tuned_kernel.h"
#include "tuner/cache/workload_names.h"
#include "tuner/support/errors.h"
#include "tuner/tunings/cache_records.h"

namespace tunewright::inline tuning {
namespace {

void fill_frame(Evaluator::Frame& frame, const TunedKernel& kernel, const NamedValues& workload) {
  const KernelDefinition& definition = kernel.definition();
  std::fill_n(frame.begin(), definition.axes.size() + 1, tunings::detail::kUnknown);
  for (const auto& [name, value] : workload) {
    Scalar& place = frame[place_in_frame(definition, name)];
    if (place.ok()) throw InputError("'" + name + "' is given twice");
    place = to_scalar(value);
  }
  for (std::size_t i = 0; i < definition.axes.size(); ++i) {
    if (!frame[i].ok()) {
      throw InputError(fmt::format("{0} needs a value for '{1}', as in {1}=VALUE", definition.name,
                                   definition.axes[i].name));
    }
    kernel.check_axis_value(i, frame[i]);
  }
}

}  // namespace

KernelQueries::KernelQueries(TuningCache cache, const std::string& name,
                             const CachedDevice& device) try {
  sort_cache(cache);
  const auto file = std::make_shared<const CacheFile>(encode_cache(cache));
  kernel_ = std::make_shared<const TunedKernel>(file, name, device,
                                                output_names(file->kernel(name).definition));
  entries_ = find_kernel(cache, name)->entries;
} catch (const CacheError& error) {
  throw InputError(error.what());
}

Answer KernelQueries::ask(const NamedValues& workload) const try {
  Evaluator::Frame frame;
  fill_frame(frame, *kernel_, workload);
  const TunedKernel::Choice choice = kernel_->look_up(frame);

  Answer answer{.match = choice.match, .launch = choice.launch.launch()};
  if (choice.reason != nullptr) answer.reason = choice.reason;
  if (choice.match != tunings::Match::unsupported && !choice.entry->is_baseline)
    answer.parameters.emplace();
  const std::vector<std::string> outputs = output_names(kernel_->definition());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Scalar value = TunedKernel::output(i, choice, frame);
    if (!value.ok()) continue;
    (i < kernel_->definition().parameters.size() ? *answer.parameters : answer.derived)
        .emplace_back(outputs[i], to_value(value));
  }
  if (const auto position = kernel_->position_of(choice)) answer.entry = entries_[*position];
  return answer;
} catch (const CacheError& error) {
  throw InputError(error.what());
}

}  // namespace tunewright::inline tuning
