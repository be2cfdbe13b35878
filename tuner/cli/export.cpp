#include "tuner/api/export.h"

#include <fmt/format.h>

#include "tuner/cli/export_report.h"
#include "tuner/cli/target_options.h"

namespace tunewright::inline cli {
namespace {

struct ExportCommand : ExportRequest {
  static constexpr bool kCompiles = true;
  TargetOptions target;
  void declare(Options& options) {
    options.add("--db", databases, "Results databases");
    options.add("--cache", caches, "Tuning caches, whose winners the databases' replace");
    options
        .add("--spec", spec_files,
             "Specs whose look-up rules to use, even if they were never tuned")
        .names_specs();
    options.add("--kernel", kernels, "Only these kernels").shown_as("NAME");
    options
        .add("--max-variants", max_variants,
             "Keep this many configurations of each kernel, beside its default")
        .within(1);
    options
        .add("--check", checks,
             "More specs, or folders that hold them, by which to tell stale entries")
        .names_specs();
    options.add_flag("--ignore-stale", ignore_stale, "Serve stale entries too");
    options.add_flag("--replace", replace,
                     "Drop what the output's .twc file holds, instead of adding to it");
    options.add("-o,--output", output, "Ends in .twc, .hpp, .csv or .json (T4)").required();
    options.add(
        "--object", object,
        "Give each --spec a launcher in the header, and compile its variants to this .o file");
    options.add("--arch", architectures,
                "What the object's defaults must run on, such as 80 or 90-real [75]");
    target.declare(options);
    options.add("--depfile", depfile,
                "Write a make rule with the files that were read to this .d file");
    options.example("tunewright export --db results.db -o tunings.twc",
                    "The winners, as a tuning cache");
    options.example("tunewright export --cache tunings.twc --max-variants 4 -o tunings.hpp",
                    "A header with at most four variants of each kernel");
    options.example("tunewright export --db results.db -o trials.csv", "Every trial, as a table");
  }

  ExitStatus run(Console& console) const {
    target.apply(console.context());
    using Wrote = ExportResult::Wrote;
    const ExportResult result = export_results(*this, console.context());
    Json::Value json;
    json["output"] = result.wrote == Wrote::nothing ? Json::Value() : output.string();
    if (result.wrote == Wrote::trials) {
      console.print(json, "Wrote every trial to " + output.string() + ".\n");
      return ExitStatus::success;
    }
    json["kernels"] = result.kernels;
    json["entries"] = result.entries;
    json["served"] = result.served;
    if (result.wrote == Wrote::nothing) {
      console.print(
          json, "There are no winners to export; `tunewright tune` finishes an interrupted run.\n");
      return ExitStatus::no;
    }
    std::string text = fmt::format("Wrote {}. Kernels: {}. Entries: {}.\n", output.string(),
                                   result.kernels, result.entries);
    text += report_fallback(result.fallback_costs, json);
    text += report_untuned(result.untuned_losses, json);
    if (max_variants) text += report_loss(result.losses, json);
    if (result.wrote == Wrote::only_failures) text += "There are no winners, only failures.\n";
    console.print(json, text);
    return result.wrote == Wrote::winners ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<ExportCommand> kExport("export",
                                        "Write a tuning cache, a C++ header or a table of trials");

}  // namespace
}  // namespace tunewright::inline cli
