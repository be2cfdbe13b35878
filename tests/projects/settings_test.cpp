// What a spec takes from its project, and what more it can tune.
#include <fmt/format.h>

#include "tests/projects/kernel_project.h"
#include "tests/support/context.h"
#include "tuner/spec/project_settings.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;

class ProjectBuild : public KernelProject {
 protected:
  void write_commands(const std::string& command) const {
    Json::Value entries;
    entries[0]["directory"] = path("my build").string();
    entries[0]["file"] = "../k.cpp";
    entries[0]["command"] = command;
    write("my build/compile_commands.json", indented_json(entries));
  }

  void write_scaled(const std::string& more) const {
    write("my include/factor.h", "#ifndef SCALE\n#define SCALE 2\n#endif\n");
    write_kernel(R"(#include "factor.h"
      template <int v> void k(float* y, const float* x, int n) { for (int i = 0; i < n; ++i) y[i] = SCALE * x[i]; })",
                 more + kYXN);
  }

  int served(const std::string& more) const {
    return run("export --db results.db --spec spec.yaml -o t.hpp --json " + more)
        .json()["served"]
        .asInt();
  }
};

TEST_F(ProjectBuild, AnEntryGivesWhatShapesTheCodeAndNothingElse) {
  write_scaled("compile_commands: my build");
  write("my build/includes.rsp", "-I\"../my include\" -isystem /usr/include\r\n");
  write_commands(
      R"(ccache nvcc -forward-unknown-to-host-compiler -DNAME=\"a\ b\" -D SCALE=3 --options-file includes.rsp -O2 -g )"
      R"(-std=c++14 --generate-code=arch=compute_80,code=[sm_80] -Xcompiler=-fPIC,-fopenmp -Xptxas -O2 -Werror all-warnings )"
      "--use_fast_math -march=native -rdc=true -MD -MT k.o -MF k.d -x cu -c ../k.cpp -o k.o");
  const Spec host = read_test_spec(path("spec.yaml"));
  EXPECT_THAT(host.project.flags, ElementsAre("-DNAME=\"a b\"", "-DSCALE=3", "-O2", "-std=c++17",
                                              "-fopenmp", "-march=native"));
  EXPECT_THAT(host.include_dirs, ElementsAre(fs::canonical(path("my include"))));

  replace_in("spec.yaml", "backend: host", "backend: cuda");
  EXPECT_THAT(read_test_spec(path("spec.yaml")).project.flags,
              ElementsAre("-DNAME=\"a b\"", "-DSCALE=3", "-O2", "-std=c++17", "-Xcompiler=-fopenmp",
                          "-Xptxas=-O2", "--use_fast_math", "-Xcompiler=-march=native"));
}

TEST_F(ProjectBuild, WhatIsWrongWithTheFileOrAVariableIsNamed) {
  write_scaled("compile_commands: {file: '${BUILD}/compile_commands.json', like: other.cpp}");
  EXPECT_THAT(run("space spec.yaml").err, mentions("spec.yaml:8", "BUILD, which is not set"));
  const auto error = [&] { return run_words({"BUILD=my build", "space", "spec.yaml"}).err; };
  EXPECT_THAT(error(), mentions("there is no file", "CMAKE_EXPORT_COMPILE_COMMANDS"));
  write_commands("c++ $(touch ran) -c ../k.cpp");
  EXPECT_THAT(error(), mentions("has no entry for", "other.cpp"));
  replace_in("spec.yaml", "other.cpp", "k.cpp");
  EXPECT_THAT(error(), mentions("more than one plain command"));
  EXPECT_FALSE(fs::exists(path("ran")));
  write("my build/compile_commands.json", "[\n{");
  EXPECT_THAT(error(), mentions("compile_commands.json:2", "malformed"));
}

TEST_F(ProjectBuild, OnlyDefinitionsThatChangeTheCodeMakeAWinnerStale) {
  write_scaled("compile_commands: my build");
  write_commands("c++ -I'../my include' -DSCALE=3 -DT=float -DN=4 -c ../k.cpp");
  ASSERT_EQ(statuses(), "0:ok 1:ok");
  EXPECT_EQ(served(""), 1);
  write("target.txt", "UNUSED=1\r\nSCALE=3\r\n");
  EXPECT_EQ(served("--definitions target.txt"), 1);
  write("target.txt", "SCALE=4\n");
  EXPECT_EQ(served("--definitions target.txt"), 0);

  write_commands("c++ -I'../my include' -DSCALE=3 -DUNUSED -c ../k.cpp");
  EXPECT_EQ(served(""), 1);
  write_commands("c++ -I'../my include' -c ../k.cpp");
  EXPECT_EQ(served(""), 0);
}

TEST_F(ProjectBuild, ALauncherIsBuiltWithItsTargetsDefinitions) {
  write_scaled("include_dirs: [my include]\nflags: -DSCALE=5");
  ASSERT_EQ(statuses(), "0:ok 1:ok");
  install();
  write("app/main.cpp", R"(#include <cstdio>
    #include "tunings.hpp"
    int main() {
      float x = 1, y = 0;
      const auto launched = tunewright::tunings::k::launch(&y, &x, 1);
      std::printf("%s %g", match_name(launched.match), y);
    })");
  must({tool_, "export", "--db", "results.db", "-o", "app/t.twc"});
  write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(App CXX)
    find_package(Tunewright REQUIRED)
    add_executable(app main.cpp)
    tunewright_add_tunings(app SPEC ../spec.yaml CACHE t.twc)
    target_compile_definitions(app PRIVATE "TEXT=\"a b\"" $<$<COMPILE_LANGUAGE:CXX>:SCALE=${SCALE}>))");
  configure({"-DSCALE=5"});
  build();
  EXPECT_EQ(must({"build/app"}), "nearest 5");
  configure({"-DSCALE=3"});
  EXPECT_THAT(build(), mentions("other definitions"));
  EXPECT_EQ(must({"build/app"}), "none 3");
}

TEST_F(ProjectBuild, SymbolsThatAreNeverReachedNeedNoStubs) {
  write_kernel(R"(void log_error(const char*);
    extern int verbosity;
    void elsewhere() { ++verbosity; }
    template <int v> void k(float* y, const float* x, int n) {
      if (n < 0 || v == 1) log_error("bad");
      for (int i = 0; i < n; ++i) y[i] = x[i];
    })",
               kYXN);
  EXPECT_EQ(statuses(), "0:ok 1:launch_failed");
  EXPECT_THAT(trials_by("v", "message").at("1"),
              mentions("needs 'log_error(char const*)'", "'libraries'"));

  write("main.cpp", R"(#include "tunings.hpp"
    void log_error(const char*) {}
    int main() { float x = 1, y = 0; return tunewright::tunings::k::launch(&y, &x, 1) && y == 1 ? 0 : 1; })");
  build_program();
  must({"./program"});
}

TEST_F(ProjectBuild, FlagsAreTuned) {
  write_kernel(
      R"(template <int v> void k(float* y, const float* x, int n) {
    #if defined(__FAST_MATH__) && LEVEL == 2
      n /= 2;
    #endif
      for (int i = 0; i < n; ++i) y[i] = x[i];
    })",
      std::string(R"(flags: ["{'-ffast-math' if v > 0 else ''} -DLEVEL={v}", "-DLIST={{1}}"])") +
          kYXN,
      "[0, 1, 2]");
  EXPECT_EQ(statuses(), "0:ok 1:ok 2:wrong_result");
  replace_in("spec.yaml", "{{1}}", "{1}");
  EXPECT_THAT(run("space spec.yaml").err, mentions("write {{ and }}"));
}

TEST_F(ProjectBuild, AnEmptyListOfDefinesMakesNoMacros) {
  write("k.cpp", "#ifdef v\n#error\n#endif\nvoid k(int* y, const int* x, int) { *y = *x; }");
  write(
      "spec.yaml",
      R"({name: k, backend: host, source: k.cpp, function: k, defines: [], parameters: {v: [0, 1]},
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: x, type: i32, size: 1, role: in}, {name: c, type: i32, value: v}]})");
  EXPECT_EQ(statuses(), "0:ok 1:ok");
}

TEST_F(ProjectBuild, DeterministicAdmitsOnlyTheSameBits) {
  write_kernel(R"(template <int v> void k(float* y, const float* x, int n) {
      static int calls;
      const float noise = v == 1 && ++calls % 2 == 0 ? 1.0000002f : 1;
      for (int i = 0; i < n; ++i) y[i] = x[i] * noise;
    })",
               kYXN);
  EXPECT_EQ(statuses(), "0:ok 1:ok");
  write("spec.yaml", read("spec.yaml") + "deterministic: true\n");
  EXPECT_EQ(served(""), 0);
  fs::remove(path("results.db"));
  EXPECT_EQ(statuses(), "0:ok 1:wrong_result");
  EXPECT_THAT(trials_by("v", "message").at("1"), mentions("not deterministic", "'y'"));
}

TEST_F(ProjectBuild, AWorkloadThatTheDefaultCannotServeIsTunedAgainstTheReference) {
  write_kernel(
      R"(template <int v> void k(float* y, const float* x, int n) { for (int i = 0; i < n / v * v; ++i) y[i] = x[i]; }
    void plain(float* y, const float* x, int n) { k<1>(y, x, n); })",
      std::string("default: {v: 4}\nconstraints: [n % v == 0]") + kYXN, "[1, 4]");
  EXPECT_THAT(tune("--workload n=99").err, mentions("the default breaks", "With a 'reference'"));
  write("spec.yaml", read("spec.yaml") + "reference: {function: plain}\n");
  const Outcome tuned = tune("--workload n=99");
  ASSERT_EQ(tuned.status, 0) << tuned.err;
  EXPECT_EQ(tuned.result()["best"]["v"], 1);
  EXPECT_TRUE(tuned.result()["default_ms"].isNull());
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  const auto ask = [&](int n) {
    return run(fmt::format("cache query t.twc k n={} --json", n)).json();
  };
  EXPECT_EQ(ask(99)["match"], "exact");
  EXPECT_EQ(ask(100000)["parameters"]["v"], 4);
  EXPECT_EQ(ask(100001)["match"], "unsupported");
}

}  // namespace
}  // namespace tunewright
