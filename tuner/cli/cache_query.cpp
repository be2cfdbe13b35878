#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "tuner/cache/formulas.h"
#include "tuner/cli/subcommand.h"
#include "tuner/device/backend.h"
#include "tuner/expression/operators.h"
#include "tuner/expression/suggest.h"
#include "tuner/report/units.h"
#include "tuner/spec/scope.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"
#include "tuner/tunings/cache_records.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/query.h"

namespace tunewright::inline cli {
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

Json::Value launch_json(const tunings::Launch& launch) {
  if (!launch.known) return {};
  Json::Value json;
  json["grid"] = json_array(std::array{launch.grid.x, launch.grid.y, launch.grid.z});
  json["block"] = json_array(std::array{launch.block.x, launch.block.y, launch.block.z});
  json["shared_bytes"] = launch.shared_bytes;
  return json;
}

std::string answer_text(const Answer& answer) {
  std::string text = fmt::format("match       {}\n", match_name(answer.match));
  if (answer.match == tunings::Match::unsupported)
    return text + fmt::format("because     {}\n", answer.reason);
  text += fmt::format("parameters  {}\n", describe_parameters(answer.parameters));
  if (!answer.derived.empty()) text += fmt::format("derived     {}\n", to_text(answer.derived));
  if (const auto& [known, grid, block, shared_bytes] = answer.launch; known) {
    text += fmt::format("launch      {}x{}x{} blocks of {}x{}x{} threads, {} shared bytes\n",
                        grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes);
  }
  if (!answer.entry) return text;
  return text + fmt::format("tuned for   {} on {}: {} ({})\n", to_text(answer.entry->workload),
                            answer.entry->device.name, format_milliseconds(answer.entry->best_ms),
                            format_speedup(answer.entry->default_ms, answer.entry->best_ms));
}

struct CacheQueryCommand {
  std::filesystem::path file;
  std::string kernel_name, device;
  std::vector<std::string> settings;

  void declare(Options& options) {
    options.add("file", file, "A .twc file").required();
    options.add("kernel", kernel_name, "The name in its spec").required();
    options.add("workload", settings, "A value for each axis").shown_as("AXIS=VALUE");
    options.add("--device", device,
                "A model's name, a part of it or its memory, 'here', or such as sm_90:114 [the "
                "cache's only one]");
    options.example("tunewright cache query tunings.twc scale_add T=f32 n=100000",
                    "What would run for a size that was never tuned");
    options.example(
        "tunewright cache query tunings.twc scale_add T=f32 n=100000 --device sm_90:114",
        "The same on a model that the cache lacks");
  }

  ExitStatus run(Console& console) const {
    const TuningCache cache = read_cache(file);
    const CachedKernel* kernel = find_kernel(cache, kernel_name);
    if (kernel == nullptr) {
      throw InputError(file.string() + ": " +
                       unknown_name("kernel", kernel_name, kernel_names(cache)));
    }
    const NamedValues workload = read_workload(settings, kernel->definition);
    const Answer answer = query(cache, kernel_name,
                                choose_device(cache, *kernel, device, console.context()), workload);
    if (!answer.entry) warn_of_untuned_values(*kernel, workload, console.listener());
    Json::Value json;
    json["kernel"] = kernel_name;
    json["match"] = match_name(answer.match);
    json["parameters"] = or_null(answer.parameters);
    json["derived"] = to_json(answer.derived);
    json["launch"] = launch_json(answer.launch);
    json["reason"] = answer.reason.empty() ? Json::Value() : answer.reason;
    json["entry"] = or_null(answer.entry);
    console.print(json, answer_text(answer));
    return answer.entry ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CacheQueryCommand> kCacheQuery("cache query",
                                                "Show what production would run for a workload");

}  // namespace
}  // namespace tunewright::inline cli
