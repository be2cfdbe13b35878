// What a user is told of code that does not compile.
#include "tests/projects/kernel_project.h"
#include "tuner/compile/diagnostics.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class CompileErrors : public KernelProject {
 protected:
  std::string message() const { return compile_error(run("compile spec.yaml --json")); }
};

TEST_F(CompileErrors, TheUsersFirstErrorComesFirst) {
  write_kernel(
      "#warning noise\ntemplate <int v> void k(float* y, const float*, int) {\n static_assert(v > "
      "0, \"too small\");\n}",
      kYXN);
  const std::string text = message();
  EXPECT_THAT(text.substr(0, text.find('\n')), mentions("k.cpp:3", "too small"));
  EXPECT_THAT(text, AllOf(Not(HasSubstr("noise")), Not(HasSubstr("tunewright_")),
                          Not(HasSubstr(".generated"))));
}

TEST_F(CompileErrors, AMissingHeaderIsNamedAndNotWhatFollowsFromIt) {
  write_kernel(
      "#include <absent.h>\ntemplate <int v> void k(float* y, const float*, int) { *y = ABSENT; }",
      std::string("defines: [{UNUSED: 1}]") + kYXN);
  EXPECT_THAT(message(), AllOf(HasSubstr("absent.h"), Not(HasSubstr("ABSENT"))));
}

TEST_F(CompileErrors, ACallThatDoesNotFitIsSpelledOut) {
  write_kernel("template <int v> void k(float* y, int n) {}", kYXN);
  EXPECT_THAT(
      message(),
      StartsWith("error: the spec needs a function k(float* y, const float* x, int32_t n)"));
  EXPECT_THAT(message(), Not(HasSubstr("tunewright_")));
}

TEST_F(CompileErrors, StatisticsNeverHideTheCause) {
  EXPECT_EQ(
      explain_errors(
          "ptxas info    : 0 bytes gmem\nptxas info    : Function properties for k\n"
          "    0 bytes stack frame, 0 bytes spill stores\nptxas error   : too much shared data\n"),
      "ptxas error   : too much shared data\n");
}

TEST_F(CompileErrors, GeneratedCodeIsCleanUnderTheStrictestWarnings) {
  write("k.cpp",
        "template <int w> static void k(float* y, const float* x, int n) { for (int i = 0; i < n; "
        "++i) y[i] = x[i] + 0 * v; }\n");
  write("spec.yaml",
        std::string(
            "name: k\nbackend: host\nsource: k.cpp\nfunction: k\ntemplate: [v]\ndefines: [v]\n"
            "workloads: {n: 100}\nparameters: {v: [0, 1]}\n"
            "flags: -Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion "
            "-Wold-style-cast -Wcast-qual "
            "-Wmissing-declarations -Wuseless-cast -Weffc++ -Wundef -Wpadded -Wfloat-equal "
            "-Wunused-macros -Wnamespaces") +
            kYXN);
  EXPECT_EQ(statuses(), "0:ok 1:ok") << message();
}

TEST_F(CompileErrors, VerboseShowsEachCommandAndKeepLeavesItsFiles) {
  write_kernel(
      "#warning noise\ntemplate <int v> void k(float* y, const float* x, int) { *y = *x; }", kYXN);
  EXPECT_THAT(run("compile spec.yaml").err, Not(HasSubstr("noise")));
  EXPECT_THAT(run("compile spec.yaml --verbose --keep kept").err,
              mentions("batch.cpp", "-O3", "noise"));
  const fs::path kept = *fs::directory_iterator(path("kept"));
  EXPECT_THAT(read_file(kept / "calls.generated"), HasSubstr("k<"));
  EXPECT_THAT(read_file(kept / "commands.log"), StartsWith("$ "));
}

}  // namespace
}  // namespace tunewright
