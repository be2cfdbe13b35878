#include <functional>

#include "tests/tracking/nights.h"
#include "tuner/judge/statistics.h"
#include "tuner/track/difference.h"

namespace tunewright::track {
namespace {

BenchmarkResult result_of(const std::vector<double>& times) {
  BenchmarkResult result{.times_ns = times};
  result.metrics[kRealTime] = median(times);
  return result;
}

// Suites whose repetitions have the log of their time drawn by `noise`.
class Suites {
 public:
  using Noise = std::function<double(std::mt19937&)>;

  std::vector<ResultPair> unchanged(std::size_t size, std::size_t repetitions, const Noise& noise,
                                    double between_runs = 0) {
    const auto measure = [&] {
      const double offset = between_runs * std::normal_distribution()(random_);
      std::vector<double> times(repetitions);
      for (double& time : times) time = 100 * std::exp(offset + noise(random_));
      return result_of(times);
    };
    std::vector<ResultPair> pairs(size);
    for (ResultPair& pair : pairs) pair = {measure(), measure()};
    return pairs;
  }

 private:
  std::mt19937 random_;
};

double calm(std::mt19937& random) { return std::normal_distribution(0.0, 0.01)(random); }

int slower_in(const std::vector<ResultPair>& pairs) {
  return static_cast<int>(
      std::ranges::count(compare_suite(pairs, 5), Verdict::slower, &Comparison::verdict));
}

TEST(CompareSuite, SeldomFailsAnUnchangedOneOfAnySize) {
  const std::map<std::string, Suites::Noise> noises{
      {"heavy tails",
       [](auto& random) { return 0.1 * std::student_t_distribution<double>(4)(random); }},
      {"two levels", [](auto& random) { return calm(random) + (random() % 2 == 0 ? 0.7 : 0); }}};
  Suites suites;
  for (const auto& [kind, noise] : noises) {
    for (const auto& [size, trials] : {std::pair{1, 300}, {20, 60}, {300, 10}}) {
      int failed = 0;
      for (const std::size_t repetitions : {2, 3, 5, 9}) {
        for (int i = 0; i < trials; ++i)
          failed += slower_in(suites.unchanged(size, repetitions, noise)) > 0 ? 1 : 0;
      }
      EXPECT_LE(failed, 4 * trials / 20) << kind << ", " << size;
    }
  }
}

TEST(CompareSuite, LearnsHowFarWholeRunsDiffer) {
  Suites suites;
  int failed = 0;
  for (int i = 0; i < 40; ++i)
    failed += slower_in(suites.unchanged(100, 5, calm, 0.03)) > 0 ? 1 : 0;
  EXPECT_LE(failed, 2);
}

TEST(CompareSuite, FindsOneChangeAmongManyAndAChangeOfAll) {
  std::vector<ResultPair> pairs = Suites().unchanged(500, 3, calm);
  pairs[7].after = result_of({119, 120, 122});
  EXPECT_EQ(slower_in(pairs), 1);
  for (ResultPair& pair : pairs) pair.after = result_of({119, 120, 122});
  EXPECT_EQ(slower_in(pairs), 500);
}

TEST(CompareSuite, FindsALargeChangeHoweverItsRepetitionsAreSpread) {
  using Times = std::vector<double>;
  for (const auto& [before, after] :
       std::vector<std::pair<Times, Times>>{{{50, 51, 52}, {400, 410, 3000}},
                                            {{50, 50, 75}, {160, 161, 159}},
                                            {{50, 51, 50, 80, 85}, {100, 101, 100, 99, 102}},
                                            {{50, 51, 50, 50, 400}, {100, 101, 100, 99, 102}},
                                            {{50, 90}, {900, 4000}},
                                            {{50}, {500, 900, 3000}}}) {
    for (const std::size_t size : {1, 200}) {
      std::vector<ResultPair> pairs = Suites().unchanged(size, before.size(), calm);
      pairs[0] = {result_of(before), result_of(after)};
      EXPECT_EQ(slower_in(pairs), 1) << after.back() << " among " << size;
    }
  }
}

TEST(CompareSuite, HasStudentsQuantiles) {
  EXPECT_NEAR(student_quantile(0.005, 1), 63.657, 0.01);
  EXPECT_NEAR(student_quantile(0.005, 4), 4.604, 0.001);
  EXPECT_NEAR(student_quantile(0.0005, 30), 3.646, 0.002);
}

}  // namespace
}  // namespace tunewright::track
