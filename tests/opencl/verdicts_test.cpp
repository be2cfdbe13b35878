#include <sys/stat.h>

#include "tests/cli/planted.h"
#include "tests/opencl/opencl_project.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;
using OpenclPlanted = OnOpencl<PlantedProject>;

// OpenCL C 2.0, since before it a kernel cannot count its launches.
TEST_F(OpenclPlanted, FaultyVariantsNeverWinAndNeverEndTheSweep) {
  write("planted.cpp", R"(
#define CRASH ((volatile __global float*)y)[1L << 44] = 0
#define HANG while (*(volatile __global float*)x < 9) {}
#define DAWDLE for (volatile int spin = 0; spin < 1000000; ++spin) {}
)" + std::string(kPlantedSource) +
                           R"(
__global int launches;
__kernel void k(__global float* y, __global float* x, int n) {
  const int launch = ++launches;
  for (int i = 0; i < n; ++i) planted(y, x, n, i, launch);
})");
  std::string spec(kPlantedSpec);
  spec.replace(spec.find("template"), std::string_view("template").size(), "defines");
  write("spec.yaml", spec +
                         "backend: opencl\nkernel: k\nflags: [-cl-std=CL2.0]\n"
                         "launch: {grid: 1, block: 2**20 if id == refused else 1}\n");
  expect_each_caught_and_the_good_one_to_win();
}

// `id` is an argument, so equal machine code cannot settle this: the timing has to.
TEST_F(OpenclPlanted, FullAmongFortyEquallyFastVariantsTheDefaultStays) {
  write("k.cl", "__kernel void k(__global float* y, int id) { y[get_global_id(0)] += 1; }");
  write("spec.yaml", R"({name: k, backend: opencl, source: k.cl, kernel: k, template: [],
    parameters: {id: {from: 1, to: 40}}, default: {id: 17}, launch: {grid: 512, block: 128},
    arguments: [{name: y, type: f32, size: 65536, role: inout}, {name: id, type: i32, value: id}]})");
  expect_the_default_to_stay_among_forty(repetitions(3, 10));
}

TEST_F(Opencl, AnOutputThatIgnoresItsInputIsRefused) {
  write_kernel("__kernel void k(__global int* y) { *y = 0; }",
               "launch: {grid: 1, block: 1}, parameters: {id: [0]}, arguments: [{name: y, type: "
               "i32, size: 1, role: inout}]");
  EXPECT_THAT(tune().err, HasSubstr("what is expected of 'y' is only 0"));
}

TEST_F(Opencl, LocalAndConstantMemoryServeUpToTheirLimits) {
  write("reference.h", "void last(int* y, const int* c, int n, int) { *y = c[n - 1]; }");
  write_kernel(
      R"(__kernel void k(__global int* y, __local uchar* more, __constant int* c, int n, int bytes) {
  __local volatile int fixed[256];
  fixed[n % 256] = c[n - 1];
  more[bytes - 1] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  *y = fixed[n % 256] + more[bytes - 1];
})",
      R"(template: [], parameters: {id: [small, large, too_large, nothing, wide, too_wide]},
    derived: {n: "device.constant_bytes // 4 + (id == too_wide) if id in [wide, too_wide] else 3",
              bytes: "device.max_shared_bytes - (2048 if id == large else 1023) if id in [large, too_large] else 0 if id == nothing else 16"},
    launch: {grid: 1, block: 1, shared_bytes: bytes}, reference: {function: last, source: reference.h},
    flags: [-cl-mad-enable],
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: c, type: i32, size: n, role: in},
                {name: n, type: i32, value: n}, {name: bytes, type: i32, value: bytes}])");
  const Outcome outcome = tune();
  ASSERT_EQ(outcome.counts(), (Counts{{"ok", 3}, {"launch_failed", 3}})) << outcome.err;
  const auto messages = trials_by("id", "message");
  EXPECT_THAT(messages.at("too_large"), HasSubstr("of static local memory do not fit"));
  EXPECT_THAT(messages.at("nothing"),
              HasSubstr("'shared_bytes' is 0, but the kernel has a __local"));
  EXPECT_THAT(messages.at("too_wide"), HasSubstr("a __constant buffer can have"));
}

TEST_F(Opencl, FullSetupVerifierObjectiveAndNullPointersServeAsOnCuda) {
  write("host.h", R"(#include <numeric>
void ones(int* x, int n, uint64_t) { for (int i = 0; i < n; ++i) x[i] = 1; }
bool adds_up(const int* sums, int n) { return std::accumulate(sums, sums + 4, 0) == n; })");
  write_kernel(
      R"(__kernel void k(__global int* sums, __global const int* x, __global const int* bias, int n, int parts) {
  const int i = get_global_id(0);
  if (i < n && parts != 3) atomic_add(sums + i % parts, x[i] + (bias ? 1 : 0));
})",
      R"(template: [], parameters: {parts: [1, 3, 4]}, launch: {grid: 64, block: 64},
    setup: {function: ones, source: host.h, arguments: [x, n]}, objective: {minimize: time / parts**4},
    verify: {function: adds_up, source: host.h, arguments: [sums, n]},
    arguments: [{name: sums, type: i32, size: 4, role: out, clear: true}, {name: x, type: i32, size: 4000, role: in},
                {name: bias, type: i32, pointer: none}, {name: n, type: i32, value: 4000},
                {name: parts, type: i32, value: parts}])");
  const Outcome outcome = tune();
  ASSERT_EQ(outcome.counts(), (Counts{{"ok", 2}, {"wrong_result", 1}})) << outcome.err;
  EXPECT_EQ(outcome.result()["best"]["parts"], 4);
}

TEST_F(Opencl, ACompilerThatHangsIsStopped) {
  ASSERT_EQ(::mkfifo(path("never.h").c_str(), 0600), 0);
  write_kernel("#include \"never.h\"",
               std::string(kOneOutput) + "parameters: {id: 0}, timeouts: {compile_seconds: 3}");
  EXPECT_EQ(tune().counts(), (Counts{{"timed_out", 1}}));
  EXPECT_THAT(trials_by("id", "message").at("0"), HasSubstr("compile_seconds (3)"));
}

TEST_F(Opencl, FullAMissingHeaderIsLookedForAgain) {
  write_kernel("#include \"late.h\"", std::string(kOneOutput) + "parameters: {id: 0}");
  EXPECT_EQ(tune().counts(), (Counts{{"compile_failed", 1}}));
  EXPECT_THAT(trials_by("id", "message").at("0"), HasSubstr("k.cl:1"));
  write("late.h", "__kernel void k(__global int* y) { *y = 1; }");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 1}}));
}

TEST_F(Opencl, FullAKernelThatDoesNotFitTheArgumentsIsNeverLaunched) {
  write_kernel(R"(typedef long wide;
typedef float real;
typedef uint count;
#if id == 0
__kernel void k(__global int* y, count n)
#elif id == 1
__kernel void k(__global int* y, float n)
#elif id == 2
__kernel void k(__global int* y)
#elif id == 3
__kernel void k(__global int* y, __global int* n)
#elif id == 4
__kernel void k(__global int* y, int n, __local int* a, __local int* b)
#elif id == 5
__kernel void other(__global int* y, int n)
#elif id == 6
__kernel void k(__global int* y, wide n)
#else
__kernel void k(__global int* y, real n)
#endif
{ *y = 1; })",
               R"(parameters: {id: {from: 0, to: 7}}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: n, type: i32, value: 1}])");
  tune();
  const auto messages = trials_by("id", "message");
  EXPECT_EQ(trials_by("id").at("0"), "ok");
  EXPECT_THAT(messages.at("1"),
              HasSubstr("'n' as a scalar i32, but the kernel's parameter 2 is float"));
  EXPECT_THAT(messages.at("2"), HasSubstr("passes 2 arguments, but the kernel takes 1"));
  EXPECT_THAT(messages.at("3"), HasSubstr("parameter 2 is int*"));
  EXPECT_THAT(messages.at("4"), HasSubstr("several __local parameters"));
  EXPECT_THAT(messages.at("5"), HasSubstr("no __kernel 'k'; it has: other"));
  EXPECT_THAT(messages.at("6"), HasSubstr("parameter 2 is wide"));
  EXPECT_THAT(messages.at("7"), HasSubstr("parameter 2 is real"));
}

TEST_F(Opencl, FullMacrosAreSpelledForOpenclCAndEqualCodeHasOneHash) {
  write_kernel(
      R"(typedef float real;
__kernel void k(__global T* y, real scale) {
  __local volatile T fixed[8];
#if flag
  fixed[(int)*y & 7] = 1;
#endif
  *y = fixed[2];
})",
      R"(defines: [T, flag, unused], parameters: {flag: [false, true], unused: [1, 2]}, workloads: {T: [u16, i64, bf16]},
    launch: {grid: 1, block: 1}, arguments: [{name: y, type: T, size: 1, role: inout}, {name: scale, type: f32, value: 1}])");
  const Json::Value variants = run("compile spec.yaml --json").json()["variants"];
  ASSERT_EQ(variants.size(), 12);
  for (const Json::Value& one : variants) {
    ASSERT_EQ(one["status"], "ok") << one["message"].asString();
    EXPECT_EQ(one["static_shared_bytes"], one["workload"]["T"] == "i64" ? 64 : 16);
    EXPECT_FALSE(one.isMember("registers"));
    for (const Json::Value& other : variants) {
      if (one["workload"] != other["workload"]) continue;
      EXPECT_EQ(one["code_hash"] == other["code_hash"],
                one["configuration"]["flag"] == other["configuration"]["flag"]);
    }
  }
}

}  // namespace
}  // namespace tunewright
