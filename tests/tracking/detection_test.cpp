#include <functional>

#include "tests/tracking/nights.h"
#include "tuner/track/findings.h"

namespace tunewright::track {
namespace {

using NoiseSource = std::function<double(std::mt19937&)>;

double normal_noise(std::mt19937& random) {
  return std::normal_distribution<double>(0, 0.01)(random);
}

const std::map<std::string, NoiseSource> kNoises{
    {"normal", normal_noise},
    {"heavy tails",
     [](auto& random) { return 0.007 * std::student_t_distribution<double>(2)(random); }},
    {"spikes", [](auto& random) { return normal_noise(random) + (random() % 12 == 0 ? 0.5 : 0); }},
    {"two levels",
     [](auto& random) { return normal_noise(random) / 2 + (random() % 3 == 0 ? 0.06 : 0); }},
    {"coarse clock", [](auto& random) { return 0.02 * std::round(normal_noise(random) * 60); }}};

// Each level is a number of runs and their value.
std::vector<double> series_of(const std::vector<std::pair<int, double>>& levels, unsigned seed = 0,
                              const NoiseSource& noise = normal_noise) {
  std::mt19937 random(seed);
  std::vector<double> values;
  for (const auto& [count, level] : levels) {
    for (int i = 0; i < count; ++i) values.push_back(level * std::exp(noise(random)));
  }
  return values;
}

std::vector<Finding> news_of(const std::vector<double>& values,
                             std::optional<AcceptedLevel> accepted = {}) {
  return find_news(values, detect_changes(values), {"time"}, accepted, 3);
}

TEST(Detection, FindsStepsAndLittleElseInEveryKindOfNoise) {
  const int count = repetitions(100, 2000);
  for (const auto& [kind, noise] : kNoises) {
    int found = 0, bounded = 0, others = 0;
    for (int seed = 0; seed < count; ++seed) {
      others += static_cast<int>(detect_changes(series_of({{100, 5}}, seed, noise)).size());
      for (const Change& change : detect_changes(series_of({{60, 5}, {40, 5.5}}, seed, noise))) {
        (change.index >= 57 && change.index <= 63 ? found : others) += 1;
        bounded += change.earliest <= 60 && 60 <= change.latest ? 1 : 0;
      }
    }
    EXPECT_GE(found, count * 95 / 100) << kind;
    EXPECT_GE(bounded, count * 92 / 100) << kind;
    EXPECT_LE(others, count * 5 / 100) << kind;
  }
}

TEST(Detection, TakesNeitherASpikeNorABurstForAChange) {
  EXPECT_THAT(news_of(series_of({{30, 100}, {1, 130}})), IsEmpty());
  EXPECT_EQ(news_of(series_of({{30, 100}, {1, 1000}})).at(0).status, Finding::Status::suspected);
  EXPECT_THAT(news_of(series_of({{30, 100}, {1, 1000}, {1, 100}})), IsEmpty());
  EXPECT_THAT(detect_changes(series_of({{30, 100}, {1, 300}, {5, 100}})), IsEmpty());
  EXPECT_THAT(detect_changes(series_of({{30, 100}, {4, 300}, {30, 100}})), IsEmpty());
}

TEST(Detection, FindsAStepNearAnotherAndOneThatIsUndone) {
  std::vector<std::size_t> places;
  for (const Change& change :
       detect_changes(series_of({{200, 100}, {8, 130}, {12, 110}, {200, 100}}))) {
    places.push_back(change.index);
  }
  EXPECT_THAT(places, ElementsAre(200, 208, 220));
}

TEST(Detection, FindsBothEndsOfAShortLevel) {
  for (const auto& [middle, last] : {std::pair{110, 121}, {150, 100}}) {
    int both = 0;
    for (unsigned seed = 0; seed < 50; ++seed) {
      both += detect_changes(series_of({{30, 100}, {8, middle}, {30, last}}, seed)).size() == 2;
    }
    EXPECT_GE(both, 48) << middle;
  }
}

TEST(Detection, BoundsAStepByItsFirstBadRun) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Change step = detect_changes(series_of({{30, 100}, {2, 130}, {10, 300}}, seed)).at(0);
    EXPECT_LE(step.earliest, 30);
    EXPECT_GE(step.latest, 32);
  }
}

// Each night from `first` on must fail, for a loss that began at `onset`.
void expect_failing(const std::vector<double>& values, std::size_t onset, std::size_t first,
                    std::optional<AcceptedLevel> accepted = {}) {
  for (std::size_t count = first; count <= values.size(); ++count) {
    const auto news = news_of({values.data(), values.data() + count}, accepted);
    ASSERT_THAT(news, Not(IsEmpty())) << count;
    EXPECT_GT(std::ranges::count(news, Finding::Status::regression, &Finding::status), 0) << count;
    EXPECT_NEAR(news[0].change.index, onset, 3) << count;
  }
}

TEST(Detection, FailsEveryNightForALossThatFitsNoSteps) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    for (const double growth : {1.1, 1.3}) {
      std::vector<double> growing = series_of({{42, 100}}, seed);
      for (int i = 30; i < 42; ++i) growing[i] *= std::pow(growth, i - 29);
      expect_failing(growing, 30, 34);
    }
    std::vector<double> flaky = series_of({{60, 100}}, seed);
    for (int i = 30; i < 60; ++i) flaky[i] *= i % 3 == 2 ? 1 : 3;
    expect_failing(flaky, 30, 34);
    expect_failing(series_of({{4, 100}, {40, 300}}, seed), 4, 10);
  }
}

TEST(Detection, FailsUntilTheFixWhateverGainsCameBefore) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::vector<double> gradual = series_of({{110, 100}}, seed);
    for (int i = 10; i < 110; ++i)
      gradual[i] *= std::pow(0.99, std::min(i, 70) - 10) * (i < 70 ? 1 : 1.5);
    expect_failing(gradual, 70, 75);
    expect_failing(
        series_of({{12, 100}, {7, 96}, {7, 92}, {7, 88}, {7, 84}, {7, 80}, {40, 99}}, seed), 47,
        52);
    for (const Finding& finding : news_of(series_of({{30, 100}, {20, 150}, {3, 100}}, seed))) {
      EXPECT_NE(finding.status, Finding::Status::regression);
    }
  }
}

TEST(Detection, FailsForALossAfterOnlyOneOrTwoRuns) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    expect_failing(series_of({{1, 100}, {40, 1000}}, seed), 1, 12);
    expect_failing(series_of({{2, 100}, {40, 130}}, seed), 2, 20);
  }
}

TEST(Detection, ListsALossThatComesAndGoesUntilItIsAccepted) {
  for (const int period : {3, 7}) {
    std::vector<double> values = series_of({{100, 100}});
    for (int i = 30; i < 100; i += period) values[i] *= 3;
    const std::vector<Finding> news = news_of(values);
    ASSERT_EQ(news.size(), 1) << period;
    EXPECT_EQ(news[0].status, Finding::Status::suspected);
    EXPECT_EQ(news[0].change.kind, Change::Kind::intermittent);
    EXPECT_EQ(news[0].change.index, 30);
    EXPECT_NEAR(news[0].change.after, 300, 10);
    EXPECT_THAT(news_of(values, AcceptedLevel{70, 100}), IsEmpty());
  }
}

TEST(Detection, TakesTwoLevelsForNoiseFromTheFirstNight) {
  const auto two_levels = [](std::mt19937& random) {
    return normal_noise(random) + (random() % 2 == 0 ? 0.7 : 0);
  };
  int failures = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const std::vector<double> values = series_of({{30, 100}}, seed, two_levels);
    for (std::size_t count = 1; count <= values.size(); ++count) {
      const std::span nights(values.data(), count);
      for (const Finding& finding :
           find_news(nights, detect_changes(nights), {"time"}, {}, 1 + std::log(100))) {
        failures += finding.status == Finding::Status::regression ? 1 : 0;
      }
    }
  }
  EXPECT_LE(failures, 1);
}

TEST(Detection, HoldsASeriesToALevelThatWasAcceptedEarly) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const AcceptedLevel accepted{12, 150};
    expect_failing(series_of({{10, 100}, {3, 150}, {17, 170}}, seed), 13, 19, accepted);
    EXPECT_THAT(news_of(series_of({{10, 100}, {20, 150}}, seed), accepted), IsEmpty());
  }
}

TEST(Detection, TakesCountersThatAreConstantOrZero) {
  const auto exact = [](auto& /*random*/) { return 0.0; };
  EXPECT_THAT(detect_changes(series_of({{50, 0}}, 0, exact)), IsEmpty());
  const std::vector<Finding> findings = news_of(series_of({{20, 0}, {5, 4}}, 0, exact));
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].status, Finding::Status::regression);
  EXPECT_EQ(findings[0].change.index, 20);
  EXPECT_NEAR(findings[0].change.after, 4, 1e-9);
}

TEST(Detection, FindsADriftThatNoStepShowsAgainstTheLastAcceptedLevel) {
  std::vector<double> values = series_of({{240, 100}});
  for (int i = 40; i < 240; ++i) values[i] *= std::pow(1.001, i - 40);
  const auto until = [&](int end) { return std::vector(values.begin(), values.begin() + end); };
  EXPECT_THAT(news_of(until(70)), IsEmpty());
  const std::vector<Finding> first = news_of(until(130));
  ASSERT_EQ(first.size(), 1);
  EXPECT_EQ(first[0].status, Finding::Status::regression);
  EXPECT_EQ(first[0].change.kind, Change::Kind::drift);
  EXPECT_NEAR(first[0].change.before, 100, 1);

  const AcceptedLevel accepted{first[0].change.latest, first[0].change.after};
  EXPECT_THAT(news_of(until(150), accepted), IsEmpty());
  const std::vector<Finding> second = news_of(until(220), accepted);
  ASSERT_EQ(second.size(), 1);
  EXPECT_NEAR(second[0].change.before, 109, 1.5);
  EXPECT_NEAR(second[0].change.after, 119.5, 1.5);
}

TEST(Detection, AddsUpSmallStepsAndVerySlowDrift) {
  EXPECT_THAT(news_of(series_of({{30, 100}, {30, 103.5}})), IsEmpty());
  EXPECT_EQ(news_of(series_of({{30, 100}, {30, 103.5}, {30, 107}})).size(), 1);
  std::vector<double> values = series_of({{2000, 100}});
  for (int i = 0; i < 2000; ++i) values[i] *= std::pow(1.00005, i);
  EXPECT_EQ(news_of(values).size(), 1);
}

TEST(Detection, HoldsASeriesToAGainOnlyOnceThatIsEstablished) {
  EXPECT_EQ(news_of(series_of({{20, 100}, {6, 80}})).at(0).status, Finding::Status::improvement);
  EXPECT_EQ(news_of(series_of({{30, 100}, {9, 50}, {6, 100}})).at(0).status,
            Finding::Status::suspected);
  EXPECT_THAT(news_of(series_of({{20, 100}, {6, 80}, {20, 100}})), IsEmpty());
  EXPECT_EQ(news_of(series_of({{20, 100}, {20, 80}, {6, 95}})).at(0).status,
            Finding::Status::regression);
  EXPECT_THAT(news_of(series_of({{20, 100}, {20, 130}, {20, 100}})), IsEmpty());
}

TEST(Detection, WaitsLongerForASmallLossThanForALargeOne) {
  const auto status_after = [](int runs, double level) {
    return news_of(series_of({{30, 100}, {runs, level}})).at(0).status;
  };
  EXPECT_EQ(status_after(2, 130), Finding::Status::suspected);
  EXPECT_EQ(status_after(3, 130), Finding::Status::regression);
  EXPECT_EQ(status_after(4, 108), Finding::Status::suspected);
  EXPECT_EQ(status_after(5, 108), Finding::Status::regression);
}

using Detect = Project;

TEST_F(Detect, ReadsRowsInAnyOrderAndReportsTheirOwnIndices) {
  std::string csv = "value,series,index\r\n,=a|b,1\r\n";
  const std::vector<double> values = series_of({{20, 100}, {20, 120}, {3, 200}});
  for (int i = 42; i >= 0; --i)
    csv += fmt::format("{},=a|b,{}\r\n7,flat,{}\r\n", values[i], 10 * i, i);
  write("series.csv", csv);
  const Json::Value json = run("track detect series.csv --json --csv out.csv").json();
  EXPECT_THAT(fields_of(json["changes"], "series"), ElementsAre("=a|b"));
  EXPECT_EQ(json["changes"][0]["index"], 200);
  EXPECT_EQ(json["changes"][0]["direction"], "worse");
  EXPECT_THAT(fields_of(json["recent"], "index"), ElementsAre("400"));
  EXPECT_THAT(read("out.csv"), HasSubstr("\n'=a|b,200,200,200,step,"));
  EXPECT_EQ(run("track detect series.csv --json --better higher").json()["changes"][0]["direction"],
            "better");
}

TEST_F(Detect, NamesTheLineOfABadRow) {
  for (const auto& [row, cause] : std::map<std::string, std::string>{{"a,0,2", "twice"},
                                                                     {"a,1.5,2", "whole number"},
                                                                     {"a,1,fast", "'fast'"},
                                                                     {",1,2", "empty"}}) {
    write("series.csv", "series,index,value\na,0,1\n" + row);
    const Outcome outcome = run("track detect series.csv");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("series.csv:3"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace tunewright::track
