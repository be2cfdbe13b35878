#include "tuner/space/space.h"

#include <fmt/core.h>

#include "tuner/cli/subcommand.h"
#include "tuner/run/compile_only.h"
#include "tuner/run/target.h"

namespace tunewright {

namespace {

struct SpaceCommand {
  std::filesystem::path file;

  void declare(Options& options) { options.add("spec", file, "A YAML spec").required(); }

  ExitStatus run(Console& console) const {
    const Spec spec = read_spec(file);
    const NamedValues device = attributes_if_present(spec, console.listener());
    check_spec(spec, device, console.listener());
    const std::uint64_t cartesian = Space(spec, {}, device).cartesian_size();
    const auto [valid, estimated] = count_valid_anywhere(spec, device);
    Json::Value json;
    json["kernel"] = spec.name;
    json["cartesian"] = cartesian;
    json["valid"] = valid;
    json["estimated"] = estimated;
    json["workloads"] = spec.workloads.size();
    console.print(json,
                  fmt::format("{}: {} valid configurations of {} combinations; workloads: {}\n",
                              spec.name, valid, cartesian, spec.workloads.size()));
    return valid > 0 ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<SpaceCommand> kSpace("space", "Check a spec and count its configurations");

}  // namespace
}  // namespace tunewright
