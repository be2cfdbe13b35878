#include "tests/cli/host_project.h"
#include "tests/cli/planted.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;
using HostPlanted = PlantedProject;
using HostVerdicts = HostProject;

TEST_F(HostPlanted, FaultyVariantsNeverWinAndNeverEndTheSweep) {
  write("planted.cpp", R"(#include <unistd.h>
#define ANYWHERE
#define CRASH __builtin_trap()
#define HANG for (;;) pause()
#define DAWDLE usleep(2000)
)" + std::string(kPlantedSource) +
                           R"(
template <Id id> int f(float* y, float* x, int n) {
  static int launches = 0;
  ++launches;
  for (int i = 0; i < n; ++i) planted<id>(y, x, n, i, launches);
  return id == refused;
})");
  write("spec.yaml", std::string(kPlantedSpec) + "backend: host\nfunction: f\n");
  expect_each_caught_and_the_good_one_to_win();
}

// `id` is an argument, so equal machine code cannot settle this: the real clock has to.
TEST_F(HostPlanted, FullAmongFortyEquallyFastVariantsTheDefaultStays) {
  write("f.cpp",
        "void f(float* y, int n, int) { for (int i = 0; i < n; ++i) y[i] = y[i] * y[i] + 1; }");
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f, template: [],
    parameters: {id: {from: 1, to: 40}}, default: {id: 17},
    arguments: [{name: y, type: f32, size: 50000, role: inout}, {name: n, type: i32, value: 50000},
                {name: id, type: i32, value: id}]})");
  expect_the_default_to_stay_among_forty(20);
}

// The second of two batches starts with the broken one.
TEST_F(HostVerdicts, AMacroThatBreaksOneCopyCostsNoOther) {
  write("f.cpp", "#if id == 5\n#error no\n#endif\nvoid f(int* y) { *y = 1; }");
  write("spec.yaml",
        R"({name: f, backend: host, source: f.cpp, function: f, parameters: {id: {from: 0, to: 9}},
    arguments: [{name: y, type: i32, size: 1, role: out}]})");
  EXPECT_EQ(tune("--jobs 2 --strategy exhaustive").counts(),
            (Counts{{"ok", 9}, {"compile_failed", 1}}));
}

TEST_F(HostVerdicts, AWinnerMustAlsoBeRightAtAwkwardSizes) {
  write_source(
      "if (id >= 2 && n % 4 != 0) y[n - 1] = 90 + id;\nwait_us(id == 0 ? 4000 : id == 1 ? 400 : "
      "0);");
  write_spec("{from: 0, to: 7}");
  const Json::Value result = tune().result();
  EXPECT_EQ(result["best"]["id"], 1);
  EXPECT_EQ(result["rejected"].size(), 6);
  EXPECT_THAT(result["rejected"][0]["message"].asString(), HasSubstr("at n=1: y[0] is 9"));

  write_spec("{from: 0, to: 7}", "requires: [n % 4 == 0]");
  const Outcome narrowed = tune();
  EXPECT_EQ(narrowed.json()["reused"], 2);
  EXPECT_GE(narrowed.result()["best"]["id"].asInt(), 2);
}

TEST_F(HostVerdicts, StatedVerificationWorkloadsAddToTheAutomaticOnes) {
  write_source(
      "if (id == 1 && n == 777) y[0] = 9;\nif (id == 2 && n == 1) y[0] = 9;\nwait_us(id == 0 ? "
      "4000 : id == 3 ? 400 : 0);");
  write_spec("[0, 1, 2, 3]", "verify: {workloads: {n: [777]}}");
  EXPECT_EQ(tune().result()["best"]["id"], 3);
}

TEST_F(HostVerdicts, WhereTheDefaultFailsAtAnAwkwardSizeEntriesMatchOnlyExactly) {
  write_source("if (n % 4 != 0) y[n] = 0;\nwait_us(id == 0 ? 2000 : 0);");
  write_spec("[0, 1]");
  const Outcome outcome = tune();
  EXPECT_THAT(outcome.err, HasSubstr("requires: ["));
  EXPECT_EQ(outcome.result()["best"]["id"], 1);
  EXPECT_EQ(outcome.result()["exact_only"], true);
}

TEST_F(HostVerdicts, AnInPlaceKernelSeesTheSameInputInEverySample) {
  write("f.cpp", "#include <cstdlib>\nvoid f(int* y) { if (y[5]++ != 5) std::abort(); }");
  write("spec.yaml",
        R"({name: f, backend: host, source: f.cpp, function: f, parameters: {id: [0, 1]},
    arguments: [{name: y, type: i32, size: 8, role: inout, fill: iota}]})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}}));
}

TEST_F(HostVerdicts, ADefaultThatWritesNothingIsNoReference) {
  write("f.cpp", "template <int> void f(float*, float*, long) {}");
  write_spec("[0, 1]");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.counts(), (Counts{{"wrong_result", 1}}));
  EXPECT_TRUE(outcome.result()["best"].isNull());
}

TEST_F(HostVerdicts, OutputsThatStayZeroOrNanAreRefusedUnlessAVerifierJudgesThem) {
  write("f.cpp",
        R"(void f(float* y, int* count, const int* x) { *y = __builtin_nanf(""); *count = *x > 9; }
bool is_zero(const int* count) { return *count == 0; })");
  const std::string spec =
      R"({name: f, backend: host, source: f.cpp, function: f, template: [], parameters: {id: [0, 1]},
    arguments: [{name: y, type: f32, size: 1, role: out}, {name: count, type: i32, size: 1, role: out},
                {name: x, type: i32, size: 1, role: in, fill: zero}])";
  write("spec.yaml", spec + "}");
  for (const char* flags : {"--dry-run", ""}) {
    const Outcome outcome = tune(flags);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("what is expected of 'count' and 'y' is only 0, NaN"));
  }
  write("spec.yaml", spec + ", verify: {function: is_zero, arguments: [count]}}");
  const Outcome judged = tune();
  EXPECT_EQ(judged.status, 0) << judged.err;
}

TEST_F(HostVerdicts, AFloatingScalarReachesNoIntegerParameter) {
  write("f.cpp", R"(struct Gain { Gain(float) {} };
template <int id> using If = std::conditional_t<id == 0, float, std::conditional_t<id == 1, Gain,
                             std::conditional_t<id == 2, const long&, bool>>>;
#define WHERE(condition) std::enable_if_t<(condition), int> = 0
template <int id, WHERE(id < 4)> void f(long long* y, If<id>, char n) { *y = n; }
template <int id, WHERE(id == 4 || id == 5)> void f(long long* y, int, char n) { *y = n; }
template <int id, WHERE(id == 4)> void f(long long* y, double, char n) { *y = n; }
template <int id, class T = int, WHERE(id == 6)> void f(long long* y, T, char n) { *y = n; }
template <int id, class T, WHERE(id == 7)> auto f(long long* y, T a, char n) { *y = 2 * a * n; })");
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f, template: [id],
    parameters: {id: {from: 0, to: 7}}, flags: [-std=c++17, -Wall, -Wextra, -Werror],
    arguments: [{name: y, type: i64, size: 1, role: out}, {name: gain, type: f64, value: 0.5},
                {name: n, type: i64, value: 3}]})");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 5}, {"compile_failed", 3}})) << outcome.err;
  for (const char* id : {"2", "3", "5"}) {
    EXPECT_THAT(trials_by("id", "message").at(id),
                HasSubstr("passes 'gain' as a scalar f64, but parameter 2 of f is an integer"));
  }
}

TEST_F(HostVerdicts, WhatTheReferenceLeavesUnwrittenMustStaySo) {
  write("f.cpp",
        "template <int id> void f(float* y, float* x, long n) { y[0] = x[0]; if (id) y[n - 1] = 1; "
        "}");
  write_spec("[0, 1]");
  tune();
  EXPECT_THAT(trials_by("id", "message").at("1"),
              HasSubstr("y[999] is 1, but should stay unwritten"));
}

TEST_F(HostVerdicts, AReferenceOutranksAWrongDefault) {
  write_source("if (id == 0) y[0] = 9;");
  write_spec("[0, 1]", "reference: {function: twice}");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.result()["best"]["id"], 1);
  EXPECT_TRUE(outcome.result()["default_ms"].isNull());
}

TEST_F(HostVerdicts, AHangingCompilerHasItsOwnDeadlineAndIsNotTriedAgain) {
  write("f.cpp", std::string(kEndlessTemplate) + "void f() {}");
  write("spec.yaml",
        R"({name: f, backend: host, source: f.cpp, function: f, parameters: {id: [0, 1, 2]},
    arguments: [], timeouts: {compile_seconds: 5}})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}, {"timed_out", 1}}));
  EXPECT_THAT(trials_by("id", "message").at("1"), HasSubstr("compile_seconds (5)"));
  EXPECT_EQ(tune().json()["reused"], 3);
}

TEST_F(HostVerdicts, SixteenBitScalarsArriveBitForBit) {
  write("f.cpp", R"(#include <cstring>
template <class T> int f(T* y, T a) {
  unsigned short bits;
  std::memcpy(&bits, &a, 2);
  y[0] = a;
  return bits != (std::is_class_v<T> ? 0x3dcd : 0x2e66);
})");
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f, template: [T],
    parameters: {id: [0]}, workloads: {T: [f16, bf16]},
    arguments: [{name: y, type: T, size: 1, role: out}, {name: a, type: T, value: 0.1}]})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}}));
}

TEST_F(HostVerdicts, FilesGiveInputsAndExpectedOutputsWithinAStatedTolerance) {
  write_source("y[0] += id * 0.1f;");
  write("x.npy", npy_file<double>("<f8", "(2,)", {1, 2}));
  write("y.npy", npy_file<float>("<f4", "(2,)", {2, 4}));
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f, template: [id],
    parameters: {id: [0, 1, 2]},
    arguments: [{name: y, type: f32, size: 2, role: out, expect: y.npy, tolerance: {absolute: 0.15}},
                {name: x, type: f32, size: 2, role: in, fill: {file: x.npy}},
                {name: n, type: i64, value: 2}]})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}, {"wrong_result", 1}}));
  write("y.npy", npy_file<float>("<f4", "(2,)", {2.3F, 4}));
  EXPECT_EQ(tune().result()["best"]["id"], 2);
}

TEST_F(HostVerdicts, ScratchIsAsLargeAsAskedAndSizesMayReadParameters) {
  write("f.cpp", R"(#include <cstring>
void sums(long long* y, const int* x, int n, int chunk) { for (int i = 0; i < n; ++i) y[i / chunk] += x[i]; }
template <int over> void f(void* scratch, size_t& bytes, long long* y, const int* x, int n, int chunk) {
  if (scratch == nullptr) { bytes = 100 * chunk; return; }
  std::memset(scratch, 0, bytes + 8 * over);
  sums(y, x, n, chunk);
})");
  write("spec.yaml", R"yaml({name: f, backend: host, source: f.cpp, function: f, template: [over],
    parameters: {chunk: [60, 70, 7], over: [0, 1]}, workloads: {n: 100}, reference: {function: sums},
    arguments: [{role: scratch, size: query},
                {name: y, type: i64, size: "ceil_div(n, chunk)", role: out, clear: true},
                {name: x, type: i32, size: n, role: in}, {name: n, type: i32, value: n},
                {name: chunk, type: i32, value: chunk}]})yaml");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 3}, {"wrong_result", 3}})) << outcome.err;
  EXPECT_THAT(trials_by("over", "message").at("1"), HasSubstr("past the end of 'scratch'"));
}

}  // namespace
}  // namespace tunewright
