#include "tuner/api/shipped_specs.h"
#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/spec/yaml_node.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cli {
namespace {

struct SpecsCommand {
  std::vector<fs::path> named;

  void declare(Options& options) {
    options.add("specs", named, "List these in place of the shipped ones").names_specs();
    options.example("tunewright specs",
                    "List them; `tunewright tune NAME --db results.db` tunes one");
  }

  ExitStatus run(Console& console) const {
    const std::vector<fs::path> files = named.empty() ? shipped_specs() : named;
    if (files.empty())
      throw EnvironmentError("the shipped specs are not in " + shipped_folder().string());
    Table table({"name", "backend", "file"});
    Json::Value json;
    for (const std::filesystem::path& file : files) {
      // Only this key, since a build that asks may not have made the spec's files yet.
      const std::string backend = YamlNode::load(file).at("backend").text();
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
