#include <fmt/format.h>

#include "tests/cli/host_project.h"
#include "tuner/expression/expression.h"
#include "tuner/interchange/recorded_sweep.h"
#include "tuner/interchange/t4.h"
#include "tuner/track/readers/read_run.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kOpenCache = R"({
"device_name": "GPU \"}, one", "kernel_name": "k", "problem_size": [64, 8],
"tune_params_keys": ["y", "x"], "tune_params": {"cache": [1]}, "objective": "time",
"cache": {
"2,a": {"x": "a", "y": 2, "time": 1.5, "times": [1.0, 2.0], "GFLOP/s": NaN},
"1,a": {"x": "a", "y": 1, "time": "CompilationFailedConfig"},
"1,b": {"x": "b", "y": 1, "__error__": "RuntimeFailedConfig"},)";

// The same three trials, and one that was never run.
constexpr std::string_view kT4Results = R"({"results": [
{"configuration": {"y": "2", "x": "a"}, "invalidity": "correct", "correctness": 1,
 "times": {"runtimes": [1000, 2000]}, "measurements": [{"name": "time", "value": 1500, "unit": ""}]},
{"configuration": {"x": "a", "y": 1}, "invalidity": "compile", "correctness": 0, "times": {},
 "measurements": [{"name": "time", "value": "CompilationFailedConfig"}]},
{"configuration": {"y": 3, "x": "a"}, "invalidity": "constraints", "correctness": 0, "times": {}},
{"configuration": {"y": 1, "x": "b"}, "invalidity": "runtime", "correctness": 0, "times": {}}],
"metadata": {"timeunit": "microseconds"}})";

constexpr std::string_view kTable =
    "\xef\xbb\xbfTime_ms,y,compile_ms,status,x\r\n1.5,2,9,OK,a\r\n,1,9,compile_failed,a\r\n,,,,\r\n"
    ",1,9,runtime_failed,b\r\n";

class Import : public HostProject {
 protected:
  std::vector<std::string> rows_of(std::string_view content) const {
    const RecordedSweep sweep =
        only_sweep(read_recorded_file(write("sweep", content)).sweeps, "sweep");
    std::vector<std::string> rows;
    for (const RecordedSweep::Row& row : sweep.rows) {
      std::string& text = rows.emplace_back();
      for (std::size_t i = 0; i < sweep.parameters.size(); ++i) {
        text += sweep.parameters[i] + "=" + Expression(row.configuration[i]).text() + " ";
      }
      text += row.time_ms ? fmt::format("{}", *row.time_ms) : name_of(row.status);
    }
    return rows;
  }

  std::string dump(const std::string& columns) const {
    return query("SELECT group_concat(row, char(10)) FROM (SELECT json_array(" + columns +
                 ") AS row FROM trials JOIN runs ON runs.id = run ORDER BY row)");
  }
};

TEST_F(Import, TakesTheUnitOfKttsConvertedResults) {
  const RecordedFile file =
      read_recorded_file(write("t4.json", R"({"results": [{"configuration": {"x": 1},
      "invalidity": "correct", "objectives": ["TotalDuration"], "times": {"runtimes": [250]},
      "measurements": [{"name": "TotalDuration", "value": 250, "unit": "Microseconds"}]}]})"));
  EXPECT_EQ(file.sweeps.at(0).rows.at(0).time_ms, 0.25);
  EXPECT_EQ(file.sweeps[0].rows[0].samples_ms, std::vector{0.25});
}

TEST_F(Import, ReadsATableAsPeopleTypeIt) {
  const RecordedFile file =
      read_recorded_file(write("t.csv",
                               "Kernel,Workload.n,PARAMETER.block,TIME_MS\u00a0\nmy\u00a0blur,2^20,"
                               "64,1\nmy blur,1048576,128,2\n"));
  ASSERT_EQ(file.sweeps.size(), 1);
  EXPECT_EQ(file.sweeps[0].workload, (NamedValues{{"n", std::int64_t{1} << 20}}));
  EXPECT_EQ(file.sweeps[0].parameters, std::vector<std::string>{"block"});
}

TEST_F(Import, EveryFormatGivesTheSameRows) {
  const auto expected =
      ElementsAre("y=2 x='a' 1.5", "y=1 x='a' compile_failed", "y=1 x='b' launch_failed");
  EXPECT_THAT(rows_of(kOpenCache), expected);
  EXPECT_THAT(rows_of(std::string(kOpenCache.substr(0, kOpenCache.size() - 1)) + "}\n}"), expected);
  EXPECT_THAT(rows_of(kTable), expected);
  EXPECT_THAT(rows_of(kT4Results), expected);
  ASSERT_EQ(run_program({"gzip", "sweep"}).status, 0);
  EXPECT_THAT(rows_of(read("sweep.gz")), expected);
  EXPECT_THAT(read_recorded_file(path("sweep")).sweeps[0].rows[0].samples_ms, ElementsAre(1, 2));
}

TEST_F(Import, ACacheThatIsCutAnywhereKeepsItsWholeEntries) {
  for (std::size_t size = kOpenCache.find("NaN}") + 4; size <= kOpenCache.size(); ++size) {
    const std::string_view part = kOpenCache.substr(0, size);
    const RecordedFile file = read_recorded_file(write("cut.json", part));
    EXPECT_EQ(file.sweeps[0].rows.size(), std::ranges::count(part.substr(part.find("2,a")), '}'));
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("cut.json")));
  }
}

TEST_F(Import, AMistakeGetsItsLineAndCause) {
  const auto changed = [](std::string_view text, std::string_view from, std::string_view to) {
    return std::string(text).replace(text.find(from), from.size(), to);
  };
  for (const auto& [content, cause] : std::map<std::string, std::string>{
           {changed(kOpenCache, "\"y\": 1,", "\"y\" 1,"), ":6: malformed JSON"},
           {changed(kOpenCache, "\"y\": 1,", ""), ":6: this entry lacks the parameter 'y'"},
           {changed(kOpenCache, "Compilation", "Other"), ":6: unknown outcome"},
           {changed(kT4Results, "timeunit", "note"), "this time has no unit"},
           {"{\"Metadata\": {}, \"Results\": []}", "KTT's own JSON"},
           {changed(kT4Results, "microseconds", "ticks"), "unknown time unit 'ticks'"},
           {changed(kT4Results, "\"metadata\":", "\"metadata\""), ":8: malformed JSON"},
           {changed(kTable, "OK", "okay"), ":2: unknown status 'okay'"},
           {changed(kTable, "1.5", "0"), ":2: 'time_ms' must be positive"},
           {changed(kTable, ",2,", ",\"1,024\","), ":2: write '1,024' of 'y' as a plain number"},
           {changed(kTable, "compile_ms", "y"), "two columns are named 'y'"},
           {"x,time_ms\n1,1\n1,2\n,3\n", ":4: 'x' has no value"},
           {"kernel,x,time_ms\na,1,1\nb,1,2\n", "holds 2 sweeps"},
           {"x,time_ms\n", "holds no trials"},
           {"{\"benchmarks\": []}", "neither the 'results' of T4"}}) {
    const std::string& text = content;
    EXPECT_THAT(error_of([&] { rows_of(text); }), HasSubstr(cause)) << content;
  }
}

TEST_F(Import, AResultColumnIsNotTakenForAParameter) {
  EXPECT_THAT(rows_of("x,time_ms,gflops,note\n1.0,2,0.5,ask again\n2.0,4,0.25,fine\n"),
              ElementsAre("x=1 2", "x=2 4"));
  EXPECT_THAT(read_recorded_file(path("sweep")).warnings,
              ElementsAre(HasSubstr("'note'"), HasSubstr("'gflops'")));
  EXPECT_THAT(rows_of("x,time_ms,r\n1,2,0.5\n1,4,0.25\n"),
              ElementsAre("x=1 r=0.5 2", "x=1 r=0.25 4"));
  EXPECT_THAT(read_recorded_file(path("sweep")).warnings,
              ElementsAre(HasSubstr("is taken for a parameter")));
}

TEST_F(Import, AWordThatNeverChangesIsANoteAndReplaySaysSo) {
  EXPECT_THAT(rows_of("host,x,y,time_ms\nnode7,1,8,2\nnode7,2,8,4\nnode7,2,8,4\n"),
              ElementsAre("x=1 y=8 2", "x=2 y=8 4", "x=2 y=8 4"));
  EXPECT_THAT(run("replay sweep --budget 1").err, HasSubstr("the column 'host'"));
}

TEST_F(Import, AResultColumnIsLeftOutOfATableOfSeveralDevices) {
  const RecordedFile file = read_recorded_file(
      write("sweep", "device,x,time_ms,gflops\na,1,2,0.5\na,2,4,0.25\nb,1,5,0.2\nb,2,8,0.125\n"));
  ASSERT_EQ(file.sweeps.size(), 2);
  EXPECT_THAT(file.sweeps[1].parameters, ElementsAre("x"));
}

TEST_F(Import, ALostColdTimeOfNvbenchIsNotReplacedByTheBatchs) {
  const auto result_with = [&](const std::string& tag) {
    return track::read_benchmark_run(
               write("run.json", R"({"benchmarks": [{"states": [{"summaries": [
      {"tag": "nv/batch/time/gpu/mean", "data": [{"name": "value", "value": "1"}]},
      {"data": [{"name": "value", "value": "2"}], "tag": ")" +
                                     tag + R"("}]}]}]})"))
        .results.at(0);
  };
  EXPECT_EQ(result_with("nv/cold/time/gpu/mean").metrics[kRealTime], 2e9);
  EXPECT_EQ(result_with("nv/batch/walltime").metrics[kRealTime], 1e9);
  EXPECT_THAT(result_with("nv/cold/time/gpu/maen").message, HasSubstr("nv/cold/time/gpu/mean"));
}

TEST_F(Import, TheSameTrialsAreStoredOnceWhateverTheirFormat) {
  write("cache.json", kOpenCache);
  write("t4.json", kT4Results);
  write("table.csv", kTable);
  EXPECT_THAT(run("import t4.json --db results.db").err, HasSubstr("--kernel NAME --device NAME"));
  const Json::Value first = run("import cache.json --db results.db --json").json()["sweeps"][0];
  EXPECT_EQ(first["added"], 3);
  EXPECT_EQ(compact_json(first["workload"]), R"({"problem_size_x":64,"problem_size_y":8})");
  const std::string stored = read("results.db");

  const Outcome again =
      run_words({"import", "cache.json", "t4.json", "table.csv", "--db", "results.db", "--kernel",
                 "k", "--device", "GPU \"}, one", "--workload", "problem_size_y=2**3", "--workload",
                 "problem_size_x=64"});
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("entries that break a constraint are left out: 1"));
  EXPECT_TRUE(read("results.db") == stored);

  write("bad.csv", "x,time_ms\n1,fast\n");
  EXPECT_EQ(run("import table.csv bad.csv --kernel other --device d --db results.db").status, 2);
  EXPECT_TRUE(read("results.db") == stored);
}

TEST_F(Import, AddsNothingFromAnExportOfWhatItImported) {
  write("in.csv", "x,status,time_ms\n1,ok,0.123456789012\n2,ok,3\n");
  run("import in.csv --db results.db --kernel k --device d");
  run("export --db results.db -o out.csv");
  EXPECT_EQ(run("import out.csv --db results.db --json").json()["sweeps"][0]["added"], 0);
}

TEST_F(Import, ReplayWarnsOfAWarmStartThatItsStrategyIgnores) {
  write("in.csv", "x,status,time_ms\n1,ok,2\n2,ok,3\n3,ok,1\n4,ok,5\n5,ok,4\n");
  const std::string replay = "replay in.csv --budget 2 --warm-start in.csv";
  EXPECT_THAT(run(replay + " --strategy random").err, HasSubstr("guides only"));
  EXPECT_EQ(run(replay).err, "");
}

TEST_F(Import, ExportsAreReadBackAndNeverPassForOurOwnMeasurements) {
  write_source("if (id == 2) y[0] = 99; if (id == 3) std::abort();");
  write_spec("[1, 2, 3]", "baseline: {function: twice}", "{n: [100, 200]}");
  const Counts counts = tune().counts();
  query("UPDATE trials SET clock_ratio = 0.875, gate_dropped = 1 WHERE status = 'ok' RETURNING id");
  const std::string common =
      "trials.kernel, device, workload, configuration, status, message, cold_cache, throttled, "
      "clock_ratio, gate_dropped";
  const std::string without_times = dump(common),
                    with_times = dump(common + ", time_ms, samples_ms");
  ASSERT_THAT(with_times,
              AllOf(HasSubstr("crashed"), HasSubstr("wrong_result"), HasSubstr("null,\"ok")));
  write("all.json", trials_as_t4({path("results.db")}));
  ASSERT_EQ(run("export --db results.db -o all.csv").status, 0);
  const Json::Value results = parse_json(read("all.json"))["results"];
  EXPECT_EQ(results.size(), 6);
  for (const Json::Value& result : results) {
    constexpr std::array kInvalidities{"correct", "correctness", "runtime"};
    EXPECT_EQ(result["invalidity"], kInvalidities.at(result["configuration"]["id"].asInt() - 1));
  }

  ASSERT_EQ(run("import all.csv all.json --db results.db").status, 0);
  EXPECT_EQ(dump(common), without_times);
  EXPECT_THAT(run("replay results.db --budget 1").err, HasSubstr("tunewright export"));

  fs::remove(path("results.db"));
  ASSERT_EQ(run("import all.csv --db results.db").status, 0);
  EXPECT_EQ(dump(common), without_times);
  EXPECT_THAT(run("import all.csv --db results.db --workload n=1").err,
              HasSubstr("several workloads"));
  fs::remove(path("results.db"));
  ASSERT_EQ(run("import all.json --db results.db").status, 0);
  EXPECT_EQ(dump(common + ", time_ms, samples_ms"), with_times);

  EXPECT_EQ(run("export --db results.db -o winners.twc").status, 1);
  const Outcome tuned = tune();
  EXPECT_EQ(tuned.json()["reused"], 0);
  EXPECT_EQ(tuned.counts(), counts);
}

}  // namespace
}  // namespace tunewright
