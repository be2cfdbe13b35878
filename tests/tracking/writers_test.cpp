// Files as Google Benchmark and NVBench write them, and which series they belong to.
#include "tests/tracking/nights.h"
#include "tuner/store/history.h"

namespace tunewright {
namespace {

using Summaries = std::map<std::string, double>;

struct State {
  int device = 0;
  Summaries summaries;
  std::string axes = " T=F32";
  std::string skip_reason;
};

Summaries mean_of(double seconds) {
  return {{"nv/cold/sample_size", 500},
          {"nv/cold/time/gpu/stdev/relative", 0.01},
          {"nv/cold/time/gpu/mean", seconds}};
}

Summaries median_of(double seconds, double mean) {
  Summaries summaries = mean_of(mean);
  summaries["nv/cold/time/gpu/stdev/relative"] = 1;
  summaries.insert({{"nv/cold/time/gpu/median", seconds},
                    {"nv/cold/time/gpu/q1", seconds * 0.99},
                    {"nv/cold/time/gpu/q3", seconds * 1.01}});
  return summaries;
}

// Devices 0 and 1 are of one model, and 2 is of another.
std::string nvbench_file(const std::vector<State>& states,
                         const std::string& program = "bin/scan") {
  Json::Value json = parse_json(
      R"({"devices": [{"id": 0, "name": "A"}, {"id": 1, "name": "A"}, {"id": 2, "name": "B"}],
                                    "benchmarks": [{"name": "base"}]})");
  json["meta"]["argv"].append(program);
  for (const auto& [device, summaries, axes, skip_reason] : states) {
    Json::Value& state = json["benchmarks"][0]["states"].append({});
    state["name"] = fmt::format("Device={}{}", device, axes);
    state["device"] = device;
    state["is_skipped"] = !skip_reason.empty();
    state["skip_reason"] = skip_reason;
    for (const auto& [tag, value] : summaries) {
      state["summaries"].append(parse_json(fmt::format(
          R"({{"tag": "{}", "data": [{{"name": "value", "value": "{}"}}]}})", tag, value)));
    }
  }
  return compact_json(json);
}

class Writers : public Nights {
 protected:
  Outcome compare(const std::string& before, const std::string& after) const {
    write("old.json", before);
    write("new.json", after);
    return run("compare old.json new.json --json");
  }

  void add(int night, const std::string& file) const {
    write("run.json", file);
    const Outcome added = run(fmt::format(
        "track add run.json --db history.db --commit c{0} --date 2026-01-{0:02}", night));
    ASSERT_EQ(added.status, 0) << added.err;
  }

  History history(const std::vector<std::string>& metrics = {}) const {
    return read_history({path("history.db")}, metrics);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const History::Benchmark& benchmark : history().benchmarks) all.push_back(benchmark.name);
    return all;
  }
};

TEST_F(Writers, NvbenchSkipsAndThrows) {
  const auto file = [](double seconds, const std::string& reason) {
    return nvbench_file({{0, {}, " T=I8", reason}, {0, mean_of(seconds)}});
  };
  const Json::Value json = compare(file(0.002, "too narrow"), file(0.0022, "too narrow")).json();
  EXPECT_EQ(json["benchmarks"][0]["name"], "base/T=F32");
  EXPECT_DOUBLE_EQ(json["benchmarks"][0]["old_ns"].asDouble(), 2e6);
  EXPECT_EQ(json["benchmarks"][0]["verdict"], "slower");
  EXPECT_THAT(fields_of(json["skipped"], "message"), ElementsAre("too narrow"));
  const Outcome threw =
      compare(file(0.002, "too narrow"), file(0.002, "Unexpected error: no memory"));
  EXPECT_THAT(fields_of(threw.json()["failed"]), ElementsAre("base/T=I8"));
}

TEST_F(Writers, NvbenchsMedianCountsWhereBothRunsHaveOne) {
  const std::string median = nvbench_file({{0, median_of(1, 1.5)}});
  const Json::Value doubled =
      compare(median, nvbench_file({{0, median_of(2, 1.5)}})).json()["benchmarks"][0];
  EXPECT_EQ(doubled["verdict"], "slower");
  EXPECT_EQ(doubled["percent"].asDouble(), 100);
  EXPECT_EQ(compare(median, nvbench_file({{0, mean_of(1.5)}}))
                .json()["benchmarks"][0]["percent"]
                .asDouble(),
            0);
}

TEST_F(Writers, AHistoryOfMeansGoesOnInMedians) {
  add(1, nvbench_file({{0, mean_of(3)}}));
  add(2, nvbench_file({{0, median_of(4, 2)}}));
  EXPECT_THAT(history().benchmarks.at(0).series.at(kRealTime).values, ElementsAre(6e9, 4e9));
}

TEST_F(Writers, ADevicesIndexIsNoPartOfASeries) {
  EXPECT_EQ(compare(nvbench_file({{0, mean_of(1)}}), nvbench_file({{1, mean_of(1)}})).status, 0);
  const Outcome two_models = compare(nvbench_file({{0, mean_of(1)}, {2, mean_of(1)}}),
                                     nvbench_file({{2, mean_of(2)}, {1, mean_of(1)}}));
  EXPECT_THAT(fields_of(two_models.json()["benchmarks"]),
              ElementsAre("base/T=F32 on B", "base/T=F32 on A"));
  add(1, nvbench_file({{0, mean_of(1), ""}}));
  add(2, nvbench_file({{1, mean_of(2), ""}}));
  add(3, nvbench_file({{0, mean_of(3), ""}, {1, mean_of(5), ""}}));
  EXPECT_THAT(names(), ElementsAre("base"));
  EXPECT_THAT(history().benchmarks[0].series.at(kRealTime).values, ElementsAre(1e9, 2e9, 4e9));
  add(4, nvbench_file({{0, mean_of(3), ""}, {1, {}, "", "Unexpected error: fell off the bus"}}));
  EXPECT_THAT(fields_of(check().json()["failed"]), ElementsAre("base"));
}

TEST_F(Writers, ProgramsThatShareABenchmarksNameKeepTheirOwnSeries) {
  for (int night = 1; night <= 14; ++night) {
    add(night, nvbench_file({{0, mean_of(noisy(night > 9 ? 1.5 : 1))}}, "bin/reduce"));
    add(night, nvbench_file({{0, mean_of(noisy(2))}}, "bin/scan"));
  }
  EXPECT_THAT(fields_of(check().json()["regressions"]), ElementsAre("reduce/base/T=F32"));
  EXPECT_EQ(accept("reduce/*").status, 0);
  EXPECT_EQ(check().status, 0);
  add(15, nvbench_file({{0, mean_of(1.5)}}, "bin/reduce"));
  EXPECT_THAT(fields_of(check().json()["missing"]), ElementsAre("scan/base/T=F32"));
  EXPECT_EQ(accept("scan/*").status, 0);
  EXPECT_EQ(check().status, 0);

  add(16, nvbench_file({{0, mean_of(1.5), " T=float"}}, "bin/reduce"));
  EXPECT_EQ(accept("reduce/base/T=F32 --renamed-to base/T=float").status, 0);
  EXPECT_THAT(names(), ElementsAre("base/T=F32", "base/T=float"));
  EXPECT_EQ(history().benchmarks[0].runs.size(), 14);
  EXPECT_EQ(history().benchmarks[1].runs.size(), 16);
}

TEST_F(Writers, AProgramHasOneSeriesOverDatabasesOfWhichOnlyOneHasAnotherProgram) {
  add(1, nvbench_file({{0, mean_of(1)}}, "bin/reduce"));
  fs::rename(path("history.db"), path("earlier.db"));
  add(2, nvbench_file({{0, mean_of(1.01)}}, "bin/reduce"));
  add(2, nvbench_file({{0, mean_of(2)}}, "bin/scan"));
  const History joined = read_history({path("earlier.db"), path("history.db")}, {});
  ASSERT_EQ(joined.benchmarks.size(), 2);
  EXPECT_EQ(joined.benchmarks[0].name, "reduce/base/T=F32");
  EXPECT_EQ(joined.benchmarks[0].runs.size(), 2);
}

TEST_F(Writers, AProgramThatIsMovedOrRenamedKeepsItsHistory) {
  int night = 0;
  for (const char* program : {"a/scan", "b/scan", "a/scan", "scan2", "scan2"}) {
    add(++night, nvbench_file({{0, mean_of(noisy(1))}}, program));
  }
  EXPECT_THAT(names(), ElementsAre("base/T=F32"));
}

TEST_F(Writers, ProgramsOfOneFileNameAreToldApartByTheirFolders) {
  for (const int night : {1, 2}) {
    for (const char* program : {"a/bench", "b/bench"})
      add(night, nvbench_file({{0, mean_of(noisy(1))}}, program));
  }
  EXPECT_THAT(names(), ElementsAre("a/bench/base/T=F32", "b/bench/base/T=F32"));
}

TEST_F(Writers, UsersSummariesAndCountersMayHaveAnyName) {
  Summaries summaries = mean_of(1);
  summaries.insert({{"peak memory", 7}, {"real_time", 8}});
  add(1, nvbench_file({{0, summaries}}));
  add(2,
      R"({"benchmarks": [{"name": "a", "run_name": "a", "threads": 1, "real_time": 5, "time_unit": "us",
      "skipped": 1.0, "threads": 2.0, "real_time": 3.0, "name": 4.0, "states": 5.0, "label": "6"}]})");
  std::map<std::string, double> values;
  for (const History::Benchmark& benchmark :
       history({"peak memory", "counter.real_time", "skipped", "threads", "name", "states"})
           .benchmarks) {
    for (const auto& [metric, series] : benchmark.series)
      values[benchmark.name.substr(0, 1) + " " + metric] = series.values[0];
  }
  EXPECT_EQ(values, (Summaries{{"a real_time", 5000},
                               {"a skipped", 1},
                               {"a threads", 2},
                               {"a counter.real_time", 3},
                               {"a name", 4},
                               {"a states", 5},
                               {"b real_time", 1e9},
                               {"b peak memory", 7},
                               {"b counter.real_time", 8}}));
}

TEST_F(Writers, AnUpgradeOfGoogleBenchmarkChangesNoTimeOrRate) {
  const auto file = [](const std::string& version, double time, double rate) {
    Json::Value row = row_of("sum/real_time/threads:4", time), context;
    row["items_per_second"] = rate;
    if (!version.empty()) context["library_version"] = version;
    return run_file({row}, context);
  };
  const Json::Value json = compare(file("", 25, 80), file("v1.9.5", 100, 80)).json();
  EXPECT_EQ(json["benchmarks"][0]["percent"].asDouble(), 0);
  EXPECT_THAT(json["warnings"][0].asString(), HasSubstr("before 1.8.4 -> v1.9.5"));
  add(1, file("v1.8.5", 25, 80));
  add(2, file("v1.9.1-4-gabcdef", 100, 20));
  add(3, file("1.9.5", 100, 80));
  const History::Benchmark benchmark = history({"items_per_second"}).benchmarks.at(0);
  EXPECT_THAT(benchmark.series.at(kRealTime).values, ElementsAre(100, 100, 100));
  EXPECT_THAT(benchmark.series.at("items_per_second").values, ElementsAre(80, 80, 80));
}

TEST_F(Writers, TimesBelowAnyClockNeverChange) {
  const auto file = [](double time) { return run_file(std::vector(5, row_of("empty", time))); };
  EXPECT_EQ(compare(file(2e-10), file(9e-10)).json()["benchmarks"][0]["verdict"], "unclear");
  EXPECT_EQ(compare(file(2e-10), file(0.3)).json()["benchmarks"][0]["verdict"], "slower");
  add_level(10, 2e-10);
  add_level(6, 9e-10);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Writers, WhatIsNotKnownIsRefusedByName) {
  const std::string good = run_file({row_of("a", 1)});
  Json::Value nvbench = parse_json(nvbench_file({{0, mean_of(1)}})), row = row_of("a", 1);
  nvbench["meta"]["version"]["json"]["major"] = 2;
  row["run_type"] = "warm-up";
  EXPECT_THAT(compare(good, compact_json(nvbench)).err, HasSubstr("version 2 of NVBench"));
  EXPECT_THAT(compare(good, run_file({row})).err, HasSubstr("run_type 'warm-up'"));
  EXPECT_THAT(
      compare(good, run_file({row_of("a", 1)}, parse_json(R"({"json_schema_version": 2})"))).err,
      HasSubstr("json_schema_version is 2"));
}

}  // namespace
}  // namespace tunewright
