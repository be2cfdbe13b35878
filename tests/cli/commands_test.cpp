#include "tests/cli/host_project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Commands = HostProject;

TEST_F(Commands, EachKindOfTroubleHasItsStatusAndCause) {
  write_source("");
  write_spec("[0]");
  write("bad.yaml", read("spec.yaml") + "serach: {}\n");
  write("empty.yaml", read("spec.yaml") + "constraints: [id > 0]\n");
  write("lost.yaml", read("spec.yaml") + "reference: {function: missing}\n");
  for (const auto& [words, status, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"tune empty.yaml --db db", 1, "no configuration satisfies"},
           {"tune bad.yaml --db db", 2,
            "bad.yaml:13: unknown key 'serach'; did you mean 'search'?"},
           {"tune missing.yaml --db db", 2, "cannot read missing.yaml"},
           {"tune lost.yaml --db db", 2, "the reference does not compile"},
           {"tune spec.yaml spec.yaml --db db", 2, "both named 'f'"},
           {"tune spec.yaml", 2, "--db is required"},
           {"tune spec.yaml --db f.cpp", 2, "not a database"},
           {"tune spec.yaml --db db --budget 0", 2, "--budget"},
           {"tune spec.yaml --db db --strategy randm", 2, "did you mean 'random'?"},
           {"tnue", 2, "did you mean 'tune'?"},
           {"export --db missing.db -o x.twc", 2, "no results database"},
           {"export --db db -o x.txt", 2, "must end in .twc"},
           {"cache show spec.yaml", 2, "not a tuning cache"},
           {"CXX=missing tune spec.yaml --db db", 3, "no C++ compiler"},
           {"XDG_CACHE_HOME=f.cpp tune spec.yaml --db db", 3, "cannot make the compile cache"}}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, status) << words;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << words;
  }
}

TEST_F(Commands, WithNoDeviceACudaSpecIsStillCheckedButNotTuned) {
  write("k.cu", "");
  write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, arguments: [],
    parameters: {a: [1, 2, 3]}, constraints: [a > 1, a > device.warp_size]})");
  const Outcome space = run("CUDA_VISIBLE_DEVICES= space spec.yaml --json");
  EXPECT_EQ(space.json()["cartesian"], 3);
  EXPECT_EQ(space.json()["valid"], 2);
  EXPECT_THAT(space.err, HasSubstr("skipping the constraint `a > device.warp_size`"));

  const Outcome tuned = run("CUDA_VISIBLE_DEVICES= tune spec.yaml --db db");
  EXPECT_EQ(tuned.status, 3);
  EXPECT_THAT(tuned.err, HasSubstr("no CUDA device"));
  EXPECT_EQ(run("CUDA_VISIBLE_DEVICES= devices --json").json()["devices"][0]["backend"], "host");
}

TEST_F(Commands, ALogGetsPlainProgressAndAVariantCannotPrintIntoTheResults) {
  write_source("std::puts(\"chatter\");");
  write_spec("[0, 1]", "metrics: {bytes: 8 * n}");
  const Outcome outcome = run("tune spec.yaml --db db");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("f n=1000: confirming 2/2"), HasSubstr(" left, best "),
                                 Not(HasSubstr("\r")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("B/s"), HasSubstr("New trials: 2 ok"), Not(HasSubstr("chatter"))));
}

TEST_F(Commands, AFaultInTheSourceIsReportedWithItsLine) {
  write("f.cpp", "\nint oops = ;\n");
  write_spec("{from: 0, to: 19}");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("f.cpp:2"));
}

TEST_F(Commands, MacrosKeepTheirTypesAndDoNotBreakSystemHeaders) {
  write("f.cpp", R"(#include <sstream>
enum Mode { plain };
void f(double* y) { static_assert(width == 8 && fast && TWICE == 16 && mode == plain); *y = ratio; })");
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f,
    defines: [width, {TWICE: 2 * width}], parameters: {width: 8, fast: true, ratio: 2.0, mode: plain},
    arguments: [{name: y, type: f64, size: 1, role: out}]})");
  const Outcome outcome = tune();
  EXPECT_EQ(compact_json(outcome.result()["best"]),
            R"({"fast":true,"mode":"plain","ratio":2.0,"width":8})")
      << outcome.err;
}

TEST_F(Commands, MacroVariantsShareACompilerRunAndEachKeepsItsOwnCode) {
  write("once.h",
        "#pragma once\n#include <cmath>\n#ifndef SCALE\n#define SCALE (ID == 5 ? 3 : "
        "2)\n#endif\ninline int scale() { return SCALE; }");
  write("f.cpp",
        "#include \"once.h\"\n#include \"once.h\"\nextern \"C\" void f(int* y) { *y = "
        "std::abs(scale()); }");
  write("spec.yaml",
        "{name: f, backend: host, source: f.cpp, function: f, parameters: {ID: {from: 0, to: 15}}, "
        "arguments: [{name: y, type: i32, size: 1, role: out}]}");
  write("counting-c++",
        "#!/bin/sh\necho \"$@\" >>" + path("runs").string() + "\nexec c++ \"$@\"\n");
  fs::permissions(path("counting-c++"), fs::perms::owner_all);
  EXPECT_EQ(
      run("CXX=" + path("counting-c++").string() + " tune spec.yaml --db results.db --json -j1")
          .counts(),
      (Counts{{"ok", 15}, {"wrong_result", 1}}));
  EXPECT_EQ(trials_by("ID")["5"], "wrong_result");
  EXPECT_LT(std::ranges::count(read("runs"), '\n'), 16);

  // This one compiles only as it is written.
  write("once.h",
        "inline int two() { return 2; }\ninline int scale() { static_assert(ID != 7); return "
        "::two(); }");
  write("f.cpp", "#include \"once.h\"\nvoid f(int* y) { *y = scale(); }");
  EXPECT_EQ(tune("--budget 8 --strategy exhaustive").counts(),
            (Counts{{"ok", 7}, {"compile_failed", 1}}));
}

TEST_F(Commands, PathsAndNamesStayText) {
  const std::string folder = "my \"files\" [é] $(touch owned)/";
  write(folder + "include/two.h", "constexpr int two = 2;");
  write(folder + "f.cpp", "#include <two.h>\nvoid f(int* y) { *y = two; }");
  write(folder + "spec.yaml",
        R"({name: "=a'; DROP TABLE trials; */ \"\\", backend: host, source: f.cpp,
    function: f, include_dirs: [include], parameters: {new: [1]}, arguments: [{name: y, type: i32, size: 1, role: out}],
    template: []})");
  const Outcome outcome = run_words({"tune", folder + "spec.yaml", "--db", "results.db"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  run("export --db results.db -o trials.csv");
  EXPECT_THAT(read("trials.csv"), HasSubstr("\n\"'=a'; DROP TABLE trials; */ \"\"\\\","));
  run("export --db results.db -o tunings.hpp");
  write("use.cpp", "#include \"tunings.hpp\"\n");
  EXPECT_EQ(run_program({"c++", "-fsyntax-only", "use.cpp"}).status, 0);

  write(folder + "include/two.h", "constexpr int two = 3;");
  EXPECT_EQ(
      run_words({"tune", folder + "spec.yaml", "--db", "results.db", "--json"}).json()["reused"],
      0);
}

TEST_F(Commands, AnExportWithNoWinnersLeavesTheOldCache) {
  write_source("");
  write_spec("[0]");
  tune();
  query("DELETE FROM decisions");
  write("tunings.twc", "precious");
  EXPECT_EQ(run("export --db results.db -o tunings.twc --replace").status, 1);
  EXPECT_EQ(read("tunings.twc"), "precious");
}

TEST_F(Commands, ProductionGetsTheNearestWinnerThatIsValid) {
  write_source("wait_us(id == (n == 1024 ? 4 : n == 64 ? 2 : 1) ? 0 : 2000);");
  write_spec("[1, 2, 4]",
             "derived: {rest: n % id}\nconstraints: [rest == 0]\nrequires: [n < 10**6]",
             "{T: [f32], n: [4, 64, 1024]}");
  write("spec.yaml", read("spec.yaml") + "defines: [T]\n");
  ASSERT_EQ(tune().status, 0);
  run("export --db results.db -o tunings.twc");
  run("export --db results.db -o again.twc");
  EXPECT_EQ(read("tunings.twc"), read("again.twc"));
  EXPECT_EQ(run("cache show tunings.twc --json").json()["entries"][2]["best"]["id"], 4);

  run("export --cache tunings.twc -o tunings.hpp");
  write("use.cpp", R"(#include <cstdio>
#include "tunings.hpp"
template <class T> void show(const tunewright::DeviceModel& device, long n) {
  const auto match = tunewright::tunings::f::dispatch<T>(device, {n}, [](auto winner) {
    std::printf("%d ", decltype(winner)::id);
  });
  std::puts(match_name(match));
}
int main() {
  tunewright::DeviceModel device = tunewright::tunings::host_device().model;
  for (long n : {1024, 4, 300, 200, 1002, 1001, 2000000}) show<float>(device, n);
  show<double>(device, 1024);
  device.name = "a later model";
  show<float>(device, 1024);
  device.architecture = "another";
  show<float>(device, 1024);
})");
  const Outcome built =
      run_program({"c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "use.cpp"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"./a.out"}).out,
            "4 exact\n1 exact\n4 nearest\n2 nearest\n2 nearest\n1 nearest\nunsupported\n"
            "1 none\n4 architecture\n1 none\n");
}

#if TUNEWRIGHT_HAS_CUDA
TEST_F(Commands, CompileNeedsNoDeviceAndTellsTheVariantsOfABatchApart) {
  write("k.cu", R"(template <int n> static __global__ void kernel(float* y) {
  __shared__ float tile[n];
  tile[threadIdx.x] = y[0];
  __syncthreads();
  y[threadIdx.x] = tile[n - 1 - threadIdx.x];
}
template <int n> void k(float* y, cudaStream_t stream) { kernel<n><<<1, 32, 0, stream>>>(y); })");
  write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, template: [n],
    parameters: {n: [32, 1024, 70000]}, arguments: [{name: y, type: f32, size: 32, role: out}]})");
  const Json::Value json =
      run("CUDA_VISIBLE_DEVICES= compile spec.yaml --arch sm_90 --json").json();
  EXPECT_EQ(json["kernel"], "k");
  const Json::Value& variants = json["variants"];
  EXPECT_EQ(variants[0]["static_shared_bytes"], 128);
  EXPECT_EQ(variants[1]["static_shared_bytes"], 4096);
  EXPECT_GT(variants[1]["registers"].asInt(), 0);
  EXPECT_NE(variants[0]["code_hash"], variants[1]["code_hash"]);
  EXPECT_THAT(variants[2]["message"].asString(), HasSubstr("too much shared data"));
  EXPECT_EQ(run("compile spec.yaml --arch sm_9").status, 2);
}
#endif

TEST_F(Commands, TuneWarnsWhereNoParameterHasAnyEffect) {
  write("f.cpp", "void f(int* y) { *y = 1; }");
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f,
    parameters: {STPE: [1, 2, 3]}, arguments: [{name: y, type: i32, size: 1, role: out}]})");
  EXPECT_THAT(tune().err, HasSubstr("Is a macro misspelt"));
}

}  // namespace
}  // namespace tunewright
