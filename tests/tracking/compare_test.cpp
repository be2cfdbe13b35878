#include "tests/tracking/nights.h"

namespace tunewright {
namespace {

class Compare : public Project {
 protected:
  Outcome compare(const std::string& before, const std::string& after,
                  const std::string& more = "--json") const {
    write("old.json", before);
    write("new.json", after);
    return run("compare old.json new.json " + more);
  }
};

// Five repetitions of each, `spread` apart.
std::string repeated(const std::map<std::string, double>& times, double spread = 0.002,
                     const std::string& unit = "ns") {
  std::vector<Json::Value> rows;
  for (const int offset : {1, -2, 0, 2, -1}) {
    for (const auto& [name, time] : times)
      rows.push_back(row_of(name, time * (1 + spread * offset), unit));
  }
  return run_file(rows);
}

TEST_F(Compare, GivesAVerdictAndAnIntervalForEachBenchmark) {
  const Outcome outcome = compare(repeated({{"a", 100}, {"b", 100}, {"c", 100}}),
                                  repeated({{"a", 120}, {"b", 80}, {"c", 102}}));
  EXPECT_EQ(outcome.status, 1);
  const Json::Value benchmarks = outcome.json()["benchmarks"];
  EXPECT_THAT(fields_of(benchmarks, "verdict"), ElementsAre("slower", "faster", "same"));
  EXPECT_EQ(benchmarks[0]["new_ns"].asDouble(), 120);
  EXPECT_NEAR(benchmarks[0]["low_percent"].asDouble(), 18.5, 1);
  EXPECT_NEAR(benchmarks[0]["high_percent"].asDouble(), 21.5, 1);
  EXPECT_EQ(run("compare old.json new.json --threshold 25").status, 0);
}

TEST_F(Compare, CallsADifferenceWithinTheNoiseUnclear) {
  const Outcome outcome = compare(repeated({{"a", 100}}, 0.1), repeated({{"a", 112}}, 0.1));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(fields_of(outcome.json()["benchmarks"], "verdict"), ElementsAre("unclear"));
}

TEST_F(Compare, WithoutRepetitionsTrustsOnlyALargeDifference) {
  const Outcome outcome = compare(run_file({row_of("a", 100), row_of("b", 100)}),
                                  run_file({row_of("a", 110), row_of("b", 150)}));
  EXPECT_THAT(fields_of(outcome.json()["benchmarks"], "verdict"), ElementsAre("unclear", "slower"));
  EXPECT_EQ(outcome.json()["benchmarks"][0]["noise_assumed"], true);
}

TEST_F(Compare, JudgesAPairOfRepetitionsWithoutTrustingItsSpread) {
  const auto judge = [&](const std::vector<double>& before, const std::vector<double>& after) {
    const auto file = [](const std::vector<double>& times) {
      std::vector<Json::Value> rows(times.size());
      std::ranges::transform(times, rows.begin(), [](double time) { return row_of("a", time); });
      return run_file(rows);
    };
    return compare(file(before), file(after)).json()["benchmarks"][0];
  };
  EXPECT_EQ(judge({100, 110}, {1000, 1005})["verdict"], "slower");
  EXPECT_EQ(judge({100, 103}, {125})["verdict"], "slower");
  EXPECT_EQ(judge({100, 100}, {106})["verdict"], "unclear");
  EXPECT_GT(judge({100, 100}, {106, 106})["high_percent"].asDouble(), 6.5);
}

TEST_F(Compare, KeepsFamiliesOfOneNameApart) {
  std::vector rows{row_of("a", 900), row_of("a", 100)};
  rows[0]["family_index"] = 7;
  rows[1]["family_index"] = 3;
  const Json::Value benchmarks = compare(run_file(rows), run_file(rows)).json()["benchmarks"];
  EXPECT_THAT(fields_of(benchmarks), ElementsAre("a #2", "a"));
  EXPECT_THAT(fields_of(benchmarks, "old_ns"), ElementsAre("900.0", "100.0"));
}

TEST_F(Compare, NamesAFieldWhoseNumberIsText) {
  const std::string good = run_file({row_of("a", 1)});
  for (const char* field : {"real_time", "cpu_time", "family_index"}) {
    Json::Value row = row_of("a", 1);
    row[field] = "four";
    EXPECT_THAT(compare(good, run_file({row})).err, HasSubstr(field));
  }
  EXPECT_THAT(compare(good, run_file({row_of("a", 1)}, parse_json(R"({"num_cpus": "four"})"))).err,
              HasSubstr("num_cpus"));
}

TEST_F(Compare, CanAllowMissingBenchmarksButNoSlowerOnes) {
  const std::string both = repeated({{"a", 100}, {"b", 100}});
  EXPECT_EQ(compare(both, repeated({{"a", 100}})).status, 1);
  EXPECT_EQ(compare(both, repeated({{"a", 100}}), "--allow-missing").status, 0);
  EXPECT_EQ(compare(both, repeated({{"a", 200}}), "--allow-missing").status, 1);
}

TEST_F(Compare, NormalisesTimeUnits) {
  const Json::Value json =
      compare(repeated({{"a", 2500}}), repeated({{"a", 0.0025}}, 0.002, "ms")).json();
  EXPECT_DOUBLE_EQ(json["benchmarks"][0]["new_ns"].asDouble(), 2500);
  EXPECT_EQ(json["benchmarks"][0]["verdict"], "same");
}

TEST_F(Compare, ReadsPastAggregatesComplexityRowsAndNan) {
  const std::string file = R"({"benchmarks": [
    {"name": "old", "real_time": 3, "error": NaN}, {"name": "old", "real_time": 9, "gain": -Infinity},
    {"name": "old", "real_time": 4}, {"name": "old_mean", "real_time": 5.3},
    {"name": "old_stddev", "real_time": 3.2}, {"name": "old_RMS", "rms": 0.5},
    {"name": "row_mean", "run_name": "row_mean", "run_type": "iteration", "real_time": 7},
    {"name": "few_mean", "run_name": "few", "aggregate_name": "mean", "real_time": 3, "time_unit": "us"},
    {"name": "few_median", "run_name": "few", "aggregate_name": "median", "real_time": 2, "time_unit": "us"},
    {"name": "few_cv", "run_name": "few", "aggregate_name": "cv", "real_time": NaN, "time_unit": "us"},
    {"name": "fit_BigO", "run_name": "fit", "aggregate_name": "BigO", "big_o": "N"}]})";
  const Outcome outcome = compare(file, "\xef\xbb\xbf" + file);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(fields_of(outcome.json()["benchmarks"]), ElementsAre("old", "row_mean", "few"));
  EXPECT_THAT(fields_of(outcome.json()["benchmarks"], "old_ns"),
              ElementsAre("4.0", "7.0", "2000.0"));
}

TEST_F(Compare, ListsMissingAndFailedBenchmarksAndFails) {
  const std::string before = repeated({{"kept", 1}, {"gone", 1}, {"broken", 1}, {"skipped", 1}});
  const Outcome outcome =
      compare(before, run_file({row_of("kept", 1), row_of("fresh", 1), row_of("broken", 1),
                                failed_row("broken", "wrong output"),
                                failed_row("skipped", "skipped: too large")}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(fields_of(outcome.json()["missing"]), ElementsAre("skipped", "gone"));
  EXPECT_THAT(fields_of(outcome.json()["failed"], "message"), ElementsAre("wrong output"));
  EXPECT_THAT(fields_of(outcome.json()["added"]), ElementsAre("fresh"));

  const std::string nothing = run_file({failed_row("a", "skipped: no device")});
  EXPECT_EQ(compare(nothing, nothing).status, 1);
}

TEST_F(Compare, NamesAFileThatItCannotRead) {
  const std::string good = repeated({{"a", 1}});
  for (const auto& [content, cause] :
       std::map<std::string, std::string>{{good.substr(0, good.size() / 2), "cut off"},
                                          {"", "cut off"},
                                          {good + good, "Extra"},
                                          {std::string(5000, '['), "not JSON"},
                                          {"[1]", "no list 'benchmarks'"},
                                          {run_file({}), "no benchmarks"},
                                          {R"({"benchmarks": [3]})", "wrong type"},
                                          {R"({"benchmarks": [{"name": "a"}]})", "real_time"},
                                          {run_file({row_of("a", 1, "min")}), "time_unit 'min'"}}) {
    const Outcome outcome = compare(good, content);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("new.json"), HasSubstr(cause)));
  }
  EXPECT_EQ(compare(good, good, "--csv new.json").status, 2);
  EXPECT_EQ(read("new.json"), good);
}

TEST_F(Compare, KeepsNamesAsTextInMarkdownAndCsv) {
  compare(repeated({{kAwkwardName, 100}}), repeated({{kAwkwardName, 50}}),
          "--markdown out.md --csv out.csv");
  EXPECT_THAT(
      read("out.md"),
      HasSubstr(
          R"(| =1+1 &lt;/script&gt;&lt;img src=x&gt; "a", 'b'); \| c\* \[d\](e) | 100 ns | 50.0 ns | -50.0% |)"));
  EXPECT_THAT(
      read("out.csv"),
      HasSubstr(
          R"csv("'=1+1 </script><img src=x> ""a"", 'b'); | c* [d](e)",faster,100,50,-50,)csv"));
}

}  // namespace
}  // namespace tunewright
