#include <fmt/format.h>

#include "tuner/api/shipped_specs.h"
#include "tuner/cli/subcommand.h"
#include "tuner/draft/draft.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline cli {
namespace {

struct InitCommand {
  static constexpr bool kCompiles = true;
  draft::DraftRequest request;
  std::optional<fs::path> output;

  void declare(Options& options) {
    options.add("source", request.source, "A CUDA, OpenCL or C++ file").required();
    options.add("--kernel", request.kernel, "The kernel or function, where the file has several")
        .shown_as("NAME");
    options.add("--compile-commands", request.compile_commands,
                "The project's compile_commands.json [one near the source]");
    options.add("-o,--output", output, "The spec to write, which must not exist [standard output]");
    options.example("tunewright init scale_add.cu -o scale_add.yaml",
                    "Draft a spec for the file's only kernel");
    options.example("tunewright init kernels.cu --kernel softmax",
                    "Print a draft for one of several");
  }

  ExitStatus run(Console& console) const {
    if (output) check_new_output(*output);
    console.context().listener.progress = [](const Progress&) {};
    draft::DraftRequest placed = request;
    placed.spec_folder = output ? fs::absolute(*output).parent_path() : fs::current_path();
    placed.schema = shipped_folder() / "spec.schema.json";
    const draft::DraftedSpec draft = draft::draft_spec(placed, console.context());

    Json::Value json;
    json["kernel"] = draft.kernel;
    json["backend"] = draft.backend;
    json["yaml"] = draft.yaml;
    json["output"] = output ? Json::Value(output->string()) : Json::Value();
    json["to_do"] = json_array(draft.to_do);
    if (!output) {
      for (const std::string& task : draft.to_do) console.listener().warn(task);
      console.print(json, draft.yaml);
      return ExitStatus::success;
    }
    replace_file(*output, draft.yaml);
    std::string text = fmt::format("Wrote {} for {}. Check each line that is marked as a guess.\n",
                                   output->string(), draft.kernel);
    for (const std::string& task : draft.to_do) text += "To do: " + task + "\n";
    console.print(json, text);
    return ExitStatus::success;
  }
};

const Subcommand<InitCommand> kInit("init", "Draft a spec from a kernel's source");

}  // namespace
}  // namespace tunewright::inline cli
