#include "tests/tracking/nights.h"
#include "tuner/report/influence.h"
#include "tuner/store/database.h"

namespace tunewright {
namespace {

TEST(Influence, IsLargeOnlyForTheParameterThatSetsTheTime) {
  std::mt19937 random;
  std::vector<std::size_t> telling, idle;
  std::vector<double> times;
  for (int i = 0; i < 200; ++i) {
    telling.push_back(i % 2);
    idle.push_back(random() % 50);
    times.push_back(i % 2 == 0 ? 1 : 3);
  }
  EXPECT_NEAR(influence_of(telling, times).share, 1, 1e-9);
  EXPECT_EQ(influence_of(telling, times).worst_cost, 3);
  EXPECT_LT(influence_of(idle, times).share, 0.1);
}

constexpr auto texts = vector_from_json<std::string>;

class Report : public Nights {
 protected:
  void SetUp() override {
    if (!find_program("chromium")) GTEST_SKIP() << "there is no chromium";
  }

  // As another tuner's would be imported: with no decision.
  void add_trials() const {
    Database database(path("history.db"), Database::Mode::create);
    const std::int64_t run = database.add_run({{kAwkwardName}, {{"cuda", kAwkwardName}}});
    for (const std::int64_t block : {64, 128, 256}) {
      for (const std::int64_t items : {1, 2, 4}) {
        Trial trial{.key = fmt::format("{} {}", block, items),
                    .kernel = kAwkwardName,
                    .workload = {{"n", std::int64_t{1000}}},
                    .configuration = NamedValues{{"block", block}, {kAwkwardName, items}}};
        if (items == 4) {
          trial.status = Status::compile_failed;
          trial.message = fmt::format("In f<{0}>:\nf.cu: error: {0} is {1}", block, kAwkwardName);
        } else {
          trial.time_ms = 256.0 / static_cast<double>(block) * (items == 1 ? 1.25 : 1);
        }
        database.put_trial(run, trial);
      }
    }
  }

  // Opens the report, runs `actions` on it, and returns what probe.js then sees.
  Json::Value open(const std::string& actions, const Command& flags = {}) const {
    const Outcome written = run("report --db history.db -o report.html");
    EXPECT_EQ(written.status, 0) << written.err;
    return open_page(read("report.html"), actions, flags);
  }

  Json::Value open_page(std::string page, const std::string& actions, const Command& flags) const {
    page.insert(page.find("<title>"),
                fmt::format("<script>{}\nprobe(async () => {{ {} }});</script>",
                            read_file(TUNEWRIGHT_SOURCE_DIR "/tests/tracking/probe.js"), actions));
    Command browser{"HOME=" + path().string(),
                    "chromium",
                    "--headless",
                    "--no-sandbox",
                    "--disable-gpu",
                    "--disable-background-networking",
                    "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--virtual-time-budget=5000",
                    "--dump-dom",
                    "file://" + write("probed.html", page).string()};
    browser.insert(browser.end(), flags.begin(), flags.end());
    const std::string dom = run_program(browser).out;
    const std::string begin = "<script type=\"text/plain\">";
    const std::string rest = dom.substr(dom.find(begin) + begin.size());
    const Json::Value seen = parse_json(rest.substr(0, rest.find("</script>")));
    EXPECT_THAT(texts(seen["errors"]), IsEmpty());
    EXPECT_EQ(seen["foreign_elements"], 0);
    EXPECT_EQ(seen["blank_charts"], 0);
    EXPECT_EQ(seen["overflows"], false);
    return seen;
  }
};

TEST_F(Report, TellsWhatChangedFirstAndKeepsNamesAsText) {
  context_["cuda_device"] = kAwkwardName;
  add_level(12, 100, kAwkwardName);
  context_["cuda_driver"] = kAwkwardName;
  add_level(6, 130, kAwkwardName);
  add_trials();
  const Json::Value seen =
      open("", {"--window-size=1200,900", "--blink-settings=preferredColorScheme=1"});
  EXPECT_THAT(texts(seen["sections"]), ElementsAre("What changed", "History", "Tuning"));
  EXPECT_THAT(texts(seen["plotted"]), ElementsAre(kAwkwardName, "copy"));
  EXPECT_EQ(seen["dark"], false);
  EXPECT_EQ(seen["charts"], 3);
  const std::string text = seen["text"].asString();
  for (const std::string& part : std::vector<std::string>{
           "1 regression", "In c11..c12", "driver unknown -> " + kAwkwardName,
           "(fastest trial, not confirmed)", "3 compile_failed f.cu: error: 64 is " + kAwkwardName,
           "In f<64>:", "after 8 of 9 trials"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(texts(seen["heat_map"]), ElementsAre("5.00×", "4.00×", "failed", "2.50×", "2.00×",
                                                   "failed", "1.25×", "1.00×", "failed"));
}

TEST_F(Report, OfANightlyRunNamesAStaleCache) {
  write("f.cpp", "void f(int* y) { y[0] = 1; }");
  write("f.yaml", R"({name: f, backend: host, source: f.cpp, function: f, parameters: {idle: [1]},
                      arguments: [{name: y, type: i32, size: 1, role: out}]})");
  ASSERT_EQ(run("tune f.yaml --db f.db").status, 0);
  ASSERT_EQ(run("export --db f.db -o f.twc").status, 0);
  write("f.cpp", "void f(int* y) { y[0] = 2; }");
  const Outcome night = run("nightly f.yaml --cache f.twc --db history.db --benchmark_min_time=2x");
  ASSERT_EQ(night.status, 0) << night.err;
  EXPECT_THAT(night.out, Not(HasSubstr("#")));
  const std::string text = open_page(read("nightly/report.html"), "", {})["text"].asString();
  for (const char* part : {"A tuning cache is stale", "f.twc", "f.cpp"}) {
    EXPECT_THAT(night.out, HasSubstr(part));
    EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST_F(Report, OfAHistoryAloneFitsAPhoneInTheDarkAndFilters) {
  const std::string long_name(150, 'x');
  add_level(12, 100, long_name);
  add_level(6, 130, long_name);
  accept("x*");
  const Json::Value seen =
      open("type('input[type=search]', 'XX');",
           {"--window-size=400,800", "--blink-settings=preferredColorScheme=0"});
  EXPECT_THAT(texts(seen["sections"]), ElementsAre("What changed", "History"));
  EXPECT_THAT(texts(seen["plotted"]), ElementsAre(long_name));
  EXPECT_EQ(seen["dark"], true);
  EXPECT_THAT(seen["text"].asString(), HasSubstr("Accepted from 2026-01-18: intended"));
}

TEST_F(Report, OfTuningAloneShowsEachKernelsWinners) {
  write("history.db", read_file(TUNEWRIGHT_SOURCE_DIR "/results/intel-xeon-2.00ghz/results.db"));
  std::string speedup;
  for (const auto& row : Database(path("history.db"), Database::Mode::existing).all_decisions()) {
    if (row.definition.name != "host_sort") continue;
    speedup =
        fmt::format("{:.2f}×", *row.decision.winner->default_ms / row.decision.winner->best_ms);
  }
  const Json::Value seen = open("type('#tuning select', 'host_sort');", {"--window-size=400,800"});
  EXPECT_THAT(texts(seen["sections"]), ElementsAre("Tuning"));
  EXPECT_THAT(seen["text"].asString(), testing::AllOf(HasSubstr(speedup), HasSubstr("bits="),
                                                      Not(HasSubstr("not confirmed"))));
  EXPECT_EQ(seen["charts"], 1);
}

TEST_F(Report, ShowsRegistersSpillsAndTheBaselinesName) {
  {
    Database database(path("history.db"), Database::Mode::create);
    const DeviceModel model{"cuda", "card"};
    const KernelDefinition kernel{.name = "scan",
                                  .backend = "cuda",
                                  .has_baseline = true,
                                  .parameters = {"items"},
                                  .axes = {{"n", "nearest", "integer"}},
                                  .defaults = {{"items", "4"}}};
    const std::int64_t run = database.add_run(
        {.definition = kernel, .device = {model}, .spec = SpecRecord{.baseline = "stock_cub"}});
    const NamedValues workload{{"n", std::int64_t{1000}}}, many{{"items", std::int64_t{32}}};
    database.put_trial(
        run,
        {.key = "t", .kernel = "scan", .workload = workload, .configuration = many, .time_ms = 2});
    database.put_decision(run, {.key = "d",
                                .workload = workload,
                                .winner = CacheEntry{.device = model,
                                                     .workload = workload,
                                                     .best_ms = 1,
                                                     .default_ms = 1,
                                                     .span = {{{"n", {0, 4000}}}}},
                                .standings = {{std::nullopt, 1, 64, 0}, {many, 2, 255, 48}}});
  }
  const std::string text = open("", {"--window-size=400,800"})["text"].asString();
  for (const char* part :
       {"1.00× over stock_cub", "1 to 4,000stock_cub", "stock_cub1 ms640", "items=322 ms25548"})
    EXPECT_THAT(text, HasSubstr(part));
}

using ReportCommand = Nights;

TEST_F(ReportCommand, JoinsDatabasesAndCountsARunThatBothHoldOnce) {
  add_level(3, 100);
  fs::copy_file(path("history.db"), path("earlier.db"));
  add_level(2, 100);
  fs::rename(path("history.db"), path("later.db"));
  add_level(4, 100);
  write("tuned.db", read_file(TUNEWRIGHT_SOURCE_DIR "/results/intel-xeon-2.00ghz/results.db"));
  const Json::Value joined =
      run("report --db earlier.db history.db --db later.db tuned.db --json").json();
  EXPECT_EQ(joined["runs"], 9);
  EXPECT_EQ(joined["series"], run("report --db later.db --json").json()["series"]);
  EXPECT_EQ(joined["kernels"], 2);
  EXPECT_EQ(run("report --db later.db tuned.db -o tuned.db").status, 2);
  EXPECT_THAT(run("report --db earlier.db later.db --metric cpu_tim:lower").err,
              HasSubstr("cpu_time"));
}

TEST_F(ReportCommand, NeverWritesOverItsDatabaseNorAnEmptyPage) {
  {
    const Database empty(path("history.db"), Database::Mode::create);
  }
  EXPECT_THAT(run("report --db history.db").err, HasSubstr("neither trials nor benchmark runs"));
  add_level(1, 100);
  EXPECT_EQ(run("report --db history.db -o ./history.db").status, 2);
  EXPECT_EQ(check().status, 0);
}

}  // namespace
}  // namespace tunewright
