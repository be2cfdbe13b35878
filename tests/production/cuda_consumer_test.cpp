#include "tests/production/gpu_consumer.h"
#include "tests/support/context.h"
#include "tests/support/on_device.h"
#include "tuner/evaluate/definition.h"
#include "tuner/tunings/collect.h"

namespace tunewright {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

class CudaConsumer : public GpuConsumer {
 protected:
  void expect_scale_add_winner_to_run() const {
    tune_and_export("app/scale_add.yaml",
                    {"--budget", "6", "--workload", "T=f32", "--workload", "n=8192"});
    build();
    EXPECT_EQ(
        must({"build/scale_add", "8192"}),
        "launched " + winner("scale_add", {"T=f32", "n=8192"}) + "\nmatch exact, result right\n");
    EXPECT_THAT(verdicts("build/scale_add"), Each("0 confirmed"));
  }
};

TEST_F(CudaConsumer, TheTemplatedExampleRunsTheTimedCodeUntilAFlagChangesIt) {
  unpack();
  copy_example("scale_add");
  configure_for_gpu();
  expect_scale_add_winner_to_run();
  configure_for_gpu("--fmad=false");
  build();
  EXPECT_THAT(verdicts("build/scale_add"), Each("1 mismatch"));
}

TEST_F(CudaConsumer, FullInspectReadsCodeThatIsCompressedOrStripped) {
  unpack();
  copy_example("scale_add");
  for (const char* mode : {"speed", "size"}) {
    configure_for_gpu(std::string("-Xlinker=-s -Xfatbin=-compress-all --compress-mode=") + mode);
    expect_scale_add_winner_to_run();
  }
}

TEST_F(CudaConsumer, FullTheTemplatedExampleRunsItsWinnerFromAGitUrl) {
  fs::copy(TUNEWRIGHT_SOURCE_DIR "/examples/scale_add", path("app"));
  replace_in("app/CMakeLists.txt", "find_package(Tunewright REQUIRED)", make_repository());
  configure_for_gpu();
  must(build_command() + Command{"--target", "tunewright"});
  tool_ = path("build/_deps/tunewright-build/bin/tunewright");
  expect_scale_add_winner_to_run();
}

TEST_F(CudaConsumer, FullTheMacroExampleRunsTheTimedCodeWithItsConstantData) {
  unpack();
  copy_example("smooth");
  tune_and_export("app/smooth.yaml", {"--budget", "4", "--workload", "n=8192"});
  configure_for_gpu();
  EXPECT_THAT(build(), ::testing::Not(HasSubstr("other machine code")));
  EXPECT_EQ(must({"TUNEWRIGHT_LOOKUP_LOG=log", "build/smooth", "10001"}),
            "match nearest, result right\n");
  EXPECT_EQ(to_text(named_values_from_json(parse_json(read("log"))["parameters"])),
            winner("smooth", {"n=8192"}));
  EXPECT_THAT(verdicts("build/smooth"), Each("0 confirmed"));
}

TEST_F(CudaConsumer, FullOfSeveralArchitecturesInTheFlagsTheTimedOneIsHashed) {
  write("k.cu", "__global__ void k(int* y) { *y = ID; }");
  const Spec spec =
      read_test_spec(write("k.yaml", R"({name: k, backend: cuda, source: k.cu, kernel: k,
flags: ["-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90,code=sm_90"],
parameters: {ID: [1]}, launch: {block: 1, grid: 1}, arguments: [{name: y, type: i32, size: 1}]})"));
  const auto hash_for = [&](const std::string& architecture) {
    return run("compile k.yaml --json --arch " + architecture)
        .json()["variants"][0]["code_hash"]
        .asString();
  };
  const auto warnings_with = [&](const std::string& hash) {
    const CacheEntry entry{.device = {"cuda", "Example", "sm_80"},
                           .parameters = NamedValues{{"ID", std::int64_t{1}}},
                           .code_hash = hash};
    write("tunings.twc", encode_cache({{{entry.device}}, {{define_kernel(spec, {}), {entry}}}}));
    return run("export --cache tunings.twc --spec k.yaml -o tunings.hpp --object variants.o "
               "--ignore-stale")
        .err;
  };
  EXPECT_THAT(warnings_with(hash_for("sm_90")), HasSubstr("other machine code"));
  EXPECT_EQ(warnings_with(hash_for("sm_80")), "");
}

TEST_F(CudaConsumer, TheDefaultOfAHopperSpecRunsOnAnotherArchitectureThatWasAskedFor) {
  write("k.cu", R"(__global__ void k(int* y) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  *y = 90;
#else
  *y = 1;
#endif
})");
  write("k.yaml", R"({name: k, backend: cuda, source: k.cu, kernel: k, flags: [-arch=sm_90a],
parameters: {ID: [1]}, launch: {block: 1, grid: 1}, arguments: [{name: y, type: i32, size: 1}]})");
  write("main.cpp", R"(#include "tunings.hpp"
int main() {
  int* y;
  cudaMallocManaged(reinterpret_cast<void**>(&y), 4);
  if (!tunewright::tunings::k::launch({}, y) || cudaDeviceSynchronize()) return 1;
  std::printf("%d", *y);
})");
  const std::string own = gpu_.model.architecture;
  must({tool_, "export", "--spec", "k.yaml", "-o", "tunings.hpp", "--object", "variants.o",
        "--arch", "80-real", own + "-real"});
  must({TUNEWRIGHT_NVCC, "-cudart=shared", "-nodlink", "main.cpp", "variants.o"});
  EXPECT_EQ(must({"./a.out"}), own == "sm_90" ? "90" : "1");
  // A real card stays what it is.
  if (devices_in(run("CUDA_EMULATOR_CC=8.0 devices --json"), "cuda")[0]["architecture"] ==
      "sm_80") {
    EXPECT_EQ(must({"CUDA_EMULATOR_CC=8.0", "./a.out"}), "1");
  }
}

// The cache is written here, so that each size has another winner whatever the device's times.
TEST_F(CudaConsumer, ALauncherRunsEachWinnersOwnCopyAsTheTunerWould) {
  write("app/k.cu", R"(__constant__ int scale[2], offset;
template <class T> __global__ void k(T* seen, int* count, int tripled, const int* same, const int* optional) {
  extern __shared__ int last[];
  if (threadIdx.x != 0) return;
  last[ID * 6000] = scale[1];
  seen[0] = T(last[ID * 6000] * ID + tripled + offset - *same + (optional ? 1000 : 0));
  atomicAdd(count, blockDim.x % 32 == 0);
})");
  const Spec spec = read_test_spec(
      write("app/k.yaml",
            R"({name: k, backend: cuda, source: k.cu, kernel: k, template: [T], defines: [ID],
parameters: {ID: [0, 1, 2]}, workloads: {T: [f32, i64], n: [10, 1000]},
launch: {block: auto, grid: n // 10, shared_bytes: 24000 * ID + 4 * block},
arguments: [{name: seen, type: T, size: 1, role: out}, {name: count, type: i32, size: 1, role: out, clear: true},
  {name: scale, type: i32, size: 2, role: in, memory: constant}, {name: tripled, type: i32, value: 3 * ID},
  {name: same, type: i32, size: 1, role: in, symbol: offset}, {name: optional, type: i32, pointer: none}]})"));
  const auto entry = [&](std::int64_t n, std::int64_t id) {
    return CacheEntry{gpu_.model, {{"T", "f32"}, {"n", n}}, NamedValues{{"ID", id}}, 1, 2};
  };
  write("app/tunings.twc",
        encode_cache({{{gpu_.model, gpu_.attributes}},
                      {{define_kernel(spec, {}), {entry(10, 1), entry(1000, 2)}}}}));
  write("app/main.cpp", R"(#include <tunewright/cache_cuda.h>
#include "tunings.hpp"
namespace k = tunewright::tunings::k;
template <class T> void show(long n) {
  struct { T seen; int count, same; }* result;
  cudaMallocManaged(reinterpret_cast<void**>(&result), sizeof *result);
  *result = {7, 7, 40};
  const int scale[] = {0, 100, 0};
  const bool right = k::set_scale<T>(scale, 3) == cudaErrorInvalidValue && k::set_scale<T>(scale, 2) == cudaSuccess &&
                     k::set_same<T>(&result->same, 1) == cudaSuccess &&
                     k::launch<T>({n}, &result->seen, &result->count, &result->same, n == 30 ? &result->same : nullptr) && cudaDeviceSynchronize() == cudaSuccess;
  std::printf("%d %d %d\n", right, int(result->seen), result->count);
}
int main() {
  show<float>(20), show<float>(500), show<long long>(30), show<float>(0);
  tw_cache* cache;
  tw_kernel* kernel;
  tw_cache_open("app/tunings.twc", &cache);
  tw_kernel_open_cuda(cache, "k", 0, nullptr, &kernel);
  tw_value workload[] = {tw_name("f32"), tw_integer(1000)}, id;
  tw_choice choice = TW_CHOICE_INIT;
  tw_lookup(kernel, workload, 2, &id, 1, &choice);
  std::printf("%s %d", tw_match_name(choice.match), int(id.as.integer));
})");
  write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(App CXX)
find_package(Tunewright REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app Tunewright::cache)
tunewright_add_tunings(app CACHE tunings.twc SPEC k.yaml STALE ignore))");
  unpack();
  configure_for_gpu();
  build();
  EXPECT_EQ(must({"build/app"}), "1 103 2\n1 206 50\n1 1000 3\n1 7 0\nexact 2");
}

TEST_F(CudaConsumer, ALauncherChoosesBetweenAFunctionAndItsBaselineAndAsksForScratch) {
  write(
      "app/f.cu",
      R"(static __global__ void put(int* y, const int* scratch, int value) { *y = value + *scratch; }
template <int id> int f(void* scratch, size_t& bytes, int* y, cudaStream_t stream) {
  if (scratch == nullptr) bytes = 4 * id; else put<<<1, 1, 0, stream>>>(y, static_cast<int*>(scratch), id);
  return 0;
}
int stock(void* scratch, size_t& bytes, int* y, cudaStream_t stream) { return f<9>(scratch, bytes, y, stream); })");
  const Spec spec = read_test_spec(write(
      "app/f.yaml",
      R"({name: f, backend: cuda, source: f.cu, function: f, template: [id], baseline: {function: stock},
parameters: {id: [1, 2]}, workloads: {n: [10, 1000]},
arguments: [{name: scratch, role: scratch, size: query, clear: true}, {name: y, type: i32, size: 1, role: out}]})"));
  const std::vector<CacheEntry> entries{
      {gpu_.model, {{"n", std::int64_t{10}}}},
      {gpu_.model, {{"n", std::int64_t{1000}}}, NamedValues{{"id", std::int64_t{2}}}}};
  write("app/tunings.twc",
        encode_cache({{{gpu_.model, gpu_.attributes}}, {{define_kernel(spec, {}), entries}}}));
  write("main.cpp", R"(#include "tunings.hpp"
int main() {
  int* y;
  cudaMallocManaged(reinterpret_cast<void**>(&y), 256);
  for (const long n : {10, 1000}) {
    std::size_t bytes = 0;
    y[4] = 50;
    if (!tunewright::tunings::f::launch({n}, nullptr, bytes, y) || !tunewright::tunings::f::launch({n}, y + 4, bytes, y)) return 1;
    cudaDeviceSynchronize();
    std::printf("%zu %d ", bytes, *y);
  }
})");
  must({tool_, "export", "--cache", "app/tunings.twc", "--spec", "app/f.yaml", "-o", "tunings.hpp",
        "--object", "variants.o", "--arch", gpu_.model.architecture + "-real"});
  must({TUNEWRIGHT_NVCC, "-cudart=shared", "-nodlink", "main.cpp", "variants.o"});
  EXPECT_EQ(must({"./a.out"}), "36 9 8 2 ");
}

}  // namespace
}  // namespace tunewright
