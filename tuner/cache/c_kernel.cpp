#include "tuner/cache/c_kernel.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "tuner/cache/workload_names.h"

using namespace tunewright;

namespace {

using tunings::detail::JsonObject;
using tunings::detail::LookUpLog;

std::vector<std::string> names_in(const char* const* names, std::size_t count,
                                  std::vector<std::string> otherwise) {
  if (names == nullptr) return otherwise;
  std::vector<std::string> list;
  for (const char* name : std::span(names, count)) list.emplace_back(required(name, "a name"));
  return list;
}

CachedDevice device_from_c(const tw_device& device, const std::string& backend) {
  CachedDevice result{{backend, required(device.name, "the device's name"),
                       required(device.architecture, "the device's architecture"),
                       device.multiprocessors, device.memory_bytes}};
  for (std::size_t i = 0; i < device.attribute_count; ++i) {
    result.attributes.emplace_back(
        required(required(device.attribute_names, "attribute_names")[i], "a name"),
        to_value(from_c(required(device.attributes, "attributes")[i])));
  }
  return result;
}

// A file that the program named must be writable; one that the environment named must not stop it.
LookUpLog open_log(const char* path) {
  LookUpLog log(path != nullptr ? path : LookUpLog::path_in_environment());
  if (path == nullptr || log.is_open()) return log;
  throw CacheError(std::string("cannot write ") + path + ": " + std::strerror(errno),
                   CacheError::Kind::file);
}

// The log has the parameters, whatever the program asked for.
std::vector<std::string> with_logged(std::vector<std::string> outputs,
                                     const KernelDefinition& kernel, const LookUpLog& log) {
  if (log.is_open())
    outputs.insert(outputs.end(), kernel.parameters.begin(), kernel.parameters.end());
  return outputs;
}

}  // namespace

void tunewright::refuse_argument(std::string_view cause, std::string_view more) {
  throw CacheError(std::string(cause).append(more), CacheError::Kind::bad_argument);
}

tw_kernel::tw_kernel(const std::shared_ptr<const CacheFile>& file, const char* name,
                     const tw_device& device, const tw_options& options)
    : log_(open_log(options.log_file)),
      outputs_(names_in(options.outputs, options.output_count,
                        output_names(file->kernel(name).definition))),
      kernel_(file, name, device_from_c(device, file->kernel(name).definition.backend),
              with_logged(outputs_, file->kernel(name).definition, log_)) {
  const std::vector<CachedAxis>& axes = kernel_.definition().axes;
  axis_count_ = axes.size();
  const std::vector<std::string> order =
      names_in(options.axes, options.axis_count, axis_names(kernel_.definition()));
  for (const std::string& axis : order) {
    const std::size_t place = place_in_frame(kernel_.definition(), axis);
    places_.push_back(
        {place, place < axes.size() && axes[place].type == "name" ? TW_NAME : TW_INTEGER});
    axis_names_.push_back(place < axes.size() ? axes[place].name.c_str() : "block");
  }
  for (const CachedAxis& axis : axes) {
    if (std::ranges::count(order, axis.name) != 1)
      refuse_argument(name + (": 'axes' must name '" + axis.name + "' once"));
  }
  for (const std::string& output : outputs_) output_names_.push_back(output.c_str());
}

tw_signature tw_kernel::signature() const {
  return {{},
          kernel_.definition().backend.c_str(),
          axis_names_.data(),
          axis_names_.size(),
          output_names_.data(),
          output_names_.size()};
}

void tw_kernel::refuse_counts(std::size_t axes, std::size_t outputs) const {
  refuse_argument(kernel_.definition().name + " takes " + std::to_string(places_.size()) +
                  " axes and gives " + std::to_string(outputs_.size()) + " outputs, not " +
                  std::to_string(axes) + " and " + std::to_string(outputs));
}

void tw_kernel::log(const TunedKernel::Choice& choice, const Evaluator::Frame& frame) const {
  const KernelDefinition& definition = kernel_.definition();
  JsonObject asked, tuned, parameters;
  for (std::size_t i = 0; i < definition.axes.size(); ++i) {
    asked.add(definition.axes[i].name.c_str(), frame[i]);
    if (const auto entry = kernel_.position_of(choice))
      tuned.add(definition.axes[i].name.c_str(), kernel_.row(*entry).value(i));
  }
  for (std::size_t i = 0; i < definition.parameters.size(); ++i) {
    const Scalar value = TunedKernel::output(outputs_.size() + i, choice, frame);
    if (value.ok()) parameters.add(definition.parameters[i].c_str(), value);
  }
  log_.write(definition.name.c_str(), kernel_.device(), asked, choice.match, tuned, parameters);
}
