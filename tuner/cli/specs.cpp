#include "tuner/api/shipped_specs.h"
#include "tuner/cli/subcommand.h"
#include "tuner/device/backend.h"
#include "tuner/report/table.h"
#include "tuner/spec/extends.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cli {
namespace {

ExitStatus print_cccl(const Spec& spec, Console& console) {
  if (!spec.backend->has_cccl) throw InputError(spec.name + " is not compiled with CCCL");
  const Toolchains toolchains = backend_of(spec).toolchains(spec, {});
  const std::vector<fs::path> folders = toolchains.host_code->system_folders();
  for (const fs::path& folder : {folders.back(), folders.back() / "cccl"}) {
    if (!fs::exists(folder / "cub")) continue;
    Json::Value json;
    json["cccl"] = folder.string();
    console.print(json, folder.string() + "\n");
    return ExitStatus::success;
  }
  throw EnvironmentError("there is no CCCL in " + folders.back().string());
}

struct SpecsCommand {
  std::vector<fs::path> named;
  bool wants_cccl = false;

  void declare(Options& options) {
    options.add("specs", named, "List these in place of the shipped ones").names_specs();
    options.add_flag("--cccl", wants_cccl,
                     "Print only the folder of the CCCL that the first is compiled with");
    options.example("tunewright specs",
                    "List them; `tunewright tune NAME --db results.db` tunes one");
  }

  ExitStatus run(Console& console) const {
    const std::vector<fs::path> files = named.empty() ? shipped_specs() : named;
    if (files.empty())
      throw EnvironmentError("the shipped specs are not in " + shipped_folder().string());
    if (wants_cccl) return print_cccl(console.context().read_spec(files[0]), console);
    Table table({"name", "backend", "file"});
    Json::Value json;
    for (const std::filesystem::path& file : files) {
      // Only this key, since a build that asks may not have made the spec's files yet.
      Spec unread;
      const std::string backend =
          load_with_bases(file, data_folder_of(own_executable()), unread).at("backend").text();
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
