#include "tuner/evaluate/target.h"

#include <fmt/format.h>

#include "tuner/device/bind.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright::inline evaluate {
namespace {

void check_requirements(const Spec& spec, const NamedValues& device, const Listener& listener) {
  std::size_t served = 0;
  std::string last;
  for (const Workload& workload : spec.workloads) {
    const Expression* unmet = spec.unmet_requirement(workload, device);
    if (unmet == nullptr) {
      ++served;
      continue;
    }
    last = fmt::format("{}: the workload {} fails the requirement `{}`", unmet->origin(),
                       to_text(spec.name_workload(workload)), unmet->text());
    listener.warn(last + ", and is left out");
  }
  if (served == 0) throw InputError(last + ", and no other is left");
}

}  // namespace

Target::Target(Spec checked, DeviceInfo chosen)
    : spec(std::move(checked)),
      device(std::move(chosen)),
      toolchains(backend().toolchains(spec, device)) {}

std::string describe_workload(const std::string& kernel, const NamedValues& workload) {
  return workload.empty() ? kernel : kernel + " " + to_text(workload);
}

std::string Target::data_digest(const WorkloadGroup& group) const {
  std::vector<fs::path> files;
  for (const Argument& argument : spec.arguments) {
    files.insert(files.end(), {argument.fill.file, argument.expect});
    const fs::path captured = captured_file(spec, argument, group.workloads[0]);
    if (!captured.empty()) files.push_back(captured);
  }
  Hasher hasher;
  for (const fs::path& file : files) {
    std::error_code left_to_read_file;
    std::string& known = digests_[{file, fs::last_write_time(file, left_to_read_file)}];
    if (known.empty() && !file.empty()) known = digest(read_file(file));
    hasher.add(known);
  }
  return hasher.finish();
}

void check_spec(const Spec& spec, const NamedValues& device, const Listener& listener) {
  for (const std::string& warning : spec.warnings) listener.warn(warning);
  if (!device.empty()) spec.check_attributes(device);
  check_requirements(spec, device, listener);
  if (device.empty() && !spec.device_attributes.empty()) return;
  for (const WorkloadGroup& group : group_workloads(spec, device)) {
    const Space space(spec, group.workloads, device);
    const std::optional<Point> point = space.default_point();
    if (!point) continue;
    for (const Workload& workload : group.workloads) {
      const Bindings bindings = spec.bind(space.configuration(*point), workload, device);
      variant_entry(spec, bindings);
      bind_arguments(spec, bindings);
      bind_launch(spec, spec.launch, bindings);
      if (spec.baseline) bind_launch(spec, spec.baseline->launch, bindings);
      bind_time_weight(spec, bindings);
      for (const auto* function : {&spec.reference, &spec.setup, &spec.verifier}) {
        if (*function) bind_arguments(spec, **function, bindings);
      }
      for (const NamedExpression& metric : spec.metrics) metric.value.number(bindings);
    }
  }
}

}  // namespace tunewright::inline evaluate
