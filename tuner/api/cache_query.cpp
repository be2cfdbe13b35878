#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <regex>

#include "tuner/api/caches.h"
#include "tuner/cache/formulas.h"
#include "tuner/expression/operators.h"
#include "tuner/expression/suggest.h"
#include "tuner/spec/scope.h"

namespace tunewright::inline api {
namespace {

CachedDevice device_here(const KernelDefinition& kernel, const Backend& here) {
  DeviceInfo device = here.describe()[0];
  const Formulas formulas(kernel, Formulas::Parameters::defaults);
  for (const std::string& name : formulas.attributes) add_numbered_attribute(here, name, device);
  return {device.model, device.attributes};
}

CachedDevice choose_device(const TuningCache& cache, const CachedKernel& kernel,
                           const std::string& wanted, const Context& context) {
  const std::string& backend = kernel.definition.backend;
  if (wanted == "here") return device_here(kernel.definition, context.backend(backend));
  if (std::smatch parts; std::regex_match(wanted, parts, std::regex("(\\w+):([0-9]{1,9})"))) {
    return {{backend, wanted, parts[1], std::stoll(parts[2])}};
  }
  std::vector<std::string> names;
  std::vector<const CachedDevice*> named, partly_named;
  for (const CachedDevice& device : cache.devices) {
    if (device.model.backend != backend) continue;
    const DeviceModel& model = device.model;
    // All that tells apart two models of one name.
    const std::string memory = fmt::format("{}MiB", model.memory_bytes >> 20);
    names.push_back(fmt::format("'{}' ({}:{}) with {}", model.name, model.architecture,
                                model.multiprocessors, memory));
    if (model.name == wanted || memory == wanted) named.push_back(&device);
    if (model.name.find(wanted) != std::string::npos || model.architecture == wanted)
      partly_named.push_back(&device);
  }
  if (named.size() == 1 || partly_named.size() == 1)
    return *(named.size() == 1 ? named : partly_named)[0];
  if (names.empty() && wanted.empty()) return {{backend}};
  throw InputError(
      fmt::format("--device must name one of the cache's models: {}; or be 'here', or another "
                  "model's architecture and multiprocessors, as in sm_90:114",
                  fmt::join(names, ", ")));
}

// `1e6` is a count too. The library would take any number, and find the nearest entry.
Value as_value_of(const CachedAxis& axis, const Value& value) {
  const double* real = std::get_if<double>(&value);
  if (axis.type != "integer" || real == nullptr) return value;
  if (*real == std::floor(*real) && std::abs(*real) < 0x1p63)
    return static_cast<std::int64_t>(*real);
  throw InputError(
      fmt::format("'{}' must be a whole number of 64 bits, not {}", axis.name, to_text(value)));
}

NamedValues read_workload(const std::vector<std::string>& settings,
                          const KernelDefinition& kernel) {
  NamedValues workload;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError("expected AXIS=VALUE, not '" + setting + "'");
    const std::string name = setting.substr(0, equals);
    const Value value = read_constant(setting.substr(equals + 1), setting);
    const auto axis = std::ranges::find(kernel.axes, name, &CachedAxis::name);
    workload.emplace_back(
        name,
        as_value_of(axis != kernel.axes.end() ? *axis : CachedAxis{name, "", "integer"}, value));
  }
  return workload;
}

// No entry serves another value of an exact axis, so a misspelt one would pass for an untuned one.
void warn_of_untuned_values(const CachedKernel& kernel, const NamedValues& workload,
                            const Listener& listener) {
  for (const CachedAxis& axis : kernel.definition.axes) {
    if (axis.match != "exact") continue;
    const Value& asked = *find_value(workload, axis.name);
    const auto is_asked = [&](const Value& value) {
      return compare(Operator::equal, asked, value);
    };
    std::set<Value> tuned;
    for (const CacheEntry& entry : kernel.entries)
      tuned.insert(*find_value(entry.workload, axis.name));
    if (tuned.empty() || std::ranges::any_of(tuned, is_asked)) continue;
    std::vector<std::string> texts;
    texts.reserve(tuned.size());
    for (const Value& value : tuned) texts.push_back(to_text(value));
    listener.warn(fmt::format("{} has no entry with {}={}; the cache has {}",
                              kernel.definition.name, axis.name, to_text(asked),
                              fmt::join(texts, ", ")));
  }
}

}  // namespace

Answer query_cache(const CacheQuery& request, const Context& context) {
  const auto& [file, name, device, settings] = request;
  const TuningCache cache = read_cache(file);
  const CachedKernel* kernel = find_kernel(cache, name);
  if (kernel == nullptr)
    throw InputError(file.string() + ": " + unknown_name("kernel", name, kernel_names(cache)));
  const NamedValues workload = read_workload(settings, kernel->definition);
  Answer answer = query(cache, name, choose_device(cache, *kernel, device, context), workload);
  if (!answer.entry) warn_of_untuned_values(*kernel, workload, context.listener);
  return answer;
}

}  // namespace tunewright::inline api
