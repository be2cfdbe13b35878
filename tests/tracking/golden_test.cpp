// What earlier releases have written. A new version gets a new file, and these never change.
#include "tests/production/example_caches.h"
#include "tests/tracking/nights.h"
#include "tuner/store/database.h"
#include "tuner/store/history.h"

namespace tunewright {
namespace {

using GoldenDatabase = Nights;

std::string golden_database(const char* name) {
  return read_file(fs::path(TUNEWRIGHT_SOURCE_DIR) / "tests/golden" / name);
}

TEST_F(GoldenDatabase, OfVersionOneIsUpgradedOnlyToWriteAndKeepsItsTrials) {
  const std::string golden = golden_database("v1.db");
  write("history.db", golden);
  EXPECT_THAT(check().err, HasSubstr("holds no benchmark runs"));
  EXPECT_EQ(run("report --db history.db").status, 0);
  EXPECT_EQ(read("history.db"), golden);
  add_level(2, 100);
  EXPECT_EQ(check().json()["runs"], 2);
  Database database(path("history.db"), Database::Mode::existing);
  EXPECT_THAT(database.find_trial("key").value().samples_ms, ElementsAre(0.5, 0.25, 0.125));
  EXPECT_THAT(database.all_decisions(), Not(IsEmpty()));
}

TEST_F(GoldenDatabase, GivesAllOfTheHistoryOfVersionTwo) {
  const fs::path file = write("history.db", golden_database("v2.db"));
  EXPECT_EQ(Database(file, Database::Mode::existing).find_trial("key").value().time_ms, 0.25);
  const History history = read_history({file}, {"bytes_per_second"});
  ASSERT_EQ(history.runs.size(), 2);
  EXPECT_EQ(history.runs[0].date + " " + history.runs[0].commit, "2026-01-01T02:00:00Z first");
  const auto [toolkit, driver, cache] = history.runs[1].devices.at("Card");
  EXPECT_THAT((std::array{toolkit, driver, cache}), ElementsAre("13.0", "580", "a.twc"));
  ASSERT_EQ(history.benchmarks.size(), 2);
  const History::Benchmark &broken = history.benchmarks[0], &renamed = history.benchmarks[1];
  EXPECT_EQ(broken.gaps.at(0).message, "wrong output");
  EXPECT_EQ(broken.acceptances.at(0).note, "known");
  EXPECT_THAT(renamed.series.at(kRealTime).values, ElementsAre(1500, 2500));
  EXPECT_THAT(renamed.series.at("bytes_per_second").values, ElementsAre(8, 4));
  EXPECT_EQ(renamed.acceptances.back().metric, kRealTime);
  EXPECT_EQ(renamed.acceptances.back().level, 2500);
  EXPECT_EQ(check().status, 0);
}

TEST_F(GoldenDatabase, OnceUpgradedHasTheTablesOfANewOne) {
  const auto tables_for_writing = [&] {
    const Database database(path("results.db"), Database::Mode::create);
    return query("SELECT group_concat(sql) FROM (SELECT sql FROM sqlite_master ORDER BY name)");
  };
  const std::string fresh = tables_for_writing();
  for (const char* name : {"v1.db", "v2.db", "v3.db"}) {
    write("results.db", golden_database(name));
    EXPECT_EQ(tables_for_writing(), fresh) << name;
  }
}

TEST_F(GoldenDatabase, GivesAllOfTheEvidenceOfVersionThree) {
  Database database(write("results.db", golden_database("v3.db")), Database::Mode::existing);
  const Trial trial = database.find_fault("version", "rules").value();
  EXPECT_EQ(trial.conditions.clock_ratio, 0.5);
  EXPECT_TRUE(trial.conditions.gate_dropped);
  EXPECT_FALSE(database.find_fault("version", "other rules"));
  const SpecRecord spec = database.runs_with_specs().at(0).run.spec.value();
  EXPECT_EQ(compact_json(to_json(spec)), query("SELECT spec FROM runs ORDER BY id DESC"));

  const Database::DatedDecision last = database.all_decisions().back();
  const CachedKernel kernel = golden_cache_2().kernels[0];
  EXPECT_EQ(last.definition, kernel.definition);
  EXPECT_EQ(last.decision.winner, kernel.entries[1]);
  EXPECT_EQ(last.decision.failures, kernel.failures);
  EXPECT_EQ(last.decision.default_span, (Span{{{"n", {4, 1024}}}}));
  EXPECT_EQ(last.decision.version, "version");
}

// Its last decision has every field.
TEST_F(GoldenDatabase, HasNoFieldThatIsNowReadOrWrittenDifferently) {
  const fs::path file = write("results.db", golden_database("v2.db"));
  const Database::DatedDecision last =
      Database(file, Database::Mode::existing).all_decisions().back();
  EXPECT_EQ(last.decision.standings.size(), 3);
  for (const auto& [written, sql] :
       {std::pair{to_json(last.decision), "SELECT result FROM decisions ORDER BY id DESC"},
        {to_json(last.definition), "SELECT definition FROM runs"}}) {
    const Json::Value stored = parse_json(query(sql));
    for (const std::string& field : stored.getMemberNames()) {
      EXPECT_EQ(compact_json(written[field]), compact_json(stored[field])) << field;
    }
  }
}

TEST_F(GoldenDatabase, KnowsItsRunsWhenTheyAreAddedAgain) {
  write("results.db", golden_database("v2.db"));
  write("run.json", run_file({row_of("old", 1500)},
                             parse_json(query("SELECT context FROM history_runs ORDER BY date"))));
  EXPECT_EQ(run("track add run.json --db results.db --json").json()["runs"][0]["added"], false);
}

}  // namespace
}  // namespace tunewright
