// This program hosts the tuner as a library.
#include <future>

#include "tests/api/fake_backend.h"
#include "tests/support/project.h"
#include "tuner/api/bench_suite.h"
#include "tuner/api/export.h"
#include "tuner/cluster/job.h"
#include "tuner/tune/tuner.h"

namespace tunewright {
namespace {

class Hosting : public Project {
 protected:
  // In a folder of that name, where `fastest` takes half the others' time.
  TuneSummary tune_in(const std::string& folder, int fastest, const Context& context) const {
    fs::create_directories(path(folder));
    write(folder + "/f.fake", "");
    const std::string time = "50 if id == " + std::to_string(fastest) + " else 100";
    write(folder + "/spec.yaml",
          fake_spec("parameters: {id: {from: 0, to: 9}}\nworkloads: {n: 100}", time, time));
    return tune_specs(context.read_specs({path(folder + "/spec.yaml")}), job_peers(),
                      {.database = path(folder + "/results.db")}, context);
  }

  static std::string best_of(const TuneSummary& summary) {
    return to_text(summary.results.at(0).decision.winner.value().parameters.value());
  }
};

TEST_F(Hosting, TwoContextsTuneAtOnceAndStoppingOneLeavesTheOther) {
  const std::unique_ptr<Context> stopped = fake_context(path("one")),
                                 running = fake_context(path("two"));
  std::promise<void> has_begun, was_stopped;
  running->listener.progress = [&, is_first = true](const Progress&) mutable {
    if (!std::exchange(is_first, false)) return;
    has_begun.set_value();
    was_stopped.get_future().wait();
  };
  std::future<TuneSummary> other =
      std::async(std::launch::async, [&] { return tune_in("b", 7, *running); });
  has_begun.get_future().wait();
  stopped->listener.progress = [&](const Progress&) { stopped->stop.request(); };
  EXPECT_THROW(tune_in("a", 3, *stopped), Interrupted);
  was_stopped.set_value();
  EXPECT_EQ(best_of(other.get()), "id=7");
  EXPECT_EQ(best_of(tune_in("a", 3, *fake_context(path("one")))), "id=3");
  EXPECT_FALSE(fs::is_empty(path("one/builds")));
}

TEST_F(Hosting, AnAddedBackEndIsTunedExportedAndBenchmarked) {
  const std::unique_ptr<Context> context = fake_context(path("cache"));
  tune_in("a", 3, *context);
  for (const char* output : {"tunings.twc", "tunings.hpp"}) {
    const ExportResult exported =
        export_results({.databases = {path("a/results.db")}, .output = path(output)}, *context);
    EXPECT_EQ(exported.served, 1) << output;
  }
  BenchSuite suite({.specs = {path("a/spec.yaml")}, .caches = {path("tunings.twc")}}, *context);
  ASSERT_THAT(suite.entry_names(),
              ::testing::ElementsAre("f/n:100/default", "f/n:100/tuned", "f/n:100/copy"));
  suite.choose({0, 1});
  EXPECT_NEAR(suite.run(0, {}).measurement.seconds, 100e-6, 1e-6);
  EXPECT_NEAR(suite.run(1, {}).measurement.seconds, 50e-6, 1e-6);
}

}  // namespace
}  // namespace tunewright
