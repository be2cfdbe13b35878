#include "tuner/codegen/inspect.h"

#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/support/json.h"
#include "tuner/tunings/collect.h"

namespace tunewright::inline cli {
namespace {

struct InspectCommand {
  std::filesystem::path binary;

  void declare(Options& options) {
    options.add("binary", binary, "A program, a library or an object file").required();
    options.example("tunewright inspect build/my_program",
                    "Fail unless it holds the machine code that was timed");
  }

  ExitStatus run(Console& console) const {
    const std::vector<HeldTuning> tunings = inspect_binary(binary, console.context());
    Table table({"kernel", "compiled for", "tuned on", "machine code", "configuration"});
    Json::Value json;
    json["tunings"] = Json::arrayValue;
    bool differs = false;
    for (const auto& [kernel, workload, parameters, architecture, code_hash, toolkit, verdict] :
         tunings) {
      const std::string code(kCodeVerdictNames.at(static_cast<std::size_t>(verdict)));
      const auto text_or_null = [](const std::string& text) {
        return text.empty() ? Json::Value() : text;
      };
      Json::Value& item = json["tunings"].append({});
      item["kernel"] = kernel;
      item["workload"] = to_json(workload);
      item["configuration"] = or_null(parameters);
      item["architecture"] = text_or_null(architecture);
      item["code_hash"] = text_or_null(code_hash);
      item["toolkit"] = text_or_null(toolkit);
      item["code"] = code;
      table.add({kernel, to_text(workload), architecture, code, describe_parameters(parameters)});
      if (verdict == CodeVerdict::mismatch) {
        console.listener().warn(
            fmt::format("{}: the code is not what was timed; build it with the spec's sources and "
                        "flags, and with {}",
                        kernel, toolkit));
      } else if (verdict == CodeVerdict::no_machine_code) {
        console.listener().warn(fmt::format(
            "{}: there is no machine code for {}, so what would run there is not what was timed",
            kernel, architecture));
      }
      differs |= verdict == CodeVerdict::mismatch || verdict == CodeVerdict::no_machine_code;
    }
    console.print(json,
                  tunings.empty() ? binary.string() + " holds no tunings.\n" : table.render());
    return differs || tunings.empty() ? ExitStatus::no : ExitStatus::success;
  }
};

const Subcommand<InspectCommand> kInspect(
    "inspect", "List a program's tunings, and compare its machine code with what was timed");

}  // namespace
}  // namespace tunewright::inline cli
