#include "tests/bench/bench_project.h"
#include "tests/support/context.h"

#include <set>
#include <sstream>

namespace tunewright {
namespace {

std::string without_last_part(const std::string& name) { return name.substr(0, name.rfind('/')); }

std::string problem_name(const Spec& spec, const Workload& workload) {
  std::string name = spec.name;
  for (const auto& [axis, value] : spec.name_workload(workload)) {
    name += "/" + (is_name(value) ? "" : axis + ":") + to_text(value);
  }
  return name;
}

}  // namespace

std::string BenchProject::program(const std::string& name) {
  return fs::canonical(own_executable()).parent_path() / name;
}

fs::path BenchProject::spec_file(const std::string& kernel) {
  return fs::path(TUNEWRIGHT_SOURCE_DIR) / "configs" / (kernel + ".yaml");
}

std::vector<Spec> BenchProject::specs_of(std::string_view backend) {
  std::vector<Spec> specs;
  for (const fs::path& file : fs::directory_iterator(TUNEWRIGHT_SOURCE_DIR "/configs")) {
    if (file.extension() != ".yaml") continue;
    if (Spec spec = read_test_spec(file); spec.backend->name == backend)
      specs.push_back(std::move(spec));
  }
  return specs;
}

BenchRun BenchProject::run_bench(const std::string& filter, const Command& flags) const {
  Command command{compile_cache_, program("bench"), "--benchmark_filter=" + filter,
                  "--benchmark_min_time=1x", "--benchmark_out=run.json"};
  command.insert(command.end(), flags.begin(), flags.end());
  BenchRun run{run_program(command)};
  const Json::Value json = parse_json(read("run.json"));
  run.context = json["context"];
  for (const Json::Value& entry : json["benchmarks"]) {
    run.entries[without_last_part(entry["run_name"].asString())] = entry;
  }
  return run;
}

void BenchProject::expect_entries_of(const Spec& spec, const std::string& copy_name) const {
  for (const std::string& contender : {std::string("default"), std::string("tuned"), copy_name}) {
    std::set<std::string> expected, listed;
    for (const Workload& workload : spec.workloads) expected.insert(problem_name(spec, workload));
    const std::string filter = "--benchmark_filter=^" + spec.name + "/.*/" + contender + "/";
    std::istringstream lines(
        run_program({program("bench"), spec.file, "--benchmark_list_tests", filter}).out);
    for (std::string line; std::getline(lines, line);) {
      listed.insert(without_last_part(without_last_part(line)));
    }
    EXPECT_EQ(listed, expected) << contender;
  }
}

std::vector<std::string> BenchProject::run_first_workload(const Spec& spec) const {
  const Workload& workload = spec.workloads.front();
  const Bindings bindings = spec.bind(Configuration(spec.parameters.size()), workload, {});
  const BenchRun run = run_bench("^" + problem_name(spec, workload) + "/", {spec.file});
  EXPECT_EQ(run.outcome.status, 0) << run.outcome.out;

  std::vector<std::string> contenders;
  for (const auto& [name, entry] : run.entries) {
    contenders.push_back(name.substr(name.rfind('/') + 1));
    const double seconds = entry["real_time"].asDouble() * 1e-6;
    for (const auto& [metric, expression] : spec.metrics) {
      EXPECT_NEAR(entry[metric + "_per_second"].asDouble() * seconds,
                  to_double(expression.evaluate(bindings)), 0.5)
          << name << ": " << metric;
    }
    EXPECT_GT(entry["percent_of_copy"].asDouble(), 0) << name;
  }
  return contenders;
}

}  // namespace tunewright
