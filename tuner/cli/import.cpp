#include "tuner/interchange/import.h"

#include <fmt/core.h>

#include "tuner/cli/subcommand.h"
#include "tuner/interchange/t1.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline cli {
namespace {

struct ImportCommand {
  std::vector<fs::path> files;
  std::optional<fs::path> database;
  std::optional<fs::path> output;
  std::optional<std::string> kernel;
  std::optional<std::string> device;
  std::vector<std::string> workload;

  void declare(Options& options) {
    options.add("files", files, "T4 results, Kernel Tuner caches or CSV tables; or one T1 input")
        .required();
    options.add("--db", database, "The results database that receives the trials");
    options.add("--kernel", kernel, "The kernel's name, in place of the file's");
    options.add("--device", device, "The device's name, in place of the file's");
    options.add("--workload", workload, "An axis of the workload, in place of all the file's")
        .shown_as("AXIS=VALUE")
        .one_at_a_time();
    options.add("-o,--output", output, "The spec to write from a T1 input");
    options.example("tunewright import cache.json --db results.db --device A100",
                    "Store Kernel Tuner's results");
    options.example("tunewright import gemm_T1.json -o gemm.yaml", "Turn a T1 input into a spec");
  }

  ExitStatus run(Console& console) const {
    if (database && !output) {
      import_trials(*database, console);
    } else if (output && !database && files.size() == 1 && !kernel && !device && workload.empty()) {
      write_spec(*output, console);
    } else {
      throw InputError(
          "write `import RESULTS... --db F` to store trials, or `import T1.json -o "
          "spec.yaml` to write a spec");
    }
    return ExitStatus::success;
  }

  void name_subject(RecordedSweep& sweep, const fs::path& file) const {
    sweep.kernel = kernel.value_or(sweep.kernel);
    sweep.device = device.value_or(sweep.device);
    if (!workload.empty()) sweep.workload = parse_workload(workload);
    if (!sweep.kernel.empty() && !sweep.device.empty()) return;
    throw InputError(fmt::format("{} does not say what was measured; add{}{}", file.string(),
                                 sweep.kernel.empty() ? " --kernel NAME" : "",
                                 sweep.device.empty() ? " --device NAME" : ""));
  }

  // An option must not merge what the file keeps apart.
  void check_options_fit(const RecordedFile& recorded, const fs::path& file) const {
    const RecordedSweep& first = recorded.sweeps[0];
    for (const RecordedSweep& sweep : recorded.sweeps) {
      const char* mixed = kernel && sweep.kernel != first.kernel                  ? "kernel"
                          : device && sweep.device != first.device                ? "device"
                          : !workload.empty() && sweep.workload != first.workload ? "workload"
                                                                                  : nullptr;
      if (mixed == nullptr) continue;
      throw InputError(
          fmt::format("{0} holds several {1}s, so --{1} cannot apply", file.string(), mixed));
    }
  }

  // Every file is read before anything is stored, so a bad one changes nothing.
  void import_trials(const fs::path& target, Console& console) const {
    std::vector<ImportedRun> runs;
    Json::Value json;
    for (const fs::path& file : files) {
      RecordedFile recorded = read_recorded_file(file);
      for (const std::string& warning : recorded.warnings) console.listener().warn(warning);
      check_options_fit(recorded, file);
      for (RecordedSweep& sweep : recorded.sweeps) {
        name_subject(sweep, file);
        runs.push_back(as_imported_run(sweep, file.filename().string()));
        Json::Value& item = json["sweeps"].append({});
        item["file"] = file.string();
        item["format"] = recorded.format;
        item["kernel"] = sweep.kernel;
        item["device"] = sweep.device;
        item["workload"] = to_json(sweep.workload);
        item["trials"] = sweep.rows.size();
      }
    }
    const std::vector<std::size_t> added = store_imported(target, runs);
    std::string text;
    for (Json::ArrayIndex i = 0; i < runs.size(); ++i) {
      json["sweeps"][i]["added"] = added[i];
      const std::string axes = to_text(runs[i].trials[0].workload);
      text += fmt::format("{}: {}{}{} on {}: {} trials, {} of them new\n", runs[i].source,
                          runs[i].definition.name, axes.empty() ? "" : " ", axes, runs[i].device,
                          runs[i].trials.size(), added[i]);
    }
    console.print(json, text);
  }

  void write_spec(const fs::path& target, Console& console) const {
    check_new_output(target);
    if (!is_t1_file(files[0])) {
      throw InputError(files[0].string() +
                       " is no T1 input, since it has no 'ConfigurationSpace'; " +
                       "results are imported with --db");
    }
    ConvertedSpec converted = convert_t1(files[0], fs::absolute(target).parent_path());
    replace_file(target, converted.yaml);
    try {
      if (converted.to_do.empty()) console.context().read_spec(target);
    } catch (const std::runtime_error& error) {
      converted.to_do.emplace_back(error.what());
    }
    Json::Value json;
    json["output"] = target.string();
    json["to_do"] = json_array(converted.to_do);
    json["notes"] = json_array(converted.notes);
    std::string text = fmt::format("Wrote {}{}\n", target.string(),
                                   converted.to_do.empty() ? ", which is ready to tune." : ".");
    for (const std::string& task : converted.to_do) text += "To do: " + task + "\n";
    for (const std::string& note : converted.notes) text += "Note: " + note + "\n";
    console.print(json, text);
  }
};

const Subcommand<ImportCommand> kImport(
    "import", "Store another tuner's results, or turn its T1 input into a spec");

}  // namespace
}  // namespace tunewright::inline cli
