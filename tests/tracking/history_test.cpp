#include "tuner/store/history.h"

#include "tests/tracking/nights.h"

namespace tunewright {
namespace {

using Track = Nights;

TEST_F(Track, NamesTheBenchmarkAndTheCommitsOfASlowdown) {
  add_level(10, 100);
  EXPECT_EQ(check().status, 0);
  add_level(1, 120);
  EXPECT_EQ(check().status, 0);
  add_level(1, 120);
  EXPECT_EQ(check().status, 0);
  EXPECT_THAT(fields_of(check().json()["suspected"]), ElementsAre("sort"));
  add_level(2, 120);
  const Outcome outcome = check("--markdown summary.md");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(fields_of(outcome.json()["regressions"]), ElementsAre("sort"));
  EXPECT_NEAR(outcome.json()["regressions"][0]["percent"].asDouble(), 20, 2);
  EXPECT_THAT(read("summary.md"), HasSubstr("| step | c9..c10 | 2026-01-11 | Card A |"));
}

TEST_F(Track, AnAcceptedStepNeitherFailsAgainNorHidesTheNext) {
  add_level(15, 100);
  add_level(5, 150);
  EXPECT_EQ(accept("copy").status, 1);
  EXPECT_EQ(accept("srot").status, 2);
  EXPECT_EQ(check().status, 1);
  const Json::Value accepted = accept("so* --json").json()["accepted"];
  EXPECT_THAT(fields_of(accepted, "status"), ElementsAre("regression"));
  EXPECT_THAT(fields_of(accepted, "metric"), ElementsAre("real_time"));
  EXPECT_EQ(check().status, 0);
  add_level(5, 150);
  EXPECT_EQ(check().status, 0);
  add_level(6, 165);
  EXPECT_THAT(fields_of(check().json()["regressions"], "to_commit"), ElementsAre("c25"));
}

TEST_F(Track, AcceptsALossThatKeptGrowingAtItsLastValue) {
  add_level(20, 100);
  for (const double time : {130, 170, 220, 280, 350, 450}) add_level(1, time);
  EXPECT_EQ(accept("sort").status, 0);
  add_level(6, 450);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Track, JudgesEachMetricInItsOwnDirectionAndByItsOwnThreshold) {
  for (const double factor : {1.0, 0.9}) {
    add_nights(12, [&] {
      Json::Value row = row_of("sort", noisy(100));
      row["bytes_per_second"] = noisy(1e9 * factor);
      row["misses"] = noisy(50 * factor);
      return std::vector{row};
    });
  }
  EXPECT_EQ(check().status, 0);
  const Outcome both = check("--metric bytes_per_second --metric misses:lower");
  EXPECT_THAT(fields_of(both.json()["regressions"], "metric"), ElementsAre("bytes_per_second"));
  EXPECT_EQ(check("--metric misses:higher").status, 1);
  EXPECT_EQ(check("--metric bytes_per_second:15").status, 0);
  EXPECT_THAT(check("--metric misses").err, HasSubstr("NAME:higher"));
  EXPECT_THAT(check("--metric mises:lower").err, HasSubstr("'misses'"));
}

TEST_F(Track, SeesNoChangeWhereOnlyTheUnitDoes) {
  add_nights(10, [&] { return std::vector{row_of("sort", noisy(2), "ms")}; });
  add_nights(8, [&] { return std::vector{row_of("sort", noisy(2000), "us")}; });
  EXPECT_THAT(run("track check --db history.db").out, testing::StartsWith("No regression\n"));
}

TEST_F(Track, AddingARunAgainChangesNothing) {
  add_level(3, 100);
  const std::string before = read("history.db");
  write("copy.json", indented_json(parse_json(read("1.json"))));
  const Outcome again = run("track add copy.json --db history.db --commit other --json");
  EXPECT_EQ(again.status, 0);
  EXPECT_EQ(again.json()["runs"][0]["added"], false);
  EXPECT_THAT(again.err, HasSubstr("'c1'"));
  EXPECT_EQ(read("history.db"), before);
}

TEST_F(Track, OrdersRunsByTheirDatesInUtc) {
  std::vector<std::string> files;
  files.reserve(16);
  for (int night = 0; night < 16; ++night) {
    files.push_back(write_night(night, {row_of("sort", noisy(night < 10 ? 100 : 130))}));
  }
  std::ranges::shuffle(files, std::mt19937());
  files.insert(files.begin(), {"track", "add", "--db", "history.db"});
  run_words(files);
  EXPECT_THAT(fields_of(check().json()["regressions"], "to_commit"), ElementsAre("c10"));

  write("late.json", run_file({row_of("sort", 130)}, context_));
  run("track add late.json --db history.db --commit late --date 2026-01-16T03:00:00+02:00");
  EXPECT_EQ(read_history({path("history.db")}, {}).runs.at(15).commit, "late");
}

TEST_F(Track, AddsNoneOfSeveralRunsIfOneIsBad) {
  add_level(1, 100);
  const std::string before = read("history.db");
  write_night(1, {row_of("sort", 100)});
  write("cut.json", read("1.json").substr(0, 40));
  EXPECT_THAT(run("track add 1.json cut.json --db history.db").err, HasSubstr("cut.json"));
  EXPECT_THAT(run("track add 1.json --db history.db --date 01/02/26").err, HasSubstr("--date"));
  EXPECT_EQ(read("history.db"), before);
}

TEST_F(Track, StartsAfreshOnANewDeviceAndTellsWhatElseChanged) {
  add_level(10, 100);
  context_["cuda_device"] = "Card B";
  context_["cuda_driver"] = "550";
  context_["load_avg"][0] = 0.5;
  add_level(10, 200);
  EXPECT_EQ(check().status, 0);
  EXPECT_THAT(vector_from_json<std::string>(check().json()["idle_devices"]), ElementsAre("Card A"));
  context_["cuda_driver"] = "560";
  context_["load_avg"][0] = 3;
  add_level(6, 240);
  const Json::Value regression = check().json()["regressions"][0];
  EXPECT_EQ(regression["device"], "Card B");
  EXPECT_EQ(regression["circumstances"], "driver 550 -> 560; load 0.5 -> 3.0");
}

TEST_F(Track, KeepsARegressionOpenWhenItsDeviceGoesIdle) {
  add_level(10, 100);
  add_level(6, 200);
  context_["cuda_device"] = "Card B";
  add_level(10, 200);
  EXPECT_THAT(fields_of(check().json()["regressions"], "device"), ElementsAre("Card A"));
  EXPECT_EQ(accept("sort").status, 0);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Track, TakesSeveralProgramsOfOneNightTogether) {
  const auto add = [&](const std::string& date, const std::vector<std::string>& names) {
    std::vector<Json::Value> rows;
    rows.reserve(names.size());
    for (const std::string& name : names) rows.push_back(row_of(name, noisy(100)));
    write("run.json", run_file(rows));
    ASSERT_EQ(run("track add run.json --db history.db --date 2026-01-" + date).status, 0);
  };
  for (const std::string day : {"01", "02"}) {
    add(day + "T02:00", {"a", "b"});
    add(day + "T02:20", {"c"});
  }
  EXPECT_EQ(check().status, 0);
  EXPECT_EQ(check().json()["series"], 3);
  add("02T02:40", {"a"});
  EXPECT_THAT(fields_of(check().json()["missing"]), ElementsAre("b"));
  add("03T02:00", {"a", "b"});
  EXPECT_THAT(fields_of(check().json()["missing"]), ElementsAre("c"));
}

TEST_F(Track, TakesOnlyDatesThatHaveBeenAndKnowsARetriedJob) {
  write("run.json", run_file({row_of("sort", 100)}));
  const auto add = [&](const std::string& more) {
    return run("track add run.json --db history.db --json " + more);
  };
  EXPECT_THAT(add("--date 2999-01-01").err, HasSubstr("in the future"));
  EXPECT_THAT(add("--date 2026-02-30").err, HasSubstr("cannot tell when"));
  EXPECT_EQ(add("--commit a --date 2026-03-01T02:00:00+0100").json()["runs"][0]["date"],
            "2026-03-01T01:00:00Z");
  const Json::Value retried = add("--commit a --date 2026-03-02").json()["runs"][0];
  EXPECT_EQ(retried["added"], false);
  EXPECT_EQ(retried["date"], "2026-03-01T01:00:00Z");
  EXPECT_EQ(add("--commit b --date 2026-03-02").json()["runs"][0]["added"], true);
  EXPECT_EQ(add("--commit b --date 2026-03-03").json()["runs"][0]["added"], false);
}

TEST_F(Track, CarriesAHistoryOverToANewName) {
  add_level(12, 100);
  add_level(6, 125, "radix");
  EXPECT_THAT(fields_of(check().json()["missing"]), ElementsAre("sort"));
  EXPECT_EQ(accept("sort --renamed-to radex").status, 2);
  EXPECT_EQ(accept("sort --renamed-to radix").status, 0);
  EXPECT_THAT(check().json()["missing"], IsEmpty());
  EXPECT_THAT(fields_of(check().json()["regressions"]), ElementsAre("radix"));
}

TEST_F(Track, KeepsABenchmarkApartFromTheOneWhoseOldNameItTakes) {
  add_level(10, 100);
  const auto both = [&] {
    return std::vector{row_of("sort", noisy(20)), row_of("old_sort", noisy(100)),
                       row_of("copy", noisy(50))};
  };
  add_nights(1, both);
  EXPECT_EQ(accept("sort --renamed-to old_sort").status, 0);
  add_nights(2, both);
  const History history = read_history({path("history.db")}, {});
  ASSERT_EQ(history.benchmarks.size(), 3);
  EXPECT_THAT(history.benchmarks[1].series.at(kRealTime).values,
              testing::AllOf(testing::SizeIs(13), testing::Each(testing::Gt(90))));
  EXPECT_EQ(history.benchmarks[2].name, "sort");
  EXPECT_EQ(history.benchmarks[2].series.at(kRealTime).values.size(), 2);
}

TEST_F(Track, TakesARenameBack) {
  add_level(2, 100);
  add_level(2, 100, "radix");
  EXPECT_EQ(accept("sort --renamed-to radix").status, 0);
  add_level(2, 100);
  EXPECT_EQ(accept("radix --renamed-to sort").status, 0);
  EXPECT_EQ(check().status, 0);
  EXPECT_EQ(
      read_history({path("history.db")}, {}).benchmarks.at(1).series.at(kRealTime).runs.size(), 6);
}

TEST_F(Track, ARenameAcceptsNoFailure) {
  add_level(2, 100);
  add_nights(1,
             [] { return std::vector{failed_row("radix", "wrong output"), row_of("copy", 50)}; });
  EXPECT_EQ(accept("sort --renamed-to radix").status, 0);
  EXPECT_THAT(fields_of(check().json()["failed"]), ElementsAre("radix"));
}

TEST_F(Track, FailsForMissingAndFailedBenchmarksUntilTheyAreAccepted) {
  add_level(3, 100);
  const auto partial = [] {
    return std::vector{failed_row("copy", "wrong output"),
                       failed_row("huge", "skipped: too large")};
  };
  add_nights(2, partial);
  const Outcome outcome = check();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(fields_of(outcome.json()["missing"]), ElementsAre("sort"));
  EXPECT_THAT(fields_of(outcome.json()["failed"], "message"), ElementsAre("wrong output"));
  accept("*");
  add_nights(1, partial);
  EXPECT_EQ(check().status, 0);
  add_level(1, 100);
  add_nights(1, partial);
  EXPECT_EQ(check().status, 1);
}

TEST_F(Track, FailsWhenTheGpuDropsOutButNotWhenItIsReplaced) {
  context_["host_device"] = "Processor";
  const auto both = [] {
    return std::vector{row_of("host_sort/u32", 9), row_of("cache/find", 1), row_of("softmax", 2)};
  };
  const auto host_only = [] {
    return std::vector{row_of("host_sort/u32", 9), row_of("cache/find", 1)};
  };
  add_nights(2, both);
  context_.removeMember("cuda_device");
  add_nights(9, host_only);
  EXPECT_THAT(fields_of(check().json()["missing"], "device"), ElementsAre("Card A"));
  context_["cuda_device"] = "Card B";
  add_nights(1, both);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Track, KeepsNamesAndNotesAsTextInTheDatabase) {
  add_level(10, 100, kAwkwardName);
  add_level(5, 150, kAwkwardName);
  EXPECT_THAT(fields_of(check("--csv out.csv").json()["regressions"]), ElementsAre(kAwkwardName));
  EXPECT_THAT(read("out.csv"), HasSubstr("\n\"'=1+1 </script>"));
  run_words({"track", "accept", "--db", "history.db", "--note", kAwkwardName, kAwkwardName});
  const History::Benchmark benchmark = read_history({path("history.db")}, {}).benchmarks.at(0);
  EXPECT_EQ(benchmark.name, kAwkwardName);
  EXPECT_EQ(benchmark.acceptances.at(0).note, kAwkwardName);
}

}  // namespace
}  // namespace tunewright
