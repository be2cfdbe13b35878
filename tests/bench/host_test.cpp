#include "tests/bench/bench_project.h"
#include "tests/support/context.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

const char* const kSmallAxpy = "host_axpy/f16/n:65536/tuned";

using BenchOnHost = BenchProject;

TEST_F(BenchOnHost, HasEveryWorkloadOfTheHostSpecs) {
  const std::vector<Spec> specs = specs_of("host");
  ASSERT_FALSE(specs.empty());
  for (const Spec& spec : specs) expect_entries_of(spec, "memcpy");
}

TEST_F(BenchOnHost, RunsEachKernelBesideItsRivals) {
  EXPECT_THAT(run_first_workload(read_test_spec(spec_file("host_sort"))),
              ElementsAre("default", "memcpy", "std_sort", "tuned"));
  EXPECT_THAT(run_first_workload(read_test_spec(spec_file("host_axpy"))),
              ElementsAre("default", "memcpy", "tuned"));
}

TEST_F(BenchOnHost, SaysWhatRanAndWhere) {
  const BenchRun run = run_bench(kSmallAxpy);
  EXPECT_THAT(run.entries.at(kSmallAxpy)["label"].asString(),
              MatchesRegex("match=[a-z]+ f16c=[a-z]+ unroll=. streams=. prefetch_bytes=[0-9]+"));
  for (const char* key : {"host_device", "host_compiler", "tuning_cache"}) {
    EXPECT_NE(run.context[key].asString(), "") << key;
  }
}

TEST_F(BenchOnHost, SaysWhyItSkipsTheCudaEntries) {
  const Outcome listed =
      run_program({"CUDA_VISIBLE_DEVICES=", program("bench"), "--benchmark_list_tests"});
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.err, HasSubstr("skipping the cuda entries: no CUDA device"));
  EXPECT_THAT(listed.out, AllOf(HasSubstr(kSmallAxpy), Not(HasSubstr("radix_sort"))));
}

// Left to itself, Google Benchmark would go on until the samples add up to half a second.
TEST_F(BenchOnHost, TakesNoMoreSamplesThanAskedForInAnyRepetition) {
  run_bench("host_axpy/f16/n:65536/",
            {"--benchmark_min_time=3x", "--benchmark_repetitions=2",
             "--benchmark_min_warmup_time=1x", "--benchmark_enable_random_interleaving"});
  const Json::Value json = parse_json(read("run.json"));
  std::vector<int> samples;
  for (const Json::Value& entry : json["benchmarks"]) {
    if (entry["run_type"] == "iteration") samples.push_back(entry["iterations"].asInt());
  }
  EXPECT_EQ(samples, std::vector<int>(6, 3));
}

TEST_F(BenchOnHost, RepetitionsThatAreLimitedByTimeGiveAggregates) {
  const BenchRun run = run_bench("host_axpy/f16/n:65536/",
                                 {"--benchmark_min_time=0.05", "--benchmark_repetitions=4"});
  EXPECT_EQ(run.outcome.status, 0) << run.outcome.err;
  EXPECT_THAT(read("run.json"), HasSubstr("manual_time_median"));
}

TEST_F(BenchOnHost, RefusesBadFlags) {
  for (const char* flag : {"--benchmark_min_time=soon", "--benchmark_min_time=-1", "--fast",
                           "--benchmark_filter=no_such_kernel"}) {
    const Outcome outcome = run_program({program("bench"), flag});
    EXPECT_EQ(outcome.status, 2) << flag;
    const std::string word = flag;
    EXPECT_THAT(outcome.err, HasSubstr(word.substr(word.find('=') + 1)));
  }
}

}  // namespace
}  // namespace tunewright
