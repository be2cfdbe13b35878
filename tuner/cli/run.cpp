#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/evaluate/run_alone.h"
#include "tuner/judge/statistics.h"
#include "tuner/report/units.h"
#include "tuner/support/json.h"

namespace tunewright::inline cli {
namespace {

struct RunCommand {
  static constexpr bool kCompiles = true;
  std::filesystem::path file;
  AloneOptions settings;

  void declare(Options& options) {
    options.add("spec", file, "A YAML spec, or the name of a shipped one").required().names_specs();
    options
        .add("values", settings.assignments,
             "Of parameters and axes [the default; the first workload]")
        .shown_as("NAME=VALUE");
    options.add_flag("--once", settings.once, "Launch it once, with no reference and no timing");
    options.add("--flag", settings.more_flags, "One more flag for the compiler; may be repeated")
        .one_at_a_time();
    options.add("--device", settings.device, "A device's index or UUID [0]");
    options.example("tunewright run kernel.yaml n=4096 block=128",
                    "Verify and time one configuration");
    options.example("tunewright run kernel.yaml block=128 --once --flag=-G",
                    "One launch of a debug build, as for cuda-gdb or compute-sanitizer");
  }

  ExitStatus run(Console& console) const {
    const auto [kernel, workload, configuration, runs] =
        run_alone(console.context().read_spec(file), settings, console.context());
    const bool ok = runs.reply.status == Status::ok;
    Json::Value json;
    json["kernel"] = kernel;
    json["workload"] = to_json(workload);
    json["configuration"] = to_json(configuration);
    json["status"] = std::string(name_of(runs.reply.status));
    json["message"] = runs.reply.message;
    json["time_ms"] = Json::nullValue;
    json["samples_ms"] = Json::arrayValue;
    for (const double seconds : runs.seconds) json["samples_ms"].append(seconds * 1e3);

    std::string outcome = fmt::format("{}: {}", name_of(runs.reply.status), runs.reply.message);
    if (ok && settings.once) {
      outcome = "launched once; its outputs were not compared";
    } else if (ok) {
      json["time_ms"] = median(runs.seconds) * 1e3;
      outcome = fmt::format("ok, {} (the median of {} samples)",
                            format_milliseconds(json["time_ms"].asDouble()), runs.seconds.size());
    }
    NamedValues values = workload;
    values.insert(values.end(), configuration.begin(), configuration.end());
    console.print(json, fmt::format("{} {}: {}\n", kernel, to_text(values), outcome));
    return ok ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<RunCommand> kRun("run",
                                  "Run one configuration alone, for a profiler or a debugger");

}  // namespace
}  // namespace tunewright::inline cli
