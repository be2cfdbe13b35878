// Ranking, stopping and confirming, on the fake back end's scripted clock.
#include "tests/api/fake_backend.h"
#include "tests/support/project.h"
#include "tuner/cluster/job.h"
#include "tuner/tune/tuner.h"

namespace tunewright {
namespace {

class Verdicts : public Project {
 protected:
  // The times are microseconds. Without `later`, they never change.
  const Decision& decide(const std::string& keys, const std::string& first,
                         const std::string& later = {}, std::uint64_t seed = 0) {
    write("f.fake", "");
    write("spec.yaml", fake_spec(keys, first, later.empty() ? first : later));
    const std::unique_ptr<Context> context = fake_context(path("cache"));
    summary_ = tune_specs(context->read_specs({path("spec.yaml")}), job_peers(),
                          {.database = path("results.db"), .seed = seed}, *context);
    EXPECT_EQ(summary_.results.size(), 1);
    return summary_.results.at(0).decision;
  }

  static std::string winner(const Decision& decision) {
    return to_text(decision.winner.value().parameters.value());
  }
  std::size_t count(Status status) const {
    return summary_.counts[static_cast<std::size_t>(status)];
  }

 private:
  TuneSummary summary_;
};

constexpr const char* kThreeIds = "parameters: {id: [0, 1, 2]}\nworkloads: {n: 100}";

TEST_F(Verdicts, AmongFortyEquallyFastVariantsTheDefaultStays) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    fs::remove(path("results.db"));
    EXPECT_EQ(
        winner(decide("parameters: {id: {from: 1, to: 40}}\ndefault: {id: 17}\nworkloads: {n: 100}",
                      "50", {}, seed)),
        "id=17");
    EXPECT_EQ(count(Status::ok), 40);
  }
}

TEST_F(Verdicts, ALeadWithinTheBackEndsMarginDoesNotWin) {
  EXPECT_EQ(winner(decide(kThreeIds, "98 if id == 1 else 100")), "id=0");
}

TEST_F(Verdicts, ALeadBeyondTheMarginWins) {
  EXPECT_EQ(winner(decide(kThreeIds, "94 if id == 1 else 100")), "id=1");
}

TEST_F(Verdicts, AVariantThatWasOnlyLuckyInTheSearchDoesNotWin) {
  EXPECT_EQ(winner(decide(kThreeIds, "1 if id == 1 else 100", "200 if id == 1 else 100")), "id=0");
  EXPECT_LT(std::stod(trials_by("id", "time_ms").at("1")), 0.002);
}

TEST_F(Verdicts, AFinalistThatCrashesWhileBeingConfirmedLosesItsTrial) {
  const Decision& decision =
      decide(kThreeIds, "400 if id == 0 else 10 * id", "400 if id == 0 else -1 if id == 1 else 20");
  EXPECT_EQ(winner(decision), "id=2");
  EXPECT_EQ(decision.rejected.size(), 1);
  EXPECT_EQ(count(Status::ok), 2);
  EXPECT_EQ(count(Status::crashed), 1);
}

TEST_F(Verdicts, ABaselineThatNothingBeatsLeavesNoBest) {
  const Decision& decision =
      decide(std::string(kThreeIds) + "\nbaseline: {function: g}", "100 + id");
  EXPECT_FALSE(decision.winner.value().parameters.has_value());
  EXPECT_EQ(count(Status::ok), 3);
}

// By the arithmetic mean, id=2 would win.
TEST_F(Verdicts, AScoredAxisHasOneWinnerByGeometricMean) {
  EXPECT_EQ(
      winner(decide("parameters: {id: [0, 1, 2]}\nworkloads: {n: {values: [8, 16], match: scored}}",
                    "160 if id == 0 else (2 if n == 8 else 80) if id == 1 else 40")),
      "id=1");
  EXPECT_EQ(count(Status::ok), 6);
}

TEST_F(Verdicts, SamplingStopsOnceASteadyTimeIsKnown) {
  decide(kThreeIds, "100");
  EXPECT_LE(std::stoi(query("SELECT max(json_array_length(samples_ms)) FROM trials")), 12);
  EXPECT_GE(std::stoi(query("SELECT min(json_array_length(samples_ms)) FROM trials")), 3);
}

}  // namespace
}  // namespace tunewright
