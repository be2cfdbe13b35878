#include <limits>
#include <random>

#include "tests/support/scratch.h"
#include "tuner/judge/patterns.h"
#include "tuner/judge/statistics.h"
#include "tuner/judge/stopping.h"

namespace tunewright {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

class FloatType : public ::testing::TestWithParam<ScalarType> {
 protected:
  static Encoding encoding() { return encoding_of(GetParam()); }

  static bool matches(double actual, double expected, double largest = 1) {
    return element_matches(encode_float(actual, encoding()), encode_float(expected, encoding()),
                           encoding(), default_tolerance(GetParam(), largest));
  }
};

INSTANTIATE_TEST_SUITE_P(All, FloatType,
                         ::testing::Values(ScalarType::f16, ScalarType::bf16, ScalarType::f32,
                                           ScalarType::f64),
                         [](const auto& each) {
                           return std::string(tunewright::info(each.param).name);
                         });

TEST_P(FloatType, NanMatchesOnlyNan) {
  EXPECT_FALSE(matches(kNan, 1));
  EXPECT_FALSE(matches(1, kNan));
  EXPECT_FALSE(matches(kNan, kInfinity));
  EXPECT_TRUE(matches(-kNan, kNan));
}

TEST_P(FloatType, AnInfinityMatchesOnlyItself) {
  EXPECT_TRUE(matches(kInfinity, kInfinity));
  EXPECT_FALSE(matches(-kInfinity, kInfinity));
  EXPECT_FALSE(matches(60000, kInfinity));
  EXPECT_FALSE(matches(kInfinity, 60000));
}

TEST_P(FloatType, TheZerosMatchEachOther) { EXPECT_TRUE(matches(-0.0, 0.0, 0)); }

TEST_P(FloatType, ANegativeReferenceHasTheSameTolerance) {
  const std::uint64_t expected = encode_float(-100, encoding());
  EXPECT_TRUE(
      element_matches(expected + 1, expected, encoding(), default_tolerance(GetParam(), 1)));
  EXPECT_FALSE(matches(-110, -100));
  EXPECT_FALSE(matches(100, -100));
}

TEST_P(FloatType, ZerosDoNotPassForTinyOutputs) { EXPECT_FALSE(matches(0, 1e-6, 1e-6)); }

TEST_P(FloatType, PoisonIsANanThatMatchesNoOther) {
  const std::uint64_t poison = float_poison(encoding()), nan = encode_float(kNan, encoding());
  EXPECT_TRUE(std::isnan(decode(poison, encoding())));
  EXPECT_FALSE(element_matches(poison, nan, encoding(), {1, 1}));
  EXPECT_FALSE(element_matches(nan, poison, encoding(), {1, 1}));
}

TEST_P(FloatType, AUniformFillSpansItsRangeButExcludesTheTop) {
  const Pattern pattern = range_pattern(0.1, 1.0, GetParam(), 3);
  double least = kInfinity, most = -kInfinity;
  for (int i = 0; i < 20'000; ++i) {
    least = std::min(least, decode(element_of(pattern, i), encoding()));
    most = std::max(most, decode(element_of(pattern, i), encoding()));
  }
  EXPECT_THAT(least, ::testing::AllOf(::testing::Ge(0.1), ::testing::Lt(0.11)));
  EXPECT_THAT(most, ::testing::AllOf(::testing::Gt(0.99), ::testing::Lt(1.0)));
}

TEST(ShortFloats, EveryValueRoundTripsAndTiesGoToEven) {
  for (const ScalarType type : {ScalarType::f16, ScalarType::bf16}) {
    const Encoding encoding = encoding_of(type);
    for (std::uint64_t bits = 0; std::isfinite(decode(bits + 1, encoding)); ++bits) {
      const double value = decode(bits, encoding), tie = (value + decode(bits + 1, encoding)) / 2;
      ASSERT_EQ(encode_float(-value, encoding), bits | 0x8000);
      ASSERT_EQ(encode_float(tie, encoding), bits + bits % 2);
      ASSERT_EQ(encode_float(std::nextafter(tie, kInfinity), encoding), bits + 1);
    }
  }
}

TEST(ShortFloats, ScalarsHaveTheirKnownBits) {
  EXPECT_EQ(encode_value(0.1, ScalarType::f16), 0x2e66);
  EXPECT_EQ(encode_value(0.1, ScalarType::bf16), 0x3dcd);
  EXPECT_EQ(encode_value(std::int64_t{65504}, ScalarType::f16), 0x7bff);
  EXPECT_THROW(encode_value(std::int64_t{65520}, ScalarType::f16), ExpressionError);
}

TEST(Integers, AreExactEvenWhereDoublesAreNot) {
  EXPECT_FALSE(element_matches(1ULL << 62, (1ULL << 62) + 1, encoding_of(ScalarType::u64), {}));
  EXPECT_TRUE(element_matches(0xff, 1, encoding_of(ScalarType::i8), {.absolute = 2}));
  EXPECT_THROW(encode_value(std::int64_t{-1}, ScalarType::u32), ExpressionError);
}

TEST(Entropy, SetsTheOddsOfEachBit) {
  for (const auto& [entropy, odds] :
       {std::pair{1.0, 0.5}, {0.544, 0.125}, {0.201, 0.03125}, {0.0, 0.0}}) {
    const Pattern pattern = entropy_pattern(entropy, ScalarType::u64, 1);
    int ones = 0;
    for (int i = 0; i < 4000; ++i) ones += std::popcount(element_of(pattern, i));
    EXPECT_NEAR(ones / (64.0 * 4000), odds, 0.004);
  }
}

TEST(Statistics, HaveTheirTextbookValues) {
  EXPECT_EQ(median(std::vector{4.0, 1.0, 100.0, 2.0}), 3);
  EXPECT_DOUBLE_EQ(geometric_mean(std::vector{2.0, 8.0}), 4);
  EXPECT_DOUBLE_EQ(sign_test(9, 10), 11.0 / 1024);
}

TEST(Stopping, SteadySamplesStopSoonAndNoisyOnesWhenTimeIsUp) {
  std::vector<double> noisy(20);
  for (std::size_t i = 0; i < noisy.size(); ++i) noisy[i] = 1 + 0.1 * static_cast<double>(i);
  EXPECT_FALSE(has_enough_samples(std::vector(9, 1.0), 0, kInfinity));
  EXPECT_TRUE(has_enough_samples(std::vector(10, 1.0), 0, kInfinity));
  EXPECT_FALSE(has_enough_samples(noisy, 0, kInfinity));
  EXPECT_TRUE(has_enough_samples(noisy, 1, kInfinity));
  EXPECT_TRUE(has_enough_samples(std::vector(3, 1.0), 0.5, 0.5));
  EXPECT_FALSE(has_enough_samples(std::vector(3, 1.0), 0.5, 1));
}

TEST(Stopping, TheClearerALossTheFewerSamplesItTakes) {
  EXPECT_TRUE(has_enough_samples(std::vector{3.0}, 3, 1));
  EXPECT_FALSE(has_enough_samples(std::vector{0.03}, 0.03, 0.01));
  EXPECT_TRUE(has_enough_samples(std::vector{0.03, 0.03}, 0.06, 0.01));
  EXPECT_FALSE(has_enough_samples(std::vector{0.015, 0.015}, 0.03, 0.01));
  EXPECT_FALSE(has_enough_samples(std::vector{0.09, 0.09, 0.011}, 0.2, 0.01));
  // Samples that cost next to nothing are taken all the same.
  EXPECT_FALSE(has_enough_samples(std::vector(3, 3e-6), 1e-4, 1e-6));
}

TEST(Stopping, ALoserWithOneDisturbedSampleOfTwoGetsAThird) {
  EXPECT_FALSE(has_enough_samples(std::vector{1e-4, 4e-3}, 0.005, 1e-6));
  EXPECT_TRUE(has_enough_samples(std::vector{1e-4, 4e-3, 1e-4}, 0.005, 1e-6));
}

// Under 5% of noise, drift, and spikes in one round of ten.
int duels_won(double challenger_time, int duels) {
  std::mt19937 random(5);
  std::normal_distribution<double> noise(1, 0.05);
  int won = 0;
  for (int duel = 0; duel < duels; ++duel) {
    std::vector<double> challenger, incumbent;
    Verdict verdict = Verdict::undecided;
    for (double drift = 1; verdict == Verdict::undecided; drift += 0.01) {
      const auto disturbed = [&](double time) {
        const double spike = random() % 20 == 0 ? 5 : 1;
        return time * drift * spike * noise(random);
      };
      challenger.push_back(disturbed(challenger_time));
      incumbent.push_back(disturbed(1));
      verdict = judge_duel(challenger, incumbent, {.relative = 0.01}, 0);
    }
    won += verdict == Verdict::beaten ? 1 : 0;
  }
  return won;
}

TEST(Duel, LuckWinsUnderOneInAThousandEvenAtTheMargin) { EXPECT_LT(duels_won(0.99, 10'000), 10); }

TEST(Duel, ARealGainWins) { EXPECT_GT(duels_won(0.9, 1000), 980); }

}  // namespace
}  // namespace tunewright
