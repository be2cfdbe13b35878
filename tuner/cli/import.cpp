#include <fmt/format.h>

#include "tuner/api/recorded_sweeps.h"
#include "tuner/cli/subcommand.h"
#include "tuner/interchange/t1.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline cli {
namespace {

struct ImportCommand : ImportRequest {
  std::optional<fs::path> database, output;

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

  void import_trials(const fs::path& target, Console& console) const {
    Json::Value json;
    std::string text;
    for (const ImportedSweep& sweep : import_results(*this, target, console.listener())) {
      Json::Value& item = json["sweeps"].append({});
      item["file"] = sweep.file.string();
      item["format"] = sweep.format;
      item["kernel"] = sweep.kernel;
      item["device"] = sweep.device;
      item["workload"] = to_json(sweep.workload);
      item["trials"] = sweep.trials;
      item["added"] = sweep.added;
      text += fmt::format("{}: {}{}{} on {}: {} trials, {} of them new\n",
                          sweep.file.filename().string(), sweep.kernel,
                          sweep.workload.empty() ? "" : " ", to_text(sweep.workload), sweep.device,
                          sweep.trials, sweep.added);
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
