#include <algorithm>

#include "tuner/cli/shipped_specs.h"
#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/spec/spec.h"
#include "tuner/support/errors.h"
#include "tuner/support/process.h"

namespace tunewright {
namespace {

fs::path shipped_folder() {
  return fs::weakly_canonical(fs::canonical(own_executable()).parent_path() /
                              "../share/tunewright/configs");
}

struct SpecsCommand {
  void declare(Options& /*options*/) {}

  ExitStatus run(Console& console) const {
    if (!fs::is_directory(shipped_folder()))
      throw EnvironmentError("the shipped specs are not in " + shipped_folder().string());
    std::vector<fs::path> files;
    for (const fs::directory_entry& file : fs::directory_iterator(shipped_folder())) {
      if (file.path().extension() == ".yaml") files.push_back(file);
    }
    std::ranges::sort(files);
    Table table({"name", "backend", "file"});
    Json::Value json;
    for (const fs::path& file : files) {
      const std::string backend(name_of(read_spec(file).backend));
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

std::string resolve_spec(const std::string& word) {
  const fs::path shipped = shipped_folder() / (word + ".yaml");
  const bool is_bare = word.find('/') == std::string::npos && !fs::is_regular_file(word);
  return is_bare && fs::exists(shipped) ? shipped.string() : word;
}

}  // namespace tunewright
