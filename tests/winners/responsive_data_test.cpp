// Checks that could not fail.
#include "tests/winners/three_variants.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ResponsiveData = ThreeVariants;

TEST_F(ResponsiveData, AMaximumThatSkipsTheLastElementIsCaught) {
  const auto maximum = [](const char* end) {
    return fmt::format(
        "int most = 0; for (long i = 0; i < {}; ++i) most = x[i] > most ? x[i] : most; *y = most;",
        end);
  };
  write_variants(maximum("n - (n > 500)"), maximum("n"), maximum("n"));
  replace_in("f.cpp", "void f(float* y, const float* x", "void f(int* y, const unsigned char* x");
  write_spec("", "100000");
  replace_in("spec.yaml", "y, type: f32, size: n", "y, type: i32, size: 1");
  replace_in("spec.yaml", "x, type: f32", "x, type: u8");
  EXPECT_EQ(tune().result()["best"]["id"], 2);
  EXPECT_THAT(trials_by("id", "message").at("1"), HasSubstr("outlier"));
}

TEST_F(ResponsiveData, OutputsThatIgnoreTheInputsStopTheRunBeforeTheSearch) {
  const std::string ones = "for (long i = 0; i < n; ++i) y[i] = x[i] < 5;";
  write_variants(ones, ones, ones);
  write_spec("");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("'y' is the same for all inputs"), HasSubstr("`fill: ")));
  EXPECT_EQ(trials_by("id").size(), 1);
  EXPECT_EQ(tune().status, 2);
}

TEST_F(ResponsiveData, AToleranceThatLetsZerosPassIsRefused) {
  write_variants("for (long i = 0; i < n; ++i) y[i] = 0;");
  write_spec();
  replace_in("spec.yaml", "role: out", "role: out, tolerance: {absolute: 10}");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("spec.yaml:9"), HasSubstr("all zeros would pass"),
                                 HasSubstr("`tolerance: ")));
}

TEST_F(ResponsiveData, ADefaultThatLeavesOutputsUnwrittenAtSomeSizesHasFailedThere) {
  const std::string whole_tiles = "twice(y, x, n / 8 * 8);";
  write_variants(whole_tiles, whole_tiles, whole_tiles);
  write_spec("", "1024");
  EXPECT_THAT(tune().err, HasSubstr("leaves outputs unwritten"));
  export_cache();
  EXPECT_EQ(served(1024), "1");
  EXPECT_EQ(served(1001), "unsupported");
  write_spec("", "1001");
  EXPECT_EQ(tune().status, 1);
}

TEST_F(ResponsiveData, OutputsWithRoomToSpareAtEverySizeAreNoFailure) {
  const std::string filter = "for (long i = 0; i < n; ++i) if (x[i] > 0.5f) *y++ = x[i];";
  write_variants(filter, filter, filter);
  write_spec("");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.result()["best"]["id"], 1);
  EXPECT_EQ(outcome.result()["failures"].size(), 0) << outcome.err;
}

}  // namespace
}  // namespace tunewright
