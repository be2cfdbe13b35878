#include "tuner/space/space.h"

#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/evaluate/compile_only.h"
#include "tuner/evaluate/target.h"
#include "tuner/interchange/t1.h"

namespace tunewright::inline cli {

namespace {

struct SpaceCommand {
  std::filesystem::path file;

  void declare(Options& options) {
    options.add("spec", file, "A YAML spec or a T1 input").required().names_specs();
    options.example("tunewright space kernel.yaml", "Check a spec, with no device and no compiler");
    options.example("tunewright space radix_sort_keys", "Count a shipped spec's configurations");
  }

  ExitStatus run(Console& console) const {
    const bool is_t1 = is_t1_file(file);
    const Spec spec = is_t1 ? read_t1_space(file) : console.context().read_spec(file);
    const NamedValues device = attributes_if_present(spec, console.listener());
    if (is_t1) {
      for (const std::string& warning : spec.warnings) console.listener().warn(warning);
    } else {
      check_spec(spec, device, console.listener());
    }
    const std::uint64_t cartesian = Space(spec, {}, device).cartesian_size();
    const auto [valid, estimated] = count_valid_anywhere(spec, device);
    Json::Value json;
    json["kernel"] = spec.name;
    json["cartesian"] = cartesian;
    json["valid"] = valid;
    json["estimated"] = estimated;
    json["workloads"] = spec.workloads.size();
    const std::string count =
        estimated ? fmt::format("about {:.2g}", static_cast<double>(valid)) : std::to_string(valid);
    console.print(
        json,
        fmt::format("{}: {} valid configurations of {} combinations{}; workloads: {}\n", spec.name,
                    count, cartesian,
                    estimated ? " (estimated by sampling, since counting would take long)" : "",
                    spec.workloads.size()));
    return valid > 0 ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<SpaceCommand> kSpace("space",
                                      "Check a spec or a T1 input, and count its configurations");

}  // namespace
}  // namespace tunewright::inline cli
