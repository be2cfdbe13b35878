#include "tuner/space/space.h"

#include <fmt/core.h>

#include "tuner/cli/commands.h"
#include "tuner/cli/console.h"
#include "tuner/run/target.h"

namespace tunewright {

ExitStatus run(const SpaceCommand& command) {
  Console console(command.json);
  const Spec spec = read_spec(command.spec);
  const NamedValues device = attributes_if_present(spec, console.listener());
  check_spec(spec, device, console.listener());
  const std::uint64_t cartesian = Space(spec, {}, device).cartesian_size();
  const std::uint64_t valid = count_valid_anywhere(spec, device);
  Json::Value json;
  json["kernel"] = spec.name;
  json["cartesian"] = cartesian;
  json["valid"] = valid;
  json["workloads"] = spec.workloads.size();
  console.print(json, fmt::format("{}: {} valid configurations of {} combinations; workloads: {}\n",
                                  spec.name, valid, cartesian, spec.workloads.size()));
  return valid > 0 ? ExitStatus::success : ExitStatus::no;
}

}  // namespace tunewright
