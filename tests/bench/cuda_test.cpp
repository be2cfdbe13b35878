#include <algorithm>

#include "tests/bench/bench_project.h"
#include "tests/support/context.h"
#include "tests/support/on_device.h"
#include "tuner/cache/tuning_cache.h"

namespace tunewright {
namespace {

using ::testing::IsSupersetOf;

class BenchOnCuda : public OnCuda<BenchProject> {
 protected:
  // CUB takes long to compile, so these tests keep their builds.
  BenchOnCuda() { compile_cache_ = "XDG_CACHE_HOME=" TUNEWRIGHT_BUILD_DIR "/tests/bench/cache"; }

  void tune_small(const std::string& kernel, const Command& choices) const {
    Command words{compile_cache_,       "tune",  spec_file(kernel), "--db=results.db",
                  "--workload=n=65536", "--json"};
    words.insert(words.end(), choices.begin(), choices.end());
    const Outcome outcome = run_words(words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.counts(), ::testing::ElementsAre(::testing::Key("ok")));
  }
};

CachedKernel& kernel_named(TuningCache& cache, const std::string& name) {
  return *std::ranges::find(cache.kernels, name,
                            [](const CachedKernel& kernel) { return kernel.definition.name; });
}

// Adds an entry beside the tuned one, since nothing makes a sweep's winner differ from the default.
void plant_winner(CachedKernel& kernel, std::int64_t n, const std::vector<Value>& values) {
  CacheEntry entry = kernel.entries.at(0);
  entry.workload.back() = {"n", n};
  entry.parameters.emplace();
  entry.code_hash.clear();
  entry.span = {};
  for (std::size_t i = 0; i < values.size(); ++i) {
    entry.parameters->emplace_back(kernel.definition.parameters.at(i), values[i]);
  }
  kernel.entries.push_back(entry);
}

std::string label_of(const std::string& match, const CacheEntry& entry) {
  return "match=" + match + " " + (entry.parameters ? to_text(*entry.parameters) : "baseline");
}

TEST_F(BenchOnCuda, HasEveryWorkloadOfTheCudaSpecs) {
  const std::vector<Spec> specs = specs_of("cuda");
  ASSERT_FALSE(specs.empty());
  for (const Spec& spec : specs) expect_entries_of(spec, "copy");
}

TEST_F(BenchOnCuda, RunsAKernelBesideItsRival) {
  EXPECT_THAT(run_first_workload(read_test_spec(spec_file("dot"))),
              ::testing::ElementsAre("copy", "cub", "default", "tuned"));
}

TEST_F(BenchOnCuda, FullRunsEachKernelBesideItsRivals) {
  for (const Spec& spec : specs_of("cuda")) {
    std::vector<std::string> expected{"copy", "default", "tuned"};
    if (spec.baseline) expected.emplace_back("cub");
    for (const Rival& rival : spec.rivals) {
      if (!rival.condition) expected.push_back(rival.entry_name);
    }
    EXPECT_THAT(run_first_workload(spec), IsSupersetOf(expected)) << spec.name;
  }
}

TEST_F(BenchOnCuda, NamesTheDeviceDriverAndToolkit) {
  const Json::Value context = run_bench("^axpy/f16/n:65536/copy").context;
  EXPECT_EQ(context["cuda_device"], devices_[0]["name"]);
  EXPECT_EQ(context["cuda_driver"], devices_[0]["driver"]);
  EXPECT_EQ(context["cuda_uuid"], devices_[0]["uuid"]);
  for (const char* key : {"cuda_toolkit", "cccl"}) {
    EXPECT_THAT(context[key].asString(), ::testing::MatchesRegex("[0-9]+\\.[0-9.]+")) << key;
  }
}

TEST_F(BenchOnCuda, GivesNoTimeForAnEntryThatDoesNothing) {
  write("k.cu",
        "__global__ void k(int* y) { y[threadIdx.x] = 1; }\nvoid idle(int*, cudaStream_t) {}");
  write(
      "k.yaml",
      "{name: k, backend: cuda, source: k.cu, kernel: k, launch: {block: 32, grid: 1}, parameters: "
      "{a: [1]}, "
      "arguments: [{name: y, type: i32, size: 32, role: out}], rivals: {idle: {function: idle}}}");
  const BenchRun run = run_bench(".", {"k.yaml"});
  EXPECT_EQ(run.outcome.status, 1);
  EXPECT_THAT(run.entries.at("k/idle")["error_message"].asString(),
              ::testing::StartsWith("wrong_result"));
  EXPECT_EQ(run.entries.at("k/default")["iterations"], 1);
}

TEST_F(BenchOnCuda, FullRunsTheWinnersThatWereTunedAndExported) {
  ASSERT_NO_FATAL_FAILURE(
      tune_small("radix_sort_keys", {"--budget=3", "--workload=T=u32", "--workload=entropy=1.0"}));
  ASSERT_NO_FATAL_FAILURE(tune_small("axpy", {"--budget=6", "--workload=T=f16"}));
  ASSERT_EQ(run("export --db results.db -o tuned.twc").status, 0);

  TuningCache cache = decode_cache(read("tuned.twc"));
  CachedKernel& sort = kernel_named(cache, "radix_sort_keys");
  CachedKernel& axpy = kernel_named(cache, "axpy");
  plant_winner(sort, 1 << 20,
               {256, 16, 0, 8, "early_atomic_or", "warp_scans", 1, "aligned", 256, 8, 2});
  plant_winner(axpy, 1 << 18, {128, 4, 4, true});
  replace_file(path("exported.twc"), encode_cache(cache));

  const std::map<std::string, std::string> labels{
      {"radix_sort_keys/u32/n:65536/entropy:1.0/tuned", label_of("exact", sort.entries[0])},
      {"radix_sort_keys/u32/n:1048576/entropy:1.0/tuned", label_of("exact", sort.entries[1])},
      {"radix_sort_keys/u32/n:65536/entropy:1.0/thrust", ""},
      {"axpy/f16/n:65536/tuned", label_of("exact", axpy.entries[0])},
      {"axpy/f16/n:262144/tuned", label_of("exact", axpy.entries[1])},
      {"axpy/f16/n:1048576/tuned", label_of("nearest", axpy.entries[1])}};
  for (const auto& [name, label] : labels) {
    const BenchRun run = run_bench("^" + name, {"--cache=exported.twc"});
    EXPECT_EQ(run.outcome.status, 0) << run.outcome.out;
    EXPECT_EQ(run.entries.at(name)["label"].asString(), label);
    EXPECT_THAT(run.context["tuning_cache"].asString(), ::testing::EndsWith("exported.twc"));
  }
}

}  // namespace
}  // namespace tunewright
