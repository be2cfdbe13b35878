#include <fmt/format.h>

#include "tests/cli/planted.h"
#include "tests/support/on_device.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Cuda : public OnCuda<PlantedProject> {
 protected:
  // With NVRTC alone, a test does not wait for nvcc.
  void write_kernel(const std::string& source, const std::string& spec,
                    const char* compiler = "nvrtc") const {
    write("k.cu", source);
    write("spec.yaml",
          fmt::format("{{name: k, backend: cuda, source: k.cu, kernel: k, compiler: {},\n{}}}",
                      compiler, spec));
  }
};

TEST_F(Cuda, VariantsThatFaultOrHangOnPurposeNeverWinAndNeverEndTheSweep) {
  write("planted.cpp", R"(#define ANYWHERE __device__
#define CRASH *(volatile int*)8 = 0
#define HANG while (*(volatile float*)x < 9) {}
#define DAWDLE for (const long long end = clock64() + 200000; clock64() < end;) {}
)" + std::string(kPlantedSource) +
                           R"(
__device__ int launches[refused + 1];
template <Id id> __global__ void k(float* y, float* x, int n) {
  const int launch = launches[id] + 1;
  for (int i = threadIdx.x; i < n; i += blockDim.x) planted<id>(y, x, n, i, launch);
  __syncthreads();
  launches[id] = launch;
})");
  write("spec.yaml",
        std::string(kPlantedSpec) +
            "backend: cuda\nkernel: k\nlaunch: {grid: 1, block: 2048 if id == refused else 64}\n");
  expect_each_caught_and_the_good_one_to_win();
  EXPECT_THAT(query("SELECT result FROM decisions"), HasSubstr(R"("toolkit":"nvcc )"));
}

TEST_F(Cuda, AmongFortyEquallyFastVariantsTheDefaultStays) {
  write_kernel(
      "__global__ void k(float* y, int) { y[threadIdx.x] += 1; }",
      R"(template: [], parameters: {id: {from: 1, to: 40}}, default: {id: 17}, launch: {grid: 1, block: 32},
    arguments: [{name: y, type: f32, size: 32, role: inout}, {name: id, type: i32, value: id}])");
  expect_the_default_to_stay_among_forty(repetitions(3, 20));
}

TEST_F(Cuda, EqualCodeIsTimedOnceForEachLaunchOnEveryWorkload) {
  write_kernel("template <int> __global__ void k(float* y) { if (threadIdx.x == 0) *y += 1; }",
               R"(template: [unused], parameters: {unused: [0, 1, 2], block: [32, 64]},
    workloads: {n: [1, 2, 3]}, launch: {grid: 1, block: block},
    arguments: [{name: y, type: f32, size: n, role: inout}])");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 18}})) << outcome.err;
  EXPECT_EQ(outcome.json()["same_code"], 12);
}

TEST_F(Cuda, AFaultInTheNextWorkloadDoesNotCostThisOneItsWinner) {
  write_kernel("template <int> __global__ void k(float* y) { *y = 1; }",
               R"(template: ["{8 // (T - id)}"], parameters: {id: [0, 1]}, workloads: {T: [2, 1]},
    launch: {grid: 1, block: 1}, arguments: [{name: y, type: f32, size: 1, role: out}])");
  EXPECT_EQ(tune().status, 2);
  EXPECT_EQ(query("SELECT count(*) FROM decisions"), "1");
}

TEST_F(Cuda, AnInPlaceKernelSeesTheSameInputInEverySample) {
  write_kernel(
      "#include <cstdint>\n__global__ void k(std::int32_t* y) { if (y[5]++ != 5) __trap(); }",
      R"(parameters: {id: [0, 1]}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 8, role: inout, fill: iota}])");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}}));
}

TEST_F(Cuda, AWinnerThatNeedsWholeTilesIsRejected) {
  write_kernel(R"(template <int fast> __global__ void k(int* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (!fast) for (const long long end = clock64() + 50000; clock64() < end;) {}
  if (fast || i < n) y[i] = i;
})",
               R"yaml(template: [fast], parameters: {fast: [0, 1]}, workloads: {n: 256},
    launch: {grid: "ceil_div(n, 64)", block: 64},
    arguments: [{name: y, type: i32, size: n, role: out}, {name: n, type: i32, value: n}])yaml");
  const Json::Value result = tune().result();
  EXPECT_EQ(result["best"]["fast"], 0);
  EXPECT_THAT(result["rejected"][0]["message"].asString(), HasSubstr("past the end"));
}

TEST_F(Cuda, AWinnerMustAlsoBeRightAsNvccBuildsIt) {
  write_kernel(R"(template <int fast> __global__ void k(int* y) {
  if (!fast) for (const long long end = clock64() + 50000; clock64() < end;) {}
#ifdef __CUDACC_RTC__
  *y = 0;
#else
  *y = fast;
#endif
})",
               R"(template: [fast], parameters: {fast: [0, 1]}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 1, role: out}])",
               "nvcc");
  const Json::Value result = tune().result();
  EXPECT_EQ(result["best"]["fast"], 0);
  EXPECT_EQ(result["rejected"][0]["status"], "wrong_result");
}

TEST_F(Cuda, SharedMemoryIsGrantedUpToTheMaximumLessStaticUse) {
  write_kernel(R"(__global__ void k(int* y, int bytes) {
  __shared__ volatile char fixed[1024];
  extern __shared__ volatile char dynamic[];
  fixed[bytes % 1024] = 1;
  dynamic[bytes - 1] = 2;
  *y = fixed[bytes % 1024] + dynamic[bytes - 1];
})",
               R"(template: [], parameters: {size: [small, usual, most, over]},
    derived: {room: device.max_shared_bytes - 1024,
              bytes: 16 if size == small else 49152 if size == usual else room + (size == over)},
    launch: {grid: 1, block: 1, shared_bytes: bytes},
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: bytes, type: i32, value: bytes}])");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 3}, {"launch_failed", 1}})) << outcome.err;
  EXPECT_THAT(trials_by("size", "message").at("over"),
              HasSubstr("and 1024 of static shared memory"));
}

TEST_F(Cuda, AnAutomaticBlockIsOneWhoseSharedMemoryFits) {
  write_kernel(
      R"(__global__ void k(int* y, int each) {
  extern __shared__ volatile char dynamic[];
  dynamic[(threadIdx.x + 1) * each - 1] = 1;
  if (threadIdx.x == 0) *y = 1;
})",
      R"(template: [], parameters: {each: [4, 1024, 65536]}, launch: {grid: 1, block: auto, shared_bytes: block * each},
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: each, type: i32, value: each}])");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}, {"launch_failed", 1}}));
}

TEST_F(Cuda, SixteenBitScalarsArriveBitForBitAndRoundingIsTolerated) {
  write_kernel(
      R"(template <class T, int ulps> __global__ void k(T* y, T a, unsigned short bits) {
  if (*(unsigned short*)&a != bits) __trap();
  *(unsigned short*)y = bits + ulps;
})",
      R"(template: [T, ulps], parameters: {ulps: [0, 1, 16]}, workloads: {T: [f16, bf16]}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: T, size: 1, role: out}, {name: a, type: T, value: 0.1},
                {name: bits, type: u16, value: 0x2e66 if T == f16 else 0x3dcd}])");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 4}, {"wrong_result", 2}}));
}

TEST_F(Cuda, ConstantMemoryReachesBothCompilersAndTheReference) {
  write_kernel(
      R"(namespace taps { __constant__ float copy[4]; }
__constant__ float filter[4];
template <int> __global__ void k(float* y, const float* x) { y[threadIdx.x] = filter[threadIdx.x] * taps::copy[threadIdx.x] + x[0]; }
void expected(float* y, const float* filter, const float* x) { for (int i = 0; i < 4; ++i) y[i] = filter[i] * x[i] + x[0]; })",
      R"(template: [id], parameters: {id: [0, 1]}, launch: {grid: 1, block: 4}, reference: {function: expected},
    arguments: [{name: y, type: f32, size: 4, role: out},
                {name: filter, type: f32, size: 4, role: in, memory: constant},
                {name: x, type: f32, size: 4, role: in, symbol: "taps::copy"}])",
      "nvcc");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 2}}));
}

TEST_F(Cuda, AScalarOfAnotherTypeThanTheKernelTakesIsNamed) {
  write_kernel("__global__ void k(float* y, float a) { *y = a; }",
               R"(parameters: {id: [0]}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: f32, size: 1, role: out}, {name: a, type: i32, value: 2}])");
  EXPECT_THAT(tune().err, HasSubstr("the spec passes 'a' as a scalar i32"));
}

TEST_F(Cuda, AFloatingScalarReachesNoIntegerParameterOfAFunction) {
  write("k.cu", "void k(float*, float, __half, float, int, cudaStream_t) {}");
  write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, parameters: {id: [0]},
    arguments: [{name: y, type: f32, size: 1}, {name: a, type: f16, value: 1},
                {name: b, type: f32, value: 1}, {name: c, type: f64, value: 1},
                {name: d, type: f32, value: 0.5}]})");
  const std::string err = tune().err;
  EXPECT_THAT(err, HasSubstr("passes 'd' as a scalar f32, but parameter 5 of k is an integer"));
  EXPECT_THAT(err, ::testing::Not(::testing::ContainsRegex("passes '[abc]'")));
}

TEST_F(Cuda, AnOverloadedKernelIsSaidToBeSoFirst) {
  write_kernel("__global__ void k(int* y) { *y = 1; }\n__global__ void k(float* y) { *y = 1; }",
               R"(parameters: {id: [0]}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 1, role: out}])");
  tune();
  const std::string message = trials_by("id", "message").at("0");
  EXPECT_THAT(message.substr(0, message.find('\n')), HasSubstr("'k' is overloaded"));
  EXPECT_THAT(message, ::testing::Not(HasSubstr("the spec passes")));
}

TEST_F(Cuda, ARefusedLaunchBlamesTheBlockOnlyIfThatIsTooLarge) {
  write_kernel("__global__ void __launch_bounds__(32) k(int* y) { *y = 0; }",
               R"(template: [], parameters: {id: [0, 1, 2]},
    launch: {grid: [1, 70000 if id == 2 else 1], block: 64 if id == 1 else 32},
    arguments: [{name: y, type: i32, size: 1, role: out}])");
  tune();
  const auto messages = trials_by("id", "message");
  EXPECT_THAT(messages.at("1"), AllOf(HasSubstr("__launch_bounds__"), HasSubstr("to 32 threads")));
  EXPECT_THAT(messages.at("2"), ::testing::EndsWith("CUDA_ERROR_INVALID_VALUE"));
}

TEST_F(Cuda, AHangingCompilerHasItsOwnDeadline) {
  write_kernel(std::string(kEndlessTemplate) + "__global__ void k() {}",
               "parameters: {id: [0, 1]}, launch: {grid: 1, block: 1}, arguments: [], timeouts: "
               "{compile_seconds: 5}");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 1}, {"timed_out", 1}}));
}

TEST_F(Cuda, EditingAHeaderThatNvrtcReadRepeatsTheTrials) {
  write("value.h", "#define VALUE 1\n");
  write_kernel(
      "#include <cuda_fp16.h>\n#include \"value.h\"\n__global__ void k(int* y) { *y = VALUE; }",
      "parameters: {id: [0]}, launch: {grid: 1, block: 1}, arguments: [{name: y, type: i32, size: "
      "1, role: out}]");
  tune();
  EXPECT_FALSE(fs::is_empty(path("cache/tunewright/builds")));
  EXPECT_EQ(tune().json()["reused"], 1);
  write("value.h", "#define VALUE 1 // edited\n");
  EXPECT_EQ(tune().json()["reused"], 0);
}

TEST_F(Cuda, WhatNvrtcCannotCompileIsSearchedWithNvccWhereverItLies) {
  const std::string folder = "my files, $(é)/";
  write(folder + "include/one.h", "#include <vector>\n#define ONE 1\n");
  write(folder + "k.cu", "#include <one.h>\n__global__ void k(int* y) { *y = ONE; }");
  write(folder + "spec.yaml",
        R"({name: k, backend: cuda, source: k.cu, kernel: k, include_dirs: [include],
    parameters: {id: [0]}, launch: {grid: 1, block: 1}, arguments: [{name: y, type: i32, size: 1, role: out}]})");
  const Outcome outcome = run_words({"tune", folder + "spec.yaml", "--db", "db", "--json"});
  EXPECT_THAT(outcome.err, HasSubstr("searching with nvcc"));
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 1}})) << outcome.err;
  EXPECT_FALSE(fs::is_empty(path("cache/tunewright/builds")));
}

TEST_F(Cuda, AFunctionRunsOnTheCardThatItsUuidNamesAndMaySynchronise) {
  write("k.cu", R"(#include <cstdio>
__global__ void kernel(int* y) { *y = 1; }
template <int block> void k(int* y, cudaStream_t stream) {
  kernel<<<1, block, 0, stream>>>(y);
  if (block == 2) cudaStreamSynchronize(stream);
  int ordinal;
  cudaDeviceProp device;
  cudaGetDevice(&ordinal);
  cudaGetDeviceProperties(&device, ordinal);
  std::FILE* file = std::fopen("card", "w");
  for (int i = 0; i < 4; ++i) std::fprintf(file, "%02x", device.uuid.bytes[i] & 0xff);
  std::fclose(file);
})");
  write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, template: [block],
    parameters: {block: [1, 2, 4096]}, arguments: [{name: y, type: i32, size: 1, role: out}]})");
  for (const Json::Value& device : devices_) {
    const std::string uuid = device["uuid"].asString();
    fs::remove(path("results.db"));
    EXPECT_EQ(tune("--device " + uuid).counts(), (Counts{{"ok", 2}, {"launch_failed", 1}}));
    EXPECT_EQ(read("card"), uuid.substr(4, 8));
    EXPECT_EQ(query("SELECT uuid FROM runs"), uuid);
  }
  EXPECT_EQ(tune("--device GPU-none").status, 2);
}

TEST_F(Cuda, TheManualsExampleGoesFromItsSpecToALaunch) {
  const fs::path root = TUNEWRIGHT_SOURCE_DIR;
  if (!fs::exists(root / "docs") || !find_program("nvcc"))
    GTEST_SKIP() << "needs the checkout, and nvcc on PATH";
  fs::copy(root / "examples/scale_add", path());
  ASSERT_EQ(run("tune scale_add.yaml --db db --budget 3 --workload n=4096").status, 0);
  run("export --db db -o tunings.hpp");
  const std::string manual = read_file(root / "docs/production.md");
  const std::size_t begin = manual.find("#include");
  write("main.cu", manual.substr(begin, manual.find("```", begin) - begin) + R"(
int main() {
  float* y;
  cudaMallocManaged(&y, 2 * 4096 * sizeof(float));
  for (int i = 0; i < 2 * 4096; ++i) y[i] = 1;
  tuned_scale_add(y, y + 4096, 2.0f, 4096);
  cudaDeviceSynchronize();
  const auto match = tunewright::tunings::scale_add::dispatch<float>({4096}, [](auto) {});
  printf("%g %s", y[4095], match_name(match));
})");
  const Outcome built = run_program(
      {"nvcc", "-cudart=shared", "-arch=" + devices_[0]["architecture"].asString(), "main.cu"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"./a.out"}).out, "3 exact");
}

TEST_F(Cuda, AProfilerSeesARangeForEachPhaseAndTrial) {
  write_kernel("__global__ void k(int* y) { *y = 1; }",
               "parameters: {id: [0, 1]}, launch: {grid: 1, block: 1}, arguments: [{name: y, type: "
               "i32, size: 1, role: out}]");
  const fs::path recorder = fs::canonical(own_executable()).parent_path() / "range_recorder.so";
  if (!fs::exists(recorder)) GTEST_SKIP() << "there is no " << recorder;
  run_words({"NVTX_INJECTION64_PATH=" + recorder.string(), "RANGE_FILE=" + path("ranges").string(),
             "tune", "spec.yaml", "--db", "db"});
  EXPECT_THAT(
      read("ranges"),
      AllOf(HasSubstr("\ncompile "), HasSubstr("\nsearch\n"), HasSubstr("\nconfirm\n"),
            HasSubstr("\nk: id=0\nreference\nverify\nsample\n"), HasSubstr("\nk: id=1\nverify\n")));
}

}  // namespace
}  // namespace tunewright
