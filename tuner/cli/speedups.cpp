#include "tuner/cli/track_options.h"
#include "tuner/support/json.h"
#include "tuner/track/readers/read_run.h"

namespace tunewright::inline cli {
namespace {

struct SpeedupsCommand {
  std::vector<fs::path> files;
  std::optional<fs::path> markdown, joined;

  void declare(Options& options) {
    options.add("runs", files, "The JSON of `bench`").required();
    options.add("--markdown", markdown, "Also write the table to this file, as Markdown");
    options.add("--join", joined, "Also write all the runs' entries to this file, as one run");
    options.example("tunewright speedups run.json",
                    "Set each winner beside its default and its rivals");
  }

  // It has the context of the first, with what the others add to that.
  Json::Value joined_run() const {
    Json::Value all;
    for (const fs::path& file : files) {
      const JsonFile run(file, read_gzipped_or_plain(file));
      const Json::Value& context = run.root()["context"];
      for (const std::string& key : context.getMemberNames()) {
        if (!all["context"].isMember(key)) all["context"][key] = context[key];
      }
      for (const Json::Value& row : run.root()["benchmarks"]) all["benchmarks"].append(row);
    }
    return all;
  }

  ExitStatus run(Console& console) const {
    std::vector<BenchmarkResult> results;
    for (const fs::path& file : files)
      std::ranges::move(track::read_benchmark_run(file).results, std::back_inserter(results));
    const Summary summary = summarise_speedups(results);
    if (markdown) write_output(*markdown, summary.document.markdown(), files);
    if (joined) write_output(*joined, indented_json(joined_run()), files);
    console.print(summary.json, summary.document.text());
    return ExitStatus::success;
  }
};

const Subcommand<SpeedupsCommand> kSpeedups(
    "speedups", "Tabulate a run of `bench`: the winners beside the other entries");

}  // namespace
}  // namespace tunewright::inline cli
