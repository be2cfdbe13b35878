#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "tests/support/context.h"
#include "tests/support/scratch.h"
#include "tuner/search/replay.h"
#include "tuner/search/source.h"
#include "tuner/search/table_domain.h"
#include "tuner/tune/proposals.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;
using TimeOf = std::function<std::optional<double>(double, double, double)>;

// Three parameters from 1 to `side`.
Timings cube(const TimeOf& time_of, int side = 16) {
  Timings table{{"a", "b", "c"}};
  for (int i = 0; i < side * side * side; ++i) {
    const int a = i / side / side + 1, b = i / side % side + 1, c = i % side + 1;
    table.rows.push_back({{std::int64_t{a}, std::int64_t{b}, std::int64_t{c}}, time_of(a, b, c)});
  }
  return table;
}

double bowl(double a, double b, double c) { return 1 + std::hypot(a - 11, b - 3, c - 6); }

double best_of(const Timings& table, const std::vector<Point>& rows) {
  double best = HUGE_VAL;
  for (const Point row : rows) best = std::min(best, table.rows[row].time.value_or(HUGE_VAL));
  return best;
}

double mean_best(const Timings& table, ReplayPlan plan, const std::vector<Timings>& sources = {}) {
  constexpr int kSeeds = 5;
  double sum = 0;
  for (; plan.seed < kSeeds; ++plan.seed) sum += best_of(table, replay(table, plan, sources));
  return sum / kSeeds;
}

TEST(Search, ASeedGivesOnePathOfWhichASmallerBudgetIsTheStart) {
  const Timings table = cube(bowl);
  for (const StrategyKind kind : {StrategyKind::automatic, StrategyKind::random}) {
    std::vector<Point> rows = replay(table, {kind, 60, 7});
    EXPECT_EQ(std::set(rows.begin(), rows.end()).size(), 60);
    EXPECT_NE(rows, replay(table, {kind, 60, 8}));
    rows.resize(25);
    EXPECT_EQ(rows, replay(table, {kind, 25, 7}));
  }
}

TEST(Search, TheTimesOfRowsThatItDidNotAskForChangeNothing) {
  const Timings table = cube(bowl);
  const std::vector<Point> rows = replay(table, {.budget = 50});
  Timings other = cube([](double a, double, double) { return a > 8 ? 0.001 : 1e6; });
  for (const Point row : rows) other.rows[row] = table.rows[row];
  EXPECT_EQ(replay(other, {.budget = 50}), rows);
}

TEST(Search, ItFindsAnOptimumThatRandomMissesAlsoInBatches) {
  const Timings table = cube(bowl);
  EXPECT_EQ(mean_best(table, {.budget = 50}), 1);
  EXPECT_EQ(mean_best(table, {.budget = 80, .batch = 10}), 1);
  EXPECT_GT(mean_best(table, {StrategyKind::random, 80}), 2);
}

TEST(Search, ABudgetThatCoversTheTableTakesItInOrder) {
  EXPECT_THAT(replay(cube(bowl, 2), {.budget = 8}), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST(Search, ItGetsThroughADomainWhateverTheTimes) {
  for (const TimeOf& time_of : std::vector<TimeOf>{
           bowl, [](double, double, double) { return 1; },
           [](double, double, double) { return std::nullopt; },
           [](double a, double b, double) { return a == 3 ? std::optional(b) : std::nullopt; }}) {
    const Timings table = cube(time_of, 7);
    const TableDomain domain(table);
    const auto strategy = make_strategy(StrategyKind::automatic, domain, {.timed = true}, 0);
    std::multiset<Point> asked;
    while (const std::optional<Point> row = strategy->ask()) {
      asked.insert(*row);
      strategy->tell(*row, table.rows[*row].time);
    }
    EXPECT_THAT(asked, ::testing::ElementsAreArray(*domain.list(SIZE_MAX)));
  }
}

TEST(Search, ItKeepsAwayFromWhatFails) {
  const Timings table = cube([](double a, double b, double c) {
    return b > 6 ? std::nullopt : std::optional(bowl(a, b, c));
  });
  const std::vector<Point> rows = replay(table, {.budget = 80});
  EXPECT_EQ(best_of(table, rows), 1);
  // By chance, 50 would.
  EXPECT_LT(std::ranges::count_if(rows, [&](Point row) { return !table.rows[row].time; }), 20);
}

TEST(Search, ItReachesAnOptimumAtTheEdgeOfWhatWorks) {
  const Timings table = cube([](double a, double b, double c) {
    return a + b + c > 21 ? std::nullopt : std::optional(1 / a + 1 / b + 1 / c);
  });
  EXPECT_LT(mean_best(table, {.budget = 80}), 1.03 * 3 / 7);
}

TEST(Search, ItLearnsNamesAndSwitches) {
  Timings table;
  constexpr int kSwitches = 11;
  for (int i = 0; i <= kSwitches; ++i) table.parameters.push_back("p" + std::to_string(i));
  for (const std::string layout : {"rows", "tiles", "columns"}) {
    for (unsigned bits = 0; bits < 1U << kSwitches; ++bits) {
      Timings::Row row{{layout}, (layout == "tiles" ? 1 : 2) + std::popcount(bits ^ 0x2b5)};
      for (int i = 0; i < kSwitches; ++i) row.configuration.emplace_back((bits >> i & 1) != 0);
      table.rows.push_back(row);
    }
  }
  EXPECT_EQ(mean_best(table, {.budget = 70}), 1);
}

TEST(Search, ItClimbsInASpaceTooLargeToListAndKeepsToItsConstraints) {
  const Scratch folder;
  folder.write("f.cpp", "");
  std::string text = "name: f\nbackend: host\nsource: f.cpp\nfunction: f\narguments: []\n";
  text += "constraints: [p0 + p1 == 10, p2 * p3 <= 30]\nparameters:\n";
  for (int i = 0; i < 12; ++i) text += "  p" + std::to_string(i) + ": {from: 1, to: 10}\n";
  const Spec spec = read_test_spec(folder.write("spec.yaml", text));
  const Space space(spec, spec.workloads, {});
  const SpaceDomain domain(spec, space);
  const auto best_with = [&](StrategyKind kind) {
    const auto strategy = make_strategy(kind, domain, {150}, 0);
    double best = HUGE_VAL;
    for (int i = 0; i < 150; ++i) {
      const Point point = strategy->ask().value();
      EXPECT_TRUE(space.contains(point));
      double time = 1;
      for (const Value& value : space.configuration(point)) time += std::abs(to_double(value) - 5);
      strategy->tell(point, time);
      best = std::min(best, time);
    }
    return best;
  };
  EXPECT_LT(best_with(StrategyKind::automatic), best_with(StrategyKind::random) / 2);
}

TEST(WarmStart, ASimilarSourceSavesEvaluationsAndAMisleadingOneOnlyDelays) {
  const Timings table = cube(bowl);
  const Timings similar = cube([](double a, double b, double c) { return bowl(a + 1, b, c - 1); });
  EXPECT_LT(mean_best(table, {.budget = 5}, {similar}), mean_best(table, {.budget = 10}));
  const Timings reversed = cube([](double a, double b, double c) { return 1 / bowl(a, b, c); });
  Timings shuffled = table;
  std::mt19937 random(1);
  for (Timings::Row& row : shuffled.rows) row.time = 1 + random() % 1000;
  EXPECT_EQ(mean_best(table, {.budget = 60}, {reversed}), 1);
  EXPECT_EQ(mean_best(table, {.budget = 60}, {shuffled}), 1);
}

TEST(WarmStart, ASourceMayHaveOtherParametersOrderValuesAndRows) {
  Timings source{{"c", "unknown", "a"}};
  for (const double c : {2.0, 6.0, 12.0, 40.0}) {
    for (const double a : {0.5, 4.0, 11.2, 15.0}) {
      source.rows.push_back({{c, std::string("x"), a}, bowl(a, 3, c)});
    }
  }
  const Timings table = cube(bowl);
  const Configuration first =
      table.rows[replay(table, {.budget = 1}, {&source, 1})[0]].configuration;
  EXPECT_EQ(to_integer(first[0]), 11);
  EXPECT_EQ(to_integer(first[2]), 6);
  const Source guide(source, TableDomain(table));
  EXPECT_GT(guide.score({9, 0, 6}), guide.score({0, 0, 15}) + 1);
}

TEST(Batches, StoredTrialsAreAllToldBeforeAnythingNewIsProposed) {
  const Timings table = cube(bowl);
  const TableDomain domain(table);
  const SearchLimits limits{200};
  Proposals proposals(make_strategy(StrategyKind::automatic, domain, limits, 0), 0, {5, 0, 9},
                      limits, {4, 96, 192});
  EXPECT_THAT(proposals.next_batch(), ElementsAre(5, 9));
  proposals.tell(5, 1.0);
  EXPECT_THAT(proposals.next_batch(), ElementsAre());
  proposals.tell(9, 2.0);
  std::vector<std::size_t> sizes;
  for (std::vector<Point> batch; !(batch = proposals.next_batch()).empty();) {
    sizes.push_back(batch.size());
    for (const Point row : batch) proposals.tell(row, table.rows[row].time);
  }
  EXPECT_THAT(sizes, ElementsAre(25, 25, 25, 25, 25, 31, 41));
}

TEST(Batches, EveryCompilerGetsAVariantUnlessThatTakesOverAQuarterOfTheBudget) {
  const Timings table = cube(bowl);
  const TableDomain domain(table);
  const auto first_batch = [&](std::size_t budget, std::size_t compilers) {
    const SearchLimits limits{budget};
    return Proposals(make_strategy(StrategyKind::automatic, domain, limits, 0), 0, {}, limits,
                     {compilers, 24 * compilers, 48 * compilers})
        .next_batch()
        .size();
  };
  EXPECT_EQ(first_batch(64, 2), 8);
  EXPECT_EQ(first_batch(64, 16), 16);
  EXPECT_EQ(first_batch(40, 16), 10);
}

}  // namespace
}  // namespace tunewright
