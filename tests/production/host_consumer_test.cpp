#include "tests/production/consumer.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;

class HostConsumer : public Consumer {
 protected:
  // In each kernel one variant is much the fastest: 2 for small sizes, and 3 for large ones.
  void write_app(const std::string& find_tunewright, const std::string& options = {}) const {
    write("app/wait.h", R"(#pragma once
#include <chrono>
#include <cstdio>
#include <cstdlib>
inline void report_and_wait(const char* kernel, int id, long n) {
  if (std::getenv("SHOW")) std::printf("%s %d\n", kernel, id);
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(id == (n < 1000 ? 2 : 3) ? 0 : 1000);
  while (std::chrono::steady_clock::now() < end) {}
})");
    write("app/by_template.h", R"(#include "wait.h"
template <class T, int id> void by_template(T* y, long n) { report_and_wait("template", id, n); *y = 1; })");
    // The linker would keep just one copy of the inline function and of the static.
    write("app/by_macro.cpp", R"(#include "wait.h"
inline __attribute__((noinline)) int& own_id() { static int id = ID; return id; }
extern "C" int by_macro(int* count, long n, int twice) { report_and_wait("macro", own_id(), n); ++*count; return twice - 2 * ID; })");
    write(
        "app/by_template.yaml",
        R"({name: by_template, backend: host, source: by_template.h, function: by_template, template: [T, id],
parameters: {id: [1, 2, 3]}, workloads: {T: f32, n: [10, 100000]},
arguments: [{name: y, type: T, size: 1, role: out}, {name: n, type: i64, value: n}]})");
    write("app/by_macro.yaml",
          R"({name: by_macro, backend: host, source: by_macro.cpp, function: by_macro,
parameters: {ID: [1, 2, 3]}, workloads: {n: [10, 100000]}, requires: [n > 0],
arguments: [{name: count, type: i32, size: 1, role: out, clear: true}, {name: n, type: i64, value: n}, {name: twice, type: i32, value: 2 * ID}]})");
    write("app/templated.cpp", R"(#include "by_template.h"
#include "templated.hpp"
void call_template(long n) {
  float y;
  tunewright::tunings::by_template::dispatch<float>({n}, [&](auto winner) { by_template<float, winner.id>(&y, n); });
})");
    write("app/main.cpp", R"(#include "tunings.hpp"
void call_template(long n);
int main() {
  for (const long n : {10, 70000}) {
    call_template(n);
    int count = 5;
    const auto launched = tunewright::tunings::by_macro::launch({n}, &count, n);
    std::printf("%s %d %d\n", match_name(launched.match), launched.status, count);
  }
  return tunewright::tunings::by_macro::launch({0}, nullptr, 0) ? 1 : 0;
})");
    write("app/plain.cpp", "int plain;\n");
    write("app/CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(App CXX)\n" +
                                    find_tunewright + R"(
add_executable(app main.cpp templated.cpp plain.cpp)
tunewright_add_tunings(app CACHE tunings.twc KERNELS by_template HEADER templated.hpp )" +
                                    options + R"()
tunewright_add_tunings(app CACHE tunings.twc KERNELS by_macro SPEC by_macro.yaml STALE ignore)
)");
  }

  void expect_winners_to_run() const {
    tune_and_export("app/by_template.yaml", {"app/by_macro.yaml"});
    EXPECT_THAT(build(), Not(AnyOf(HasSubstr("stale"), HasSubstr("other machine code"))));
    EXPECT_EQ(must({"SHOW=1", "build/app"}),
              "template 2\nmacro 2\nexact 0 1\ntemplate 3\nmacro 3\nnearest 0 1\n");
  }

  void expect_only_users_to_rebuild(const std::string& generator) {
    unpack();
    write_app("find_package(Tunewright 0.1 REQUIRED COMPONENTS tunewright)");
    configure({}, generator);
    expect_winners_to_run();
    EXPECT_THAT(build(),
                Not(AnyOf(HasSubstr("Generating"), HasSubstr("Checking"), HasSubstr("Linking"))));

    tune_and_export("app/by_template.yaml", {"--workload", "n=500"});
    EXPECT_THAT(build(), AllOf(HasSubstr("templated.cpp.o"), Not(HasSubstr("main.cpp.o")),
                               Not(HasSubstr("plain.cpp.o"))));

    replace_in("app/wait.h", "\"%s %d", "\"edited %s %d");
    EXPECT_THAT(build(), AllOf(HasSubstr("CMake Warning"), HasSubstr("wait.h has changed"),
                               HasSubstr("will not be served"), HasSubstr("other machine code")));
    EXPECT_THAT(must({"SHOW=1", "build/app"}), HasSubstr("edited template 1\nedited macro 2"));
    configure({"-DTUNEWRIGHT_STALE=error"}, generator);
    const Outcome refused = run_program(build_command());
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.out + refused.err, HasSubstr("wait.h has changed"));
  }
};

TEST_F(HostConsumer, FromAnArchiveTheWinnerRunsAndAChangeRebuildsJustItsUsers) {
  expect_only_users_to_rebuild("Ninja");
}

TEST_F(HostConsumer, TwoLibrariesWithKernelsOfOneNameEachRunTheirOwn) {
  unpack();
  for (const std::string name : {"p", "q"}) {
    write("app/" + name + "/value.h", name == "p" ? "#define VALUE 2" : "#define VALUE 3");
    write("app/" + name + "/k.h",
          "#include \"value.h\"\ninline void k(int* y) { *y = VALUE * ID; }");
    write("app/" + name + "/k.yaml",
          "{name: k, backend: host, source: k.h, function: k, parameters: {ID: [1]}, arguments: "
          "[{name: y, type: i32, size: 1, role: out}]}");
    write("app/" + name + ".cpp",
          "#define ID 7\n#include \"tunings.hpp\"\nint " + name +
              "() { int y; return tunewright::tunings::k::launch({}, &y) ? y * ID : 0; }");
  }
  write("app/main.cpp", "int p(), q();\nint main() { return p() + 10 * q(); }");
  write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(App CXX)
find_package(Tunewright REQUIRED)
add_library(p STATIC p.cpp)
add_library(q SHARED q.cpp)
tunewright_add_tunings(p SPEC p/k.yaml)
tunewright_add_tunings(q SPEC q/k.yaml)
add_executable(app main.cpp)
target_link_libraries(app p q))");
  configure();
  build();
  EXPECT_EQ(run_program({"build/app"}).status, 7 * 32);
}

TEST_F(HostConsumer, FullTheSameWithMake) { expect_only_users_to_rebuild("Unix Makefiles"); }

TEST_F(HostConsumer, FullFromAGitUrlTheLibraryAndKernelsNeedNoOtherPackage) {
  write_app("set(TUNEWRIGHT_TUNER OFF)\n" + make_repository());
  write("app/kernels.cpp", R"(#include <tunewright/cache.h>
#include <tunewright/kernels/host/radix_sort.h>
int main() { return tw_cache_kernel_name(nullptr, 0) != nullptr; })");
  write("app/CMakeLists.txt",
        read("app/CMakeLists.txt") +
            "add_executable(kernels kernels.cpp)\ntarget_link_libraries(kernels Tunewright::cache "
            "Tunewright::kernels)\n");
  configure({"-DTUNEWRIGHT_EXECUTABLE=" + tool_.string()});
  EXPECT_THAT(read("build/CMakeCache.txt"),
              Not(AnyOf(HasSubstr("PKG_CONFIG"), HasSubstr("fmt_DIR"), HasSubstr("NVCC"))));
  expect_winners_to_run();
  must({"build/kernels"});
}

TEST_F(HostConsumer, FullFromAGitUrlTheToolIsBuiltToo) {
  write_app("set(TUNEWRIGHT_CUDA OFF)\n" + make_repository());
  configure();
  must(build_command() + Command{"--target", "tunewright"});
  tool_ = path("build/_deps/tunewright-build/bin/tunewright");
  expect_winners_to_run();
}

TEST_F(HostConsumer, TheCExampleRunsTheWinnerByCMakeAndByPkgConfig) {
  prefix_ = path("tools");
  unpack();
  copy_example("transpose_c");
  tune_and_export("app/transpose.yaml", {"--budget", "3", "--workload", "n=256"});
  const std::string expected =
      "launched " + winner("tiled_transpose", {"n=300"}) + "\nmatch nearest, result right\n";
  configure({"-DCMAKE_C_FLAGS=-std=c99 -Wall -Wextra -Wpedantic -Werror"});
  build();
  EXPECT_EQ(must({"build/transpose", "app/tunings.twc", "300"}), expected);

  const std::string libraries = prefix_ / TUNEWRIGHT_LIBDIR;
  for (const auto& [flag, option] : {std::pair{"", ""}, {"-static", "--static"}}) {
    must({"PKG_CONFIG_PATH=" + libraries + "/pkgconfig", "sh", "-c",
          "cc $0 app/main.c $(pkg-config $1 --cflags --libs tunewright)", flag, option});
    EXPECT_EQ(must({"LD_LIBRARY_PATH=" + libraries, "./a.out", "app/tunings.twc", "300"}),
              expected);
  }
  const std::string needs = must({"sh", "-c",
                                  "readelf -d tools/" TUNEWRIGHT_LIBDIR
                                  "/libtunewright_cache.so.1 | grep NEEDED | grep -vE "
                                  "'lib(stdc..|m|gcc_s|c)[.]so|ld-linux' || :"});
  EXPECT_EQ(needs, "");
}

TEST_F(HostConsumer, TheInstalledToolTunesItsShippedSpecsByName) {
  unpack();
  fs::create_directory(path("app"));
  EXPECT_THAT(must({tool_, "specs"}),
              HasSubstr("my tools/share/tunewright/configs/host_axpy.yaml"));
  tune_and_export("host_axpy", {"--budget", "1", "--workload", "n=4096"});
  // What an install tuned is fresh in a checkout.
  EXPECT_THAT(must({tool_, "cache", "check", "app/tunings.twc",
                    fs::path(TUNEWRIGHT_SOURCE_DIR) / "configs"}),
              HasSubstr("0 of 1"));
}

}  // namespace
}  // namespace tunewright
