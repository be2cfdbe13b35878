// Variants that pass every trial, and would still be wrong in production.
#include "tests/winners/three_variants.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

struct HiddenFault {
  const char* name;
  const char* body;
  const char* message;

  friend std::ostream& operator<<(std::ostream& out, const HiddenFault& fault) {
    return out << fault.name;
  }
};

class Audit : public ThreeVariants, public ::testing::WithParamInterface<HiddenFault> {};

TEST_P(Audit, RejectsTheVariantAndSaysWhy) {
  write_variants(GetParam().body);
  write_spec();
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.result()["best"]["id"], 2) << outcome.err;
  EXPECT_THAT(trials_by("id", "message").at("1"), HasSubstr(GetParam().message));
  EXPECT_NE(trials_by("id").at("1"), "ok");
  const Outcome again = tune();
  EXPECT_EQ(again.counts(), Counts());
  EXPECT_EQ(again.result()["best_ms"], outcome.result()["best_ms"]);
}

INSTANTIATE_TEST_SUITE_P(
    , Audit,
    ::testing::Values(
        HiddenFault{"KeepsItsFirstInput",
                    "static float* kept; static long size; if (size != n) { kept = new float[size "
                    "= n]; twice(kept, x, n); }"
                    "for (long i = 0; i < n; ++i) y[i] = kept[i];",
                    "new data in the same buffers"},
        HiddenFault{"KeepsItsFirstAddress", "static float* const kept = y; twice(kept, x, n);",
                    "new addresses"},
        HiddenFault{"ReadsItsOutputFirst",
                    "for (long i = 0; i < n; ++i) y[i] = std::fmax(y[i], 2 * x[i]);",
                    "`clear: true`"},
        HiddenFault{"NeedsAlignedPointers",
                    "twice(y, x, n - (reinterpret_cast<std::uintptr_t>(x) % 16 != 0));",
                    "`alignment: 16` to 'x'"},
        HiddenFault{"ReadsPastTheEnd", "twice(y, x, n); (void)*(volatile const float*)(x + n);",
                    "end at an unmapped page"},
        HiddenFault{"ReadsBeforeTheStart", "twice(y, x, n); (void)*(volatile const float*)(x - 1);",
                    "start at an unmapped page"},
        HiddenFault{"CountsItsCallsInAByte",
                    "static unsigned char calls; twice(y, x, n - (++calls == 0));", "y"},
        HiddenFault{"SizesItselfByTheFirstCall",
                    "static long most; if (most == 0) most = n; twice(y, x, n < most ? n : most);",
                    "at n=2"},
        HiddenFault{"NeverShrinks", "static long most; if (n >= most) twice(y, x, most = n);",
                    "after larger sizes"},
        HiddenFault{"DropsItsTail", "twice(y, x, n / 4 * 4);", "`constraints: [n % 4 == 0]`"}));

using Alignment = ThreeVariants;
constexpr const char* kNeeds16 =
    "twice(y, x, n - (reinterpret_cast<std::uintptr_t>(x) % 16 != 0));";

TEST_F(Alignment, APromiseLetsARejectedVariantWin) {
  write_variants(kNeeds16);
  write_spec();
  ASSERT_EQ(tune().result()["best"]["id"], 2);
  write_spec(kReference, "1000", ", alignment: 16");
  const Json::Value result = tune().result();
  EXPECT_EQ(result["best"]["id"], 1);
  EXPECT_EQ(compact_json(result["alignment"]), R"({"x":16,"y":16})");
}

TEST_F(Alignment, WhatTheDefaultNeedsIsAssumedAndTheLauncherEnforcesIt) {
  write_variants(kNeeds16, kNeeds16);
  write_spec();
  const Json::Value result = tune().result();
  EXPECT_EQ(result["best"]["id"], 1);
  EXPECT_EQ(compact_json(result["alignment"]), R"({"x":16})");
  write("main.cpp", R"(#include <cstdio>
#include "tunings.hpp"
int main() {
  alignas(16) static float y[1001], x[1001];
  for (const int offset : {0, 1}) std::puts(match_name(tunewright::tunings::f::launch({1000}, y, x + offset, 1000).match));
})");
  ASSERT_EQ(
      run("export --db results.db --spec spec.yaml -o tunings.hpp --object variants.o").status, 0);
  ASSERT_EQ(run_program({"c++", "-std=c++17", "main.cpp", "variants.o"}).status, 0);
  EXPECT_EQ(run_program({"./a.out"}).out, "exact\nunsupported\n");
}

using FreshProcess = ThreeVariants;

TEST_F(FreshProcess, AVariantCannotLeanOnATableThatAnotherFilled) {
  write_variants("for (long i = 0; i < n; ++i) y[i] = factor * x[i];",
                 "factor = 2; twice(y, x, n);");
  write("f.cpp", "inline float factor;\n" + read("f.cpp"));
  write_spec();
  EXPECT_EQ(tune("--jobs 1").result()["best"]["id"], 2);
}

TEST_F(FreshProcess, ABufferOfAnotherTypeThanItsParameterIsRefused) {
  write_variants(kDouble);
  write_spec("");
  replace_in("spec.yaml", "x, type: f32", "x, type: i32");
  const Outcome outcome = tune();
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the spec needs a function f(float* y, const int32_t* x"));
}

}  // namespace
}  // namespace tunewright
