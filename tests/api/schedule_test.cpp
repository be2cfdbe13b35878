// The scheduler on made-up cards, whose times the test chooses.
#include <algorithm>
#include <latch>
#include <mutex>
#include <set>

#include "tests/api/fake_backend.h"
#include "tests/support/project.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"
#include "tuner/tune/tuner.h"

namespace tunewright {
namespace {

struct Launched {
  std::string card;
  int id;
  int n;
  bool is_trial;
};
using Script = std::function<double(const Launched&)>;
constexpr double kCrash = -1;

class ScriptedWorker : public Worker {
 public:
  ScriptedWorker(std::string card, Script script)
      : card_(std::move(card)), script_(std::move(script)) {}

  Reply ask(Request::Action action, const PackedCase& packed) override {
    const bool launches = action != Request::Action::release &&
                          action != Request::Action::restart && action != Request::Action::contrast;
    return {.seconds = launches ? launch(packed, false) : 0};
  }
  TrialRuns run_trial(const PackedCase& packed, std::optional<double> /*best*/) override {
    const double seconds = launch(packed, true);
    if (seconds == kCrash) return {{Status::crashed, "as scripted"}};
    return {.seconds = {seconds}};
  }

 private:
  double launch(const PackedCase& packed, bool is_trial) const {
    const std::vector<BoundArgument>& arguments = packed.test.call.arguments;
    return script_({card_, static_cast<int>(arguments[1].bits), static_cast<int>(arguments[2].bits),
                    is_trial});
  }

  std::string card_;
  Script script_;
};

// A machine with one card, whose model is the first letter of its name.
class ScriptedPeer : public Peer {
 public:
  ScriptedPeer(const std::string& card, Script script)
      : place_{card, {0}}, script_(std::move(script)) {}

  const HostInfo& host_info() const override { return place_; }
  std::vector<DeviceInfo> devices(const Spec& /*spec*/) override {
    return {{.model = {"fake", model(), "made up", 1, 1}, .uuid = place_.machine}};
  }
  BatchResult compile(const Target& target, const Toolchain& /*toolchain*/,
                      std::span<const EntryPoint> entries, CompileCache& /*cache*/,
                      const std::stop_token& /*stop*/) override {
    EXPECT_EQ(target.device.model.name, model());
    const Build build{.inputs = std::make_shared<std::vector<InputFile>>()};
    return {.builds = std::vector(entries.size(), build)};
  }
  std::unique_ptr<Worker> worker(const Backend& /*backend*/, const std::string& uuid) override {
    return std::make_unique<ScriptedWorker>(uuid, script_);
  }

 private:
  std::string model() const { return place_.machine.substr(0, 1); }

  HostInfo place_;
  Script script_;
};

class Scheduling : public Project {
 protected:
  TuneSummary tune_on(const std::vector<std::string>& cards, const Script& script,
                      const std::string& sizes = "[1]", std::optional<std::size_t> budget = {}) {
    write("f.cpp", "");
    write("spec.yaml",
          R"({name: f, backend: fake, source: f.cpp, function: f, reference: {function: g},
      parameters: {id: {from: 0, to: 39}}, verify: {workloads: []}, arguments: [
      {name: y, type: f32, size: 1, role: out}, {name: id, type: i32, value: id}, {name: n, type: i32, value: n}],
      workloads: {n: )" +
              sizes + "}}");
    const auto recorded = [&](const Launched& launched) {
      const double seconds = script(launched);
      const std::scoped_lock lock(mutex_);
      launches_.push_back(launched);
      return seconds;
    };
    const double started = now_seconds();
    Peers peers;
    for (const std::string& card : cards)
      peers.push_back(std::make_unique<ScriptedPeer>(card, recorded));
    const std::unique_ptr<Context> context = fake_context(
        path("cache"), {[&](const Progress& progress) {
                          subjects_.insert(progress.subject);
                          longest_forecast_ =
                              std::max(longest_forecast_, progress.seconds_left.value_or(0) /
                                                              (now_seconds() - started));
                        },
                        [&](const std::string& warning) { warnings_.push_back(warning); }});
    return tune_specs({context->read_spec(path("spec.yaml"))}, peers,
                      {.database = path("results.db"), .budget = budget}, *context);
  }

  template <class Condition>
  std::size_t count_launches(Condition condition) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count_if(launches_, condition);
  }
  std::size_t trials() { return count_launches(&Launched::is_trial); }

  static std::string winner_of(const TuneResult& result) {
    return to_text(result.decision.winner.value().parameters.value());
  }

  std::set<std::string> subjects_;
  std::vector<std::string> warnings_;
  double longest_forecast_ = 0;  // over the time that had passed

 private:
  std::mutex mutex_;
  std::vector<Launched> launches_;
};

TEST_F(Scheduling, EachModelGetsItsOwnWinner) {
  const TuneSummary summary = tune_on({"a1", "b1", "a2"}, [](const Launched& launched) {
    return launched.id == (launched.card[0] == 'a' ? 7 : 31) ? 1e-3 : 2e-3;
  });
  ASSERT_EQ(summary.results.size(), 2);
  EXPECT_EQ(summary.results[0].device.name, "a");
  EXPECT_EQ(winner_of(summary.results[0]), "id=7");
  EXPECT_EQ(winner_of(summary.results[1]), "id=31");
  EXPECT_EQ(trials(), 80);
  EXPECT_EQ(run("export --db results.db -o tunings.twc").status, 0);
  EXPECT_EQ(run("cache query tunings.twc f n=1 --device b --json").json()["parameters"]["id"], 31);
}

TEST_F(Scheduling, MessagesTellModelsApart) {
  tune_on({"a1", "b1"}, [](const Launched& launched) { return launched.id == 3 ? kCrash : 1e-3; });
  EXPECT_THAT(subjects_, ::testing::Contains("f n=1 on a (made up:1)"));
  EXPECT_THAT(warnings_, ::testing::UnorderedElementsAre(
                             ::testing::EndsWith("spec.yaml n=1 id=3"),
                             ::testing::EndsWith("spec.yaml --device b1 n=1 id=3")));
}

TEST_F(Scheduling, ALongTrialHoldsUpOnlyItsOwnCard) {
  tune_on({"a1", "a2"}, [&](const Launched& launched) {
    if (launched.id == 0 && launched.is_trial) {
      EXPECT_TRUE(eventually([&] { return trials() == 39; }));
    }
    return 1e-3;
  });
  EXPECT_EQ(trials(), 40);
  EXPECT_LE(longest_forecast_, 40);
}

TEST_F(Scheduling, OtherCardsSearchTheNextWorkloadDuringAConfirmation) {
  const auto next_is_searched = [&] {
    return count_launches([](const Launched& other) { return other.n == 2 && other.is_trial; }) ==
           40;
  };
  const TuneSummary summary = tune_on(
      {"a1", "a2"},
      [&](const Launched& launched) {
        if (launched.n == 1 && !launched.is_trial) {
          EXPECT_TRUE(eventually(next_is_searched));
        }
        return launched.id == launched.n ? 1e-3 : 2e-3;
      },
      "[1, 2]");
  EXPECT_EQ(winner_of(summary.results.at(0)), "id=1");
  EXPECT_EQ(winner_of(summary.results.at(1)), "id=2");
}

// The search ranks the best configuration sixth, since the slower card timed it.
TEST_F(Scheduling, ConfirmationOnOneCardUndoesTheDifferenceBetweenCards) {
  std::atomic<int> on_slow_card = -1, on_fast_card = 0;
  std::latch both_began(2);
  const TuneSummary summary =
      tune_on({"a-fast", "a-slow"},
              [&, flattered = std::make_shared<std::array<int, 40>>()](const Launched& launched) {
                const bool slow = launched.card == "a-slow";
                if (launched.is_trial && launched.id != 0) {
                  int none = -1;
                  if (slow && on_slow_card.compare_exchange_strong(none, launched.id)) {
                    both_began.arrive_and_wait();
                    eventually([&] { return on_fast_card >= 5; });
                  } else if (!slow && on_fast_card < 5) {
                    (*flattered)[launched.id] = 1;
                    if (++on_fast_card == 1) both_began.arrive_and_wait();
                  }
                }
                const double seconds = launched.id == on_slow_card      ? 1.0
                                       : (*flattered)[launched.id] != 0 ? 1.02
                                                                        : 2;
                return seconds * (slow ? 1.04e-3 : 1e-3);
              });
  EXPECT_EQ(winner_of(summary.results.at(0)), "id=" + std::to_string(on_slow_card));
  const auto confirmations_on = [&](const char* card) {
    return count_launches(
        [&](const Launched& other) { return !other.is_trial && other.card == card; });
  };
  EXPECT_NE(confirmations_on("a-fast") == 0, confirmations_on("a-slow") == 0);
}

TEST_F(Scheduling, AGuidedSearchKeepsItsBudgetAndEveryCardBusy) {
  std::vector<std::string> cards;
  for (char digit = '0'; digit <= '9'; ++digit) cards.push_back({'a', digit});
  std::atomic<int> begun = 0;
  tune_on(
      cards,
      [&](const Launched& launched) {
        if (launched.is_trial && ++begun <= 10) {
          EXPECT_TRUE(eventually([&] { return begun >= 10; }));
        }
        return 1e-3 * (1 + launched.id);
      },
      "[1]", 25);
  EXPECT_EQ(trials(), 25);
  EXPECT_EQ(query("SELECT count(DISTINCT configuration) FROM trials"), "25");
}

TEST_F(Scheduling, AnErrorOnOneCardStopsTheOthersInMidTrial) {
  std::latch other_is_busy(1);
  const auto script = [&](const Launched& launched) -> double {
    if (launched.card == "a1") {
      other_is_busy.wait();
      throw EnvironmentError("fell off the bus");
    }
    other_is_busy.count_down();
    eventually([] { return throw_if_interrupted(), false; });
    ADD_FAILURE() << "it was not stopped";
    return 1;
  };
  EXPECT_EQ(error_of([&] { tune_on({"a1", "a2"}, script); }), "fell off the bus");
}

}  // namespace
}  // namespace tunewright
