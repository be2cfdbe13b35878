#include "tuner/api/shipped_specs.h"
#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/spec/spec.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cli {
namespace {

struct SpecsCommand {
  static void declare(Options& options) {
    options.example("tunewright specs",
                    "List them; `tunewright tune NAME --db results.db` tunes one");
  }

  ExitStatus run(Console& console) const {
    const std::vector<std::filesystem::path> files = shipped_specs();
    if (files.empty())
      throw EnvironmentError("the shipped specs are not in " + shipped_folder().string());
    Table table({"name", "backend", "file"});
    Json::Value json;
    for (const std::filesystem::path& file : files) {
      const std::string backend = console.context().read_spec(file).backend->name;
      Json::Value& item = json["specs"].append({});
      item["name"] = file.stem().string();
      item["backend"] = backend;
      item["file"] = file.string();
      table.add({file.stem(), backend, file});
    }
    console.print(json, table.render());
    return ExitStatus::success;
  }
};

const Subcommand<SpecsCommand> kSpecs("specs",
                                      "List the shipped specs, whose names stand for their files");

}  // namespace
}  // namespace tunewright::inline cli
