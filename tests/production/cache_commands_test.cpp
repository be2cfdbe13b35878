#include <random>

#include "tests/cli/host_project.h"
#include "tests/production/example_caches.h"
#include "tuner/evaluate/spans.h"
#include "tuner/store/database.h"
#include "tuner/tunings/cheapest_subset.h"
#include "tuner/tunings/fallback_cost.h"
#include "tuner/tunings/kernel_code.h"
#include "tuner/tunings/query.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CacheCommands : public HostProject {
 protected:
  void write_cache(const std::string& name, const std::vector<CacheEntry>& entries) const {
    write(name, encode_cache(id_cache(entries)));
  }

  std::vector<std::int64_t> winners_in(const std::string& name) const {
    std::vector<std::int64_t> ids;
    const TuningCache cache = decode_cache(read(name));
    for (const CacheEntry& entry : cache.kernels.at(0).entries)
      ids.push_back(to_integer(entry.parameters->at(0).second));
    return ids;
  }

  // The time of each id on each size. Id 0 is the default, and a time of 0 a failure.
  void write_database(const std::map<std::int64_t, std::vector<double>>& times) const {
    Database database(path("results.db"), Database::Mode::create);
    const std::int64_t run = database.add_run({id_kernel(), {kExampleGpu}});
    for (const auto& [n, by_id] : times) {
      const auto best =
          std::ranges::min_element(by_id, {}, [](double time) { return time > 0 ? time : 1e9; });
      Decision decision{std::to_string(n), {{"n", n}}, id_entry(n, best - by_id.begin(), *best)};
      decision.winner->default_ms = by_id[0];
      for (std::size_t id = 0; id < by_id.size(); ++id) {
        decision.standings.push_back({NamedValues{{"id", static_cast<std::int64_t>(id)}},
                                      by_id[id] > 0 ? std::optional(by_id[id]) : std::nullopt});
      }
      database.put_decision(run, decision);
    }
  }

  // "workload: first reason" of each stale entry.
  std::vector<std::string> stale(
      const std::string& words = "cache check tunings.twc spec.yaml") const {
    const Outcome outcome = run(words + " --json");
    const Json::Value json = outcome.json();
    std::vector<std::string> found;
    for (const Json::Value& item : json["stale"])
      found.push_back(compact_json(item["workload"]) + ": " + item["reasons"][0].asString());
    EXPECT_EQ(outcome.status, found.empty() ? 0 : 1) << outcome.err;
    return found;
  }

  void edit_spec(const std::string& old_text, const std::string& new_text) const {
    std::string text = read("spec.yaml");
    write("spec.yaml", text.replace(text.find(old_text), old_text.size(), new_text));
  }
};

TEST_F(CacheCommands, AnUnseenSizeOrGpuGetsTheNearestEntryAndIsToldSo) {
  const DeviceModel small{"cuda", "Small GPU", "sm_90", 78, 1};
  write_cache("tunings.twc",
              {id_entry(1000, 1), id_entry(1'000'000, 2), id_entry(1000, 3, 1, small)});
  const auto answer = [&](const std::string& words) {
    const Outcome outcome = run("cache query tunings.twc f --json " + words);
    return outcome.json()["match"].asString() + " " +
           outcome.json()["parameters"]["id"].asString() + " " + std::to_string(outcome.status);
  };
  EXPECT_EQ(answer("n=1e3 --device Example"), "exact 1 0");
  // On a linear scale it would be the other.
  EXPECT_EQ(answer("n=2**15 --device Example"), "nearest 2 0");
  EXPECT_EQ(answer("n=2**20 --device Small"), "nearest 3 0");
  EXPECT_EQ(answer("n=1000 --device sm_90:114"), "architecture 1 0");
  EXPECT_EQ(answer("n=1000 --device sm_90:84"), "architecture 3 0");
  EXPECT_EQ(answer("n=1000 --device sm_80:132"), "none 0 1");
  for (const auto& [words, cause] : {std::pair{"f n=1", "'Small GPU' (sm_90:78)"},
                                     {"f --device Small", "needs a value for 'n'"},
                                     {"f m=1 --device Small", "unknown axis 'm'"},
                                     {"f n=big --device Small", "must be a finite number"},
                                     {"f n=1.5 --device Small", "'n' must be a whole number"},
                                     {"f n=1 n=2 --device Small", "'n' is given twice"},
                                     {"g n=1", "unknown kernel 'g'"}}) {
    const Outcome outcome = run(std::string("cache query tunings.twc ") + words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(CacheCommands, ACardIsItsOwnModelWithALittleLessMemoryButNotWithHalf) {
  DeviceModel half = kExampleGpu;
  half.memory_bytes /= 2;
  write_cache("tunings.twc", {id_entry(8, 1), id_entry(8, 2, 1, half)});
  EXPECT_THAT(run("cache query tunings.twc f n=8").err, HasSubstr("with 40960MiB"));
  EXPECT_THAT(run("cache query tunings.twc f n=8 --device 40960MiB").out, HasSubstr("id=2"));

  std::string answers;
  for (const std::int64_t gibibytes : {81, 75, 38, 64, 20}) {
    DeviceModel card = kExampleGpu;
    card.memory_bytes = gibibytes << 30;
    const Answer answer =
        tunewright::query(decode_cache(read("tunings.twc")), "f", {card}, {{"n", integer(8)}});
    answers += to_text(answer.parameters.value()) + " " + match_name(answer.match) + "\n";
  }
  EXPECT_EQ(answers, "id=1 exact\nid=1 exact\nid=2 exact\nid=1 architecture\nid=2 architecture\n");
}

TEST(DeviceModel, StaysTheSameWhenItsOpenclDriverIsUpgraded) {
  const auto model = [](const char* name, const char* architecture = "gpu_1",
                        std::int64_t memory = 8) {
    return DeviceModel{"opencl", name, architecture, 4, memory};
  };
  const auto is_own = [](const DeviceModel& device, const DeviceModel& tuned_on) {
    const auto rank = tunings::detail::rank_model(device, tuned_on);
    EXPECT_EQ(rank && !std::get<0>(*rank), device == tuned_on) << device.name;
    return device == tuned_on;
  };
  EXPECT_TRUE(is_own(model("pthread-skylake-avx512-Xeon E5-2690", "cpu_8086", 22),
                     model("cpu-haswell-Xeon E5-2690", "cpu_10006", 16)));
  EXPECT_TRUE(is_own(model("RX 560 (POLARIS11, DRM 3.26.0, LLVM 6.0.1)"),
                     model("RX 560 (radeonsi, LLVM 15.0.7)")));
  EXPECT_TRUE(is_own(model("gfx90a:sramecc+:xnack-"), model("gfx90a")));
  EXPECT_TRUE(is_own(model("UHD Graphics 630 [0x3e9b]"), model("UHD Graphics 630")));
  EXPECT_FALSE(is_own(model("Graphics [0xa780]"), model("Graphics [0x56a0]")));
  EXPECT_FALSE(is_own(model("cpu-haswell-Xeon E5-2690", "cpu_1"),
                      model("cpu-haswell-Xeon E5-2620", "cpu_1")));
}

TEST_F(CacheCommands, AModelWhoseMemoryIsNotGivenHasThatOfTheNearest) {
  TuningCache cache = id_cache({id_entry(8, 1)});
  cache.devices[0].attributes = {{"memory_bytes", integer(100)}};
  cache.kernels[0].definition.requirements = {"n < device.memory_bytes"};
  write("tunings.twc", encode_cache(cache));
  EXPECT_THAT(run("cache query tunings.twc f n=99 --device sm_90:114").out, HasSubstr("id=1"));
  EXPECT_THAT(run("cache query tunings.twc f n=100 --device sm_90:114").out,
              HasSubstr("unsupported"));
}

TEST_F(CacheCommands, DiffNamesEachKindOfChange) {
  write_cache("old.twc", {id_entry(1, 1), id_entry(2, 1), id_entry(3, 1), id_entry(4, 1)});
  write_cache("new.twc", {id_entry(2, 1), id_entry(3, 7), id_entry(4, 1, 0.5), id_entry(5, 1)});
  const Outcome outcome = run("cache diff old.twc new.twc --json");
  const Json::Value json = outcome.json();
  std::vector<std::string> changes;
  for (const Json::Value& item : json["entries"])
    changes.push_back(item["workload"]["n"].asString() + item["change"].asString());
  EXPECT_THAT(changes, ElementsAre("1removed", "3changed", "4retimed", "5added"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(run("cache diff old.twc old.twc").status, 0);
}

TEST_F(CacheCommands, MergeEndsConflictsAsAskedAndSaysHow) {
  CacheEntry edited = id_entry(3, 30, 9);
  edited.fingerprint = "other sources";
  write_cache("a.twc", {id_entry(1, 1), id_entry(2, 2), id_entry(3, 3), id_entry(5, 5)});
  write_cache("b.twc", {id_entry(2, 20, 2), edited, id_entry(4, 40), id_entry(5, 5)});
  EXPECT_THAT(run("cache merge a.twc b.twc -o out.twc").out,
              AllOf(HasSubstr("it is the later"), HasSubstr("Conflicts: 2")));
  EXPECT_THAT(winners_in("out.twc"), ElementsAre(1, 20, 30, 40, 5));
  run("cache merge a.twc b.twc -o out.twc --on-conflict first");
  EXPECT_THAT(winners_in("out.twc"), ElementsAre(1, 2, 3, 40, 5));
  EXPECT_THAT(run("cache merge a.twc b.twc -o out.twc --on-conflict faster").out,
              HasSubstr("different sources do not compare"));
  EXPECT_THAT(winners_in("out.twc"), ElementsAre(1, 2, 30, 40, 5));
  EXPECT_EQ(run("cache merge a.twc b.twc -o a.twc --on-conflict fail").status, 1);
  EXPECT_THAT(winners_in("a.twc"), ElementsAre(1, 2, 3, 5));

  TuningCache renamed = id_cache({});
  renamed.kernels[0].definition.axes[0].name = "rows";
  write("renamed.twc", encode_cache(renamed));
  EXPECT_EQ(run("cache merge a.twc renamed.twc -o out.twc --json").json()["conflicts"].size(), 5);
}

TEST_F(CacheCommands, MergeDoesNotTakeAWarmTimeForAFasterOne) {
  CacheEntry warm = id_entry(1, 1, 0.5);
  warm.cold_cache = false;
  write_cache("a.twc", {warm});
  write_cache("b.twc", {id_entry(1, 2)});
  EXPECT_THAT(run("cache merge a.twc b.twc -o out.twc --on-conflict faster").out,
              HasSubstr("warm and cold times do not compare"));
  EXPECT_THAT(winners_in("out.twc"), ElementsAre(2));
}

TEST_F(CacheCommands, FewerVariantsLeaveNoWorkloadWithADefaultThatIsInvalidForIt) {
  TuningCache cache = id_cache({id_entry(10, 1, 1), id_entry(20, 2, 5)});
  cache.kernels[0].definition.constraints = {"id > 0 or n < 20"};
  write("all.twc", encode_cache(cache));
  ASSERT_EQ(run("export --cache all.twc -o one.twc --max-variants 1").status, 0);
  EXPECT_THAT(winners_in("one.twc"), ElementsAre(0, 2));
}

TEST_F(CacheCommands, FewerVariantsAreThoseThatLoseLeastOverAllSizes) {
  // Id 4 is nearly as good everywhere. But it wins nowhere, and so never had a winner's checks.
  write_database({{10, {8, 1, 7, 0, 1.2}},
                  {100, {8, 7, 1, 2, 1.2}},
                  {1000, {8, 9, 1.1, 1, 1.2}},
                  {10'000, {1, 2, 2, 2, 2}}});
  const Outcome one = run("export --db results.db -o one.twc --max-variants 1 --json");
  EXPECT_THAT(winners_in("one.twc"), ElementsAre(2, 2, 2, 0));
  EXPECT_NEAR(one.json()["max_variants"][0]["mean_slowdown"].asDouble(), std::pow(7 * 1.1, 0.25),
              1e-9);

  EXPECT_THAT(run("export --db results.db -o two.twc --max-variants 2").out,
              ::testing::ContainsRegex("f +2 +3 +2.4% +10.0% +n=1000"));
  EXPECT_THAT(winners_in("two.twc"), ElementsAre(1, 2, 2, 0));
  EXPECT_EQ(run("cache query two.twc f n=999 --json").json()["parameters"]["id"], 2);

  run("export --db results.db -o all.twc");
  run("export --db results.db -o three.twc --max-variants 3");
  EXPECT_EQ(read("three.twc"), read("all.twc"));
  run("export --cache all.twc -o cached.twc --max-variants 1");
  EXPECT_THAT(winners_in("cached.twc"), ElementsAre(1, 0, 0, 0));
}

TEST(CheapestSubset, EqualsTheBestOfAllSubsets) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<std::vector<double>> costs(8, std::vector<double>(7));
    for (auto& option : costs) std::ranges::generate(option, [&] { return random() % 100; });
    const auto total = [&](unsigned members) {
      std::vector<double> paid(7, 80);
      for (std::size_t i = 0; i < costs.size() * paid.size(); ++i) {
        if ((members >> (i / 7) & 1) != 0) paid[i % 7] = std::min(paid[i % 7], costs[i / 7][i % 7]);
      }
      return std::accumulate(paid.begin(), paid.end(), 0.0);
    };
    double least = 1e9;
    for (unsigned members = 0; members < 256; ++members)
      least = std::popcount(members) <= 3 ? std::min(least, total(members)) : least;
    unsigned chosen = 0;
    for (const std::size_t i : cheapest_subset(costs, std::vector<double>(7, 80), 3))
      chosen |= 1U << i;
    ASSERT_LE(std::popcount(chosen), 3);
    ASSERT_EQ(total(chosen), least);
  }
}

TEST_F(CacheCommands, ExportSaysWhatTheNearestOtherSizeWouldCost) {
  write_database({{10, {8, 1, 3}}, {20, {8, 0, 1}}, {1000, {8, 9, 2, 1}}, {1500, {8, 1}}});
  const Json::Value costs = run("export --db results.db -o tunings.twc --json").json()["fallback"];
  EXPECT_EQ(costs[0]["slowdown"], 3.0);
  EXPECT_EQ(costs[0]["neighbour"]["n"], 20);
  EXPECT_EQ(costs[0]["configuration"]["id"], 2);
  EXPECT_EQ(costs[1]["outcome"], "fails");
  EXPECT_EQ(costs[2]["slowdown"], 9.0);
  EXPECT_EQ(costs[3]["outcome"], "not_tried");
  EXPECT_THAT(run("export --db results.db -o tunings.twc").out,
              ::testing::ContainsRegex("2 +419.6% +800.0% +n=1000 +1 +1"));
}

TEST(FallbackCost, IsThatOfALookUpInTheCacheWithoutTheEntry) {
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    Winners winners{{{{kExampleGpu}}, {{id_kernel()}}}};
    auto& [definition, entries, failures] = winners.cache.kernels[0];
    definition.axes.push_back({"m", "nearest", "integer", false});
    definition.constraints = {"id == 0 or (n + m + id) % 3 == 0"};
    // Powers of two, among which many are equally near.
    for (std::int64_t cell = 0; cell < 25; ++cell) {
      if (cell > 1 && random() % 20 > static_cast<unsigned>(round)) continue;
      CacheEntry& entry = entries.emplace_back(id_entry(1 << cell / 5, 1 + cell));
      entry.workload.emplace_back("m", std::int64_t{1} << cell % 5);
      if (random() % 4 == 0) entry.span = point_span(definition, entry.workload);
      winners.standings[{"f", kExampleGpu, entry.workload}] = {{entry.parameters, 1}};
    }
    const std::vector<FallbackCost> costs = leave_each_size_out(winners);
    ASSERT_EQ(costs.size(), entries.size());
    for (std::size_t i = 0; i < costs.size(); ++i) {
      TuningCache others = winners.cache;
      std::erase(others.kernels[0].entries, entries[i]);
      const Answer answer = tunewright::query(others, "f", {kExampleGpu}, entries[i].workload);
      EXPECT_EQ(costs[i].parameters, answer.parameters)
          << round << ": " << to_text(entries[i].workload);
    }
  }
}

TEST_F(CacheCommands, ExportLaysDatabasesOverCachesAndDropsWhatNoLongerHolds) {
  write_cache("old.twc", {id_entry(10, 7), id_entry(20, 7), id_entry(30, 7)});
  write_database({{10, {8, 1}}});
  {
    Database database(path("results.db"), Database::Mode::create);
    database.put_decision(database.add_run({id_kernel(), {kExampleGpu}}),
                          {"20", {{"n", integer(20)}}});
  }
  EXPECT_THAT(run("export --cache old.twc --db results.db -o new.twc").err,
              HasSubstr("f n=20: leaving the entry out"));
  EXPECT_THAT(winners_in("new.twc"), ElementsAre(1, 7));

  TuningCache renamed = decode_cache(read("old.twc"));
  renamed.kernels[0].definition.parameters[0] = renamed.kernels[0].definition.defaults[0].name =
      "other";
  for (CacheEntry& entry : renamed.kernels[0].entries) entry.parameters->at(0).first = "other";
  write("renamed.twc", encode_cache(renamed));
  EXPECT_THAT(run("export --cache renamed.twc --db results.db -o new.twc").err,
              HasSubstr("leaving out 1 winners from before"));
  EXPECT_THAT(winners_in("new.twc"), ElementsAre(1));
}

TEST_F(CacheCommands, CheckRefusesAKernelThatItDoesNotKnow) {
  write_cache("tunings.twc", {id_entry(1, 1)});
  const Outcome outcome = run("cache check tunings.twc . --kernel g");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("unknown kernel 'g'"));
}

TEST_F(CacheCommands, EditingAnIncludedHeaderMakesJustItsEntriesStale) {
  write_source("wait_us(COMMON);\n#ifdef FACTOR\nwait_us(FACTOR);\n#endif");
  write("f.cpp", "#include <common.h>\n#if n_kind == 2\n#include \"parts/second.h\"\n#endif\n" +
                     read("f.cpp"));
  for (const char* name : {"include/common.h", "parts/second.h", "parts/unused.h"})
    write(name, "#define COMMON 0\n");
  write_spec("[0]", "defines: [n_kind]\ninclude_dirs: [include]", "{n: 100, n_kind: [1, 2]}");
  ASSERT_EQ(tune().status, 0);
  run("export --db results.db -o tunings.twc");
  EXPECT_THAT(run("cache show tunings.twc --json").json()["entries"][0]["sources"].getMemberNames(),
              ElementsAre("common.h", "f.cpp"));

  write("parts/unused.h", "// new\n");
  EXPECT_THAT(stale(), IsEmpty());
  write("parts/second.h", "#define FACTOR 3\n");
  EXPECT_THAT(stale(), ElementsAre(R"({"n":100,"n_kind":2}: parts/second.h has changed)"));
  ASSERT_EQ(tune().status, 0);
  run("export --db results.db -o tunings.twc");

  fs::create_directory(path("moved"));
  for (const char* name : {"f.cpp", "spec.yaml", "include", "parts"})
    fs::rename(path(name), path("moved") / name);
  EXPECT_THAT(stale("cache check tunings.twc moved"), IsEmpty());
  fs::remove(path("moved/include/common.h"));
  EXPECT_THAT(stale("cache check tunings.twc moved"),
              ElementsAre(HasSubstr("common.h is gone"), HasSubstr("common.h is gone")));
  EXPECT_THAT(run("cache check tunings.twc moved/parts").err, HasSubstr("f is not checked"));
  EXPECT_THAT(stale("cache check tunings.twc moved/parts --strict"),
              ElementsAre(HasSubstr("spec was not found")));
  write("moved/copy.yaml", read("moved/spec.yaml"));
  EXPECT_THAT(stale("cache check tunings.twc ."), ElementsAre(HasSubstr("several specs")));
  EXPECT_THAT(run("cache check tunings.twc .").out,
              AllOf(::testing::StartsWith("f fails the check: several specs have its name"),
                    HasSubstr("copy.yaml"), ::testing::Not(HasSubstr("0 of 0"))));
  EXPECT_THAT(run("export --spec moved/spec.yaml moved/copy.yaml -o f.hpp").err,
              HasSubstr("are both named 'f'"));
}

TEST_F(CacheCommands, ExportWarnsOnceOfEntriesThatWereTunedOnOtherCode) {
  const auto warnings = [&](const std::string& words) {
    const Outcome outcome = run("export " + words);
    EXPECT_EQ(outcome.status, 0) << words;
    return outcome.err;
  };
  write_source("");
  write_spec("[0]", "flags: [-O1]", "{n: [4, 64]}");
  ASSERT_EQ(tune().status, 0);
  EXPECT_EQ(warnings("--db results.db -o old.twc"), "");
  EXPECT_EQ(warnings("--cache old.twc --spec spec.yaml -o t.hpp"), "");
  edit_spec("-O1", "-O2");
  EXPECT_THAT(warnings("--cache old.twc --spec spec.yaml -o t.hpp"),
              ::testing::MatchesRegex(
                  "warning: f: 2 of 2 entries are stale and will not be served[^\n]*\n"));
  EXPECT_EQ(warnings("--cache old.twc --spec spec.yaml -o t.hpp --ignore-stale"), "");
  edit_spec("-O2", "-O1");

  write_source("wait_us(1);");
  ASSERT_EQ(tune("--workload n=4").status, 0);
  EXPECT_THAT(warnings("--db results.db -o t.twc"),
              AllOf(HasSubstr("1 of 2 entries"), HasSubstr("f.cpp has changed")));
  fs::rename(path("spec.yaml"), path("moved.yaml"));
  EXPECT_THAT(
      warnings("--db results.db -o t.twc"),
      AllOf(HasSubstr("1 of 2 entries"), HasSubstr("latest run had another version of f.cpp")));
  fs::rename(path("moved.yaml"), path("spec.yaml"));
  ASSERT_EQ(tune().status, 0);
  EXPECT_EQ(warnings("--cache old.twc --db results.db -o t.twc"), "");
}

TEST_F(CacheCommands, ExportReplacesNeitherAnInputNorAHeaderThatItDidNotGenerate) {
  write_database({{10, {8, 1}}});
  for (const char* name : {"db.twc", "db.csv", "db.d", "db.o"})
    fs::copy(path("results.db"), path(name));
  write("mine.hpp", "int mine;\n");
  write("library.o", "code");
  write_source("");
  write_spec("[0]", "libraries: [./library.o]");
  for (const auto& [words, file] : {std::pair{"--spec spec.yaml --object new.o -o ", "mine.hpp"},
                                    {"--db db.twc -o ", "db.twc"},
                                    {"--db db.csv -o ", "db.csv"},
                                    {"--db db.d -o new.hpp --depfile ", "db.d"},
                                    {"--db db.o --spec spec.yaml -o new.hpp --object ", "db.o"},
                                    {"--spec spec.yaml -o new.hpp --object ", "library.o"}}) {
    const std::string before = read(file);
    const Outcome outcome = run(std::string("export ") + words + file);
    EXPECT_EQ(outcome.status, 2) << file;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(file), HasSubstr("another name")));
    EXPECT_EQ(read(file), before) << file;
  }
  EXPECT_FALSE(fs::exists(path("new.o")) || fs::exists(path("new.hpp")));

  write("ours.hpp", "");
  ASSERT_EQ(run("export --db results.db -o ours.hpp").status, 0);
  const std::string generated = read("ours.hpp");
  write("ours.hpp", "// A licence\r\n" + generated);
  EXPECT_EQ(run("export --db results.db -o ours.hpp").status, 0);
  EXPECT_EQ(read("ours.hpp"), generated);
}

TEST_F(CacheCommands, AQueryForAnUntunedValueOfAnExactAxisListsTheTunedOnes) {
  TuningCache cache = id_cache({id_entry(8, 1), id_entry(16, 1), id_entry(32, 2)});
  auto& [definition, entries, failures] = cache.kernels[0];
  definition.axes.insert(definition.axes.end(),
                         {{"T", "exact", "name", true}, {"alpha", "exact", "float", true}});
  for (CacheEntry& entry : entries) {
    entry.workload.insert(entry.workload.end(),
                          {{"T", &entry == &entries.back() ? "f64" : "f32"}, {"alpha", 2.0}});
  }
  write("tunings.twc", encode_cache(cache));
  const Outcome outcome = run("cache query tunings.twc f n=9 T=float alpha=2");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, "warning: f has no entry with T=float; the cache has f32, f64\n");
  EXPECT_EQ(run("cache query tunings.twc f n=9 T=f32 alpha=2 --device sm_80:1").err, "");
}

TEST_F(CacheCommands, ASpecMakesEntriesStaleOnlyWhereItChangesWhatWasMeasured) {
  write_source("wait_us(id == (n == 64 ? 2 : 1) ? 0 : 1000);");
  write_spec("[1, 2]", "flags: [-O1]", "{n: [4, 64]}");
  ASSERT_EQ(tune().status, 0);
  run("export --db results.db -o tunings.twc");
  edit_spec("[4, 64]", "[4, 64, 128]}\nsearch: {budget: 9");
  edit_spec("[1, 2]", "[1, 2, 3]");
  EXPECT_THAT(stale(), IsEmpty());

  write("other-c++", "#!/bin/sh\necho c++ 99.0\n");
  fs::permissions(path("other-c++"), fs::perms::owner_all);
  EXPECT_THAT(stale("CXX=./other-c++ cache check tunings.twc spec.yaml"),
              ::testing::Contains(HasSubstr("but here is c++ 99.0")).Times(2));
  EXPECT_THAT(stale("CXX=./other-c++ cache check tunings.twc spec.yaml --ignore-toolkit"),
              IsEmpty());

  edit_spec("flags:", "constraints: [id * n < 100 or id == 1]\nflags:");
  EXPECT_THAT(stale(), ElementsAre(HasSubstr(":64}: its winner breaks the constraint"),
                                   HasSubstr("null: the spec has changed in 'constraints'")));
  EXPECT_THAT(run("export --cache tunings.twc --spec spec.yaml -o tunings.twc").err,
              HasSubstr("n=64: leaving the entry out"));
  EXPECT_THAT(stale(), IsEmpty());
  edit_spec("-O1", "-O2");
  EXPECT_THAT(stale(), ElementsAre(HasSubstr("flags")));

  const std::string before = read("tunings.twc");
  edit_spec("{id:", "{more: [1], id:");
  EXPECT_EQ(run("export --cache tunings.twc --spec spec.yaml -o tunings.twc").status, 1);
  EXPECT_EQ(run("export --cache tunings.twc -o x.hpp --depfile tunings.twc").status, 2);
  EXPECT_EQ(read("tunings.twc"), before);
}

TEST_F(CacheCommands, AnotherVersionOfALibraryMakesTheWinnersStale) {
  write_source("wait_us(VERSION);");
  write("f.cpp", "#include <library.h>\n" + read("f.cpp"));
  write("base.h",
        read("f.cpp") + "void slow(float* y, float* x, long n) { wait_us(1000), twice(y, x, n); }");
  write("v1/library.h", "#define VERSION 1\n");
  write("v2/library.h", "#define VERSION 2\n");
  write_spec("[0]", "baseline: {function: slow, source: base.h}\ninclude_dirs: [v1]");
  ASSERT_FALSE(tune().result()["best"].isNull());
  run("export --db results.db -o tunings.twc");
  edit_spec("[v1]", "[v2]");
  EXPECT_THAT(stale(), ElementsAre(HasSubstr("library.h has changed")));
  edit_spec("[v2]", "[v1]");
  EXPECT_THAT(stale(), IsEmpty());
}

TEST_F(CacheCommands, ALookUpKeepsToConstraintsOnScoredAxesAndToTheListedValues) {
  write_source("");
  write_spec("[1, 2, 4]",
             "default: {id: n // 100}\nderived: {step: id * e}\nconstraints: [not n % step or -e "
             "in (5, 6)]\nrequires: [n > e]",
             "{n: 200, e: {values: [1, 2], match: scored}}");
  edit_spec("[not n % step or -e in (5, 6)]", "['not n % step or -e in (5, 6)']");
  run("export --spec spec.yaml -o tunings.twc");
  for (const auto& [n, match] :
       {std::pair{"n=204", "none"}, {"n=202", "unsupported"}, {"n=306", "unsupported"}}) {
    EXPECT_EQ(run(std::string("cache query tunings.twc f --json ") + n).json()["match"], match)
        << n;
  }
}

TEST_F(CacheCommands, TheLogsSummaryKeepsTheOrderOfTheAxes) {
  write("log", R"({"kernel":"k","device":"d","workload":{"rows":3,"columns":4},"match":"nearest",)"
               R"("tuned_workload":{"rows":8,"columns":9}})");
  EXPECT_THAT(run("cache log log").out,
              AllOf(HasSubstr("rows=3 columns=4"), HasSubstr("rows=8 columns=9")));
}

TEST_F(CacheCommands, AHeaderFollowsADefaultThatReadsTheSize) {
  TuningCache cache = id_cache({id_entry(8, 1)});
  cache.kernels[0].entries[0].span = {{{"n", {8, 8}}}};
  cache.kernels[0].definition.defaults[0].text = "4 if n % 4 == 0 else 2";
  write("tunings.twc", encode_cache(cache));
  EXPECT_EQ(run("export --cache tunings.twc -o tunings.hpp").err, "");
  write("use.cpp", R"(#include "tunings.hpp"
int main() {
  using namespace tunewright::tunings;
  for (const long n : {12, 13}) f::dispatch(Device{}, {n}, [](auto chosen) { std::printf("%d ", chosen.id); });
})");
  const Outcome built = run_program({"c++", "-std=c++17", "use.cpp"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"./a.out"}).out, "4 2 ");
}

TEST_F(CacheCommands, AHeaderTakesAxesAsProgramsSpellThem) {
  TuningCache cache = id_cache({id_entry(8, 3)});
  auto& [definition, entries, failures] = cache.kernels[0];
  definition.axes.insert(definition.axes.end(),
                         {{"T", "exact", "name", true}, {"alpha", "exact", "float", true}});
  entries[0].workload.insert(entries[0].workload.end(), {{"T", "double"}, {"alpha", 0.5}});
  write("tunings.twc", encode_cache(cache));
  run("export --cache tunings.twc -o tunings.hpp");
  fs::copy(path("tunings.hpp"), path("again.hpp"));
  write("use.cpp", R"(#include <string>
#include "again.hpp"
#include "tunings.hpp"
struct Half { static constexpr double value = 0.5; };
int main() {
  const tunewright::tunings::Device gpu({"cuda", "Example GPU", "sm_90", 132, 80LL << 30});
  return static_cast<int>(tunewright::tunings::f::dispatch<double, Half>(gpu, {gpu.model.name.size()}, [](auto) {}));
})");
  const Outcome built =
      run_program({"c++", "-std=c++17", "-Wall", "-Wconversion", "-Werror", "use.cpp"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"./a.out"}).status, 1) << "the match is not `nearest`";
}

TEST_F(CacheCommands, AConfigurationIsATypeThatHoldsItsValuesAlsoInAProgramsSymbols) {
  TuningCache cache = golden_cache();
  KernelDefinition& kernel = cache.kernels[0].definition;
  kernel.has_baseline = false;
  kernel.defaults = {{"block", "128 if T == f16 else -2**40"},
                     {"mode", "packed"},
                     {"fast", "T == f16"},
                     {"ratio", "2.0 if T == f16 else 0.1"}};
  cache.kernels[0].entries[0].parameters = {
      {"block", integer(0)}, {"mode", "a::b"}, {"fast", false}, {"ratio", -0.375}};
  write("tunings.twc", encode_cache(cache));
  run("export --cache tunings.twc -o tunings.hpp");
  write("use.cpp", R"(#include "tunings.hpp"
using namespace tunewright::tunings;
using Spelled = scale::Configuration<Fields<Sentinel, Integer<128>, Name<'p', 'a', 'c', 'k', 'e', 'd'>, Integer<1>, Real<1, 1>>>;
static_assert(std::is_same_v<scale::Default<__half>, Spelled> && Spelled::fast && Spelled::mode == "packed" && Spelled::ratio == 2);
static_assert(std::is_base_of_v<Fields<Sentinel, Integer<-(1LL << 40)>, Name<'p', 'a', 'c', 'k', 'e', 'd'>, Zero, Real<3602879701896397, -55>>, scale::Default<float>>);
static_assert(scale::Default<float>::ratio == 0.1 && std::is_empty_v<Zero>);
int main() {
  int spelled = 0;
  const Device gpu({"cuda", "Example GPU", "sm_90", 132, 80LL << 30});
  scale::dispatch<__half>(gpu, {4096}, [&](auto winner) { spelled += std::is_same_v<decltype(winner), Spelled>; });
  scale::dispatch<float>(gpu, {4096}, [](auto) {});
  return spelled == 1 ? 0 : 1;
})");
  const Outcome built = run_program({"c++", "-std=c++17", "-O2", "-Wall", "-Werror",
                                     "-fdata-sections", "-Wl,--gc-sections", "use.cpp"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"TUNEWRIGHT_LOOKUP_LOG=log", "./a.out"}).status, 0);
  EXPECT_THAT(run("cache log log").out,
              AllOf(HasSubstr("T=f32 n=4096  unsupported"), HasSubstr("Exact look-ups: 1 of 2")));

  const std::string timed = "block=0 mode=a::b fast=false ratio=-0.375";
  const Outcome listed = run("inspect a.out");
  EXPECT_THAT(listed.out, AllOf(HasSubstr(timed),
                                HasSubstr("block=-1099511627776 mode=packed fast=false ratio=0.1"),
                                HasSubstr("no_machine_code")));
  const Json::Value tunings = run("inspect a.out --json").json()["tunings"];
  EXPECT_EQ(tunings.size(), 3);
  EXPECT_TRUE(tunings[2]["configuration"].isObject());
  run_program({"strip", "a.out"});
  EXPECT_THAT(run("inspect a.out").out, HasSubstr(timed));
  EXPECT_EQ(run("inspect /bin/sh").status, 1);
  EXPECT_EQ(run("inspect use.cpp").status, 2);
}

}  // namespace
}  // namespace tunewright
