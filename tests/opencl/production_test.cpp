#include <fmt/format.h>

#include "tests/opencl/opencl_project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(Opencl, TheShippedKernelGoesFromTuningToACProgram) {
  const Outcome tuned =
      run("tune opencl_convolve --db results.db --json --budget 3 --workload T=f32 --workload "
          "radius=1 --workload rows=70 --workload columns=132");
  ASSERT_EQ(tuned.counts(), (Counts{{"ok", 3}})) << tuned.err;
  EXPECT_EQ(tuned.result()["exact_only"], false);
  for (const char* file : {"tunings.twc", "tunings.hpp", "trials.csv"})
    ASSERT_EQ(run(std::string("export --db results.db -o ") + file).status, 0);
  EXPECT_THAT(read("trials.csv"), HasSubstr("opencl_convolve"));
  EXPECT_THAT(read("tunings.hpp"), HasSubstr("dispatch(cl_device_id"));
  EXPECT_EQ(run("report --db results.db -o report.html").status, 0);
  EXPECT_THAT(read("report.html"), HasSubstr("rows_per_item"));
  EXPECT_EQ(run("cache check tunings.twc opencl_convolve").status, 0);

  const Json::Value best = tuned.result()["best"];
  const Json::Value answer = run("cache query tunings.twc opencl_convolve T=f32 radius=1 rows=70 "
                                 "columns=132 --device here --json")
                                 .json();
  EXPECT_EQ(answer["match"], "exact");
  EXPECT_EQ(answer["parameters"], best);

  const Outcome served =
      run_program({"XDG_CACHE_HOME=cache", TUNEWRIGHT_CONVOLVE, "tunings.twc",
                   fs::path(TUNEWRIGHT_SOURCE_DIR) / "kernels/opencl/convolve.cl", "101", "203"});
  const std::string macros = fmt::format(
      "#define T float\n#define radius 1\n#define block_x {}\n#define block_y {}\n#define "
      "rows_per_item {}\n",
      best["block_x"].asInt(), best["block_y"].asInt(), best["rows_per_item"].asInt());
  EXPECT_THAT(served.out,
              AllOf(StartsWith("nearest\n"), HasSubstr(macros), EndsWith("\n0 wrong\n")))
      << served.err;
}

TEST_F(Opencl, FullTheShippedKernelIsRightAcrossItsSpace) {
  const Outcome tuned =
      run("tune opencl_convolve --db results.db --json --budget 6 --strategy random "
          "--workload rows=70 --workload columns=132");
  EXPECT_EQ(tuned.counts().size(), 1) << tuned.err;
  EXPECT_GE(tuned.counts()["ok"], 12);
}

TEST_F(Opencl, ProductionReadsAnUnnamedAttributeFromItsOwnDeviceAndSpellsMacros) {
  EXPECT_EQ(read_in_production(
                "opencl", "attribute_0x1003",
                "#define CL_TARGET_OPENCL_VERSION 120\n#include <tunewright/cache_opencl.h>", R"(
cl_platform_id platform;
cl_device_id device;
clGetPlatformIDs(1, &platform, nullptr);
clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
PRINT_FROM_HEADER(device, {});
PRINT_FROM_LIBRARY(tw_kernel_open_opencl, device);
char text[70] = "\n";
for (tw_value value : {tw_float(-2.5), tw_bool(1), tw_name("u16"), tw_name("too_long")})
  tw_opencl_define(text, sizeof text, "M", value);
std::printf("%s", text);)",
                {"CPATH=" TUNEWRIGHT_OPENCL_HEADERS}, TUNEWRIGHT_OPENCL_LOADER),
            "3 3\n#define M -25000000000000000e-16\n#define M 1\n#define M ushort\n");
}

TEST_F(Opencl, FullACacheKeepsEachSpecsNumberedAttributesAndNoticesANewDriver) {
  write("k.cl", "__kernel void k(__global int* y) { *y = 1; }");
  for (const std::string name : {"a", "b"}) {
    write(name + ".yaml",
          fmt::format("{{name: {}, backend: opencl, source: k.cl, kernel: k, {}"
                      "parameters: {{id: 1}}, constraints: [id <= device.attribute_{}]}}",
                      name, kOneOutput, name == "a" ? "0x1003" : "0x100d"));
    ASSERT_EQ(run(fmt::format("tune {}.yaml --db results.db", name)).status, 0);
    ASSERT_EQ(run(fmt::format("tune {0}.yaml --db {0}.db", name)).status, 0);
  }
  for (const std::string databases : {"a.db b.db", "results.db"}) {
    ASSERT_EQ(run("export -o tunings.twc --db " + databases).status, 0);
    const Outcome checked = run("cache check tunings.twc a.yaml b.yaml");
    EXPECT_EQ(checked.status, 0) << checked.out;
    EXPECT_EQ(checked.err, "");
  }
  query(
      R"(UPDATE decisions SET result = replace(result, '"toolkit":"OpenCL ', '"toolkit":"OpenCL old '))");
  ASSERT_EQ(run("export -o tunings.twc --db results.db").status, 0);
  EXPECT_THAT(run("cache check tunings.twc a.yaml").out, HasSubstr("built by OpenCL old"));
}

TEST_F(Opencl, FlagsAsTheStandardWritesThemReachTheReferenceAndTheirHeadersAreWatched) {
  write("headers/value.h", "#define VALUE (FIRST + SECOND)");
  write("reference.h", "void sum(int* y, float) { *y = FIRST + SECOND; }");
  write_kernel(
      R"(#include <value.h>
typedef float real;
__kernel void k(__global int* y, real a) { *y = VALUE; })",
      fmt::format(R"(flags: [-D, FIRST=1, -D SECOND=2 -Werror, "-I{}"], parameters: {{id: 0}},
    launch: {{grid: 1, block: 1}}, reference: {{function: sum, source: reference.h}},
    arguments: [{{name: y, type: i32, size: 1, role: out}}, {{name: a, type: f32, value: 1}}])",
                  path("headers").string()));
  const Outcome outcome = tune();
  ASSERT_EQ(outcome.counts(), (Counts{{"ok", 1}})) << outcome.err;
  write("headers/value.h", "#define VALUE FIRST");
  EXPECT_EQ(tune().counts(), (Counts{{"wrong_result", 1}}));
}

// Only the driver defines the macro that guards the header.
TEST_F(Opencl, AnEditedHeaderIsCompiledAgainAndMakesItsEntriesStale) {
  write("my headers/value.h", "#include \"deep/er.h\"");
  write("my headers/deep/er.h", "#define VALUE 1");
  write("y.npy", npy_file<int>("<i4", "(1,)", {1}));
  write_kernel(R"(/*
#include NOTHING */
#ifdef __OPENCL_VERSION__
#  include <value.h>
#else
#  include <cstdint>
#endif
__kernel void k(__global int* y) { *y = VALUE; })",
               R"(parameters: {id: 0}, include_dirs: [my headers], launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 1, role: out, expect: y.npy}])");
  ASSERT_EQ(tune().counts(), (Counts{{"ok", 1}}));
  ASSERT_EQ(run("export --db results.db -o tunings.twc").status, 0);
  EXPECT_EQ(run("cache check tunings.twc spec.yaml").status, 0);

  write("my headers/deep/er.h", "#define VALUE 2");
  const Outcome checked = run("cache check tunings.twc spec.yaml");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out, HasSubstr("deep/er.h has changed"));
  EXPECT_EQ(tune().counts(), (Counts{{"wrong_result", 1}}));
}

}  // namespace
}  // namespace tunewright
