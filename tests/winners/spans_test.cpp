// A winner is served only where it was checked, and a failure nowhere near where it was seen.
#include "tests/winners/three_variants.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

class Spans : public ThreeVariants {
 protected:
  std::string span_after_tuning(int result = 0) const {
    const Outcome outcome = tune();
    EXPECT_EQ(export_cache().status, 0) << outcome.err;
    return compact_json(outcome.result(result)["span"]["axes"]);
  }
};

TEST_F(Spans, ReachFromZeroToFourTimesTheLargestSize) {
  write_variants(kDouble);
  write_spec(kReference, "1024");
  EXPECT_EQ(span_after_tuning(), R"({"n":[0,4099]})");
  EXPECT_EQ(served(0), "1");
  EXPECT_EQ(served(4099), "1");
  EXPECT_EQ(served(4100), "default");
}

TEST_F(Spans, MeetBetweenTwoTunedSizes) {
  write_variants(kDouble);
  write_spec(kReference, "64, 16384");
  EXPECT_EQ(span_after_tuning(), R"({"n":[0,1027]})");
}

TEST_F(Spans, AreWidenedByStatedWorkloads) {
  write_variants(kDouble);
  write_spec(std::string(kReference) + "\nverify: {workloads: {n: [30001]}}");
  EXPECT_EQ(span_after_tuning(), R"({"n":[0,30001]})");
}

TEST_F(Spans, AreCheckedAtTheMultiplesThatTheSpecRequires) {
  write_variants("twice(y, x, n / 8192 * 8192);");
  write_spec(std::string(kReference) + "\nrequires: [n % 4096 == 0]", "16384");
  EXPECT_EQ(tune().result()["best"]["id"], 2);
}

TEST_F(Spans, EndBelowAnOverflow) {
  write_variants("twice(y, x, n % 4096);");
  write_spec(kReference, "1536");
  EXPECT_EQ(span_after_tuning(), R"({"n":[0,3075]})");
  EXPECT_EQ(served(4097), "default");
}

TEST_F(Spans, LeaveOutTheEmptySizeIfOnlyThatFails) {
  write_variants("long i = 0; do y[i] = 2 * x[i]; while (++i < n);");
  write_spec();
  span_after_tuning();
  EXPECT_EQ(served(1), "1");
  EXPECT_EQ(served(0), "default");
}

TEST_F(Spans, EndWhereTheReferenceCouldNotRun) {
  write_variants(kDouble);
  write("f.cpp", read("f.cpp") +
                     "void small(float* y, const float* x, long n) { if (n > 2100) std::abort(); "
                     "twice(y, x, n); }");
  write_spec("reference: {function: small}", "1024");
  EXPECT_EQ(span_after_tuning(), R"({"n":[0,2051]})");
}

TEST_F(Spans, CoverAnAxisThatSizesNoBuffer) {
  write_variants("for (long i = 0; i < n; ++i) y[i] = steps / 4 * 4 * x[i];",
                 "for (long i = 0; i < n; ++i) y[i] = steps * x[i];", "std::abort();");
  replace_in("f.cpp", "void f(float* y, const float* x, long n",
             "void f(float* y, const float* x, long n, int steps");
  write_spec("  - {name: steps, type: i32, value: steps}", "1024], steps: [8");
  EXPECT_EQ(span_after_tuning(), R"({"n":[0,4099],"steps":[8,8]})");
}

TEST_F(Spans, AFailedDefaultMakesItsSizesUnsupported) {
  const std::string short_count = "twice(y, x, n % 4096);";
  write_variants(short_count, short_count, short_count);
  write_spec(kReference, "512, 5000");
  EXPECT_EQ(tune().status, 1);
  export_cache();
  EXPECT_EQ(served(600), "1");
  for (const long n : {4096, 5000, 100000}) EXPECT_EQ(served(n), "unsupported") << n;
  EXPECT_THAT(run("cache query tunings.twc f n=4500").out,
              HasSubstr("the default failed at n=5000"));
}

TEST_F(Spans, AWinnerThatPassedTakesThePlaceOfAFailedDefault) {
  write_variants(kDouble, "twice(y, x, n / 4 * 4);");
  write_spec();
  span_after_tuning();
  EXPECT_EQ(served(7), "1");
  EXPECT_EQ(served(100001), "unsupported");
}

TEST_F(Spans, AScalarThatDoesNotFitItsTypeIsUnsupported) {
  write_variants(kDouble);
  write_spec();
  replace_in("spec.yaml", "type: i64", "type: i32");
  span_after_tuning();
  EXPECT_EQ(served(INT32_MAX), "default");
  EXPECT_EQ(served(INT32_MAX + 1L), "unsupported");
}

}  // namespace
}  // namespace tunewright
