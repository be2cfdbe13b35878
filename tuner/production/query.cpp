#include "tuner/production/query.h"

#include <algorithm>

#include "tuner/cache/tuned_kernel.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

void fill_frame(Evaluator::Frame& frame, const TunedKernel& kernel, const NamedValues& workload) {
  const KernelDefinition& definition = kernel.definition();
  std::vector<std::string> known;
  known.reserve(definition.axes.size() + 1);
  for (const CachedAxis& axis : definition.axes) known.push_back(axis.name);
  if (chooses_block_by_occupancy(definition)) known.emplace_back("block");
  std::fill_n(frame.begin(), definition.axes.size() + 1, tunings::detail::kUnknown);
  for (const auto& [name, value] : workload) {
    const std::size_t place = std::ranges::find(known, name) - known.begin();
    if (place == known.size())
      throw InputError(definition.name + ": " + unknown_name("axis", name, known));
    if (frame[place].ok()) throw InputError("'" + name + "' is given twice");
    frame[place] = to_scalar(value);
  }
  for (std::size_t i = 0; i < definition.axes.size(); ++i) {
    if (!frame[i].ok())
      throw InputError(definition.name + " needs a value for '" + known[i] + "', as in " +
                       known[i] + "=VALUE");
    kernel.check_axis_value(i, frame[i]);
  }
}

}  // namespace

Answer query(const TuningCache& cache, const std::string& name, const CachedDevice& device,
             const NamedValues& workload) try {
  const auto file = std::make_shared<const CacheFile>(encode_cache(cache));
  const CacheFile::Kernel& stored = file->kernel(name);
  const std::vector<std::string> outputs = output_names(stored.definition);
  const TunedKernel kernel(file, name, device, outputs);
  Evaluator::Frame frame;
  fill_frame(frame, kernel, workload);
  const TunedKernel::Choice choice = kernel.look_up(frame);

  Answer answer{.match = choice.match, .launch = choice.launch.launch()};
  if (choice.match != tunings::Match::unsupported && !choice.entry->is_baseline)
    answer.parameters.emplace();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Scalar value = TunedKernel::output(i, choice, frame);
    if (!value.ok()) continue;
    (i < stored.definition.parameters.size() ? *answer.parameters : answer.derived)
        .emplace_back(outputs[i], to_value(value));
  }
  if (const auto position = kernel.position_of(choice))
    answer.entry = file->decode().kernels[&stored - file->kernels().data()].entries[*position];
  return answer;
} catch (const CacheError& error) {
  throw InputError(error.what());
}

}  // namespace tunewright
