#include "kernels/host/axpy.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "kernels/host/reference.h"
#include "tests/kernels/host/guarded_array.h"

namespace tunewright::host {
namespace {

using Bits = std::uint16_t;
using Halves = std::vector<Bits>;

_Float16 value_of(Bits bits) { return std::bit_cast<_Float16>(bits); }
Bits bits_of(float value) { return std::bit_cast<Bits>(static_cast<_Float16>(value)); }

Halves random_halves(std::size_t n, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  Halves halves(n);
  for (Bits& half : halves) half = bits_of(uniform(random));
  return halves;
}

Halves expected_axpy(Halves y, const Halves& x, Bits a) {
  for (std::size_t i = 0; i < y.size(); ++i) {
    _Float16 result = value_of(y[i]);
    const _Float16 operand = value_of(x[i]);
    reference_axpy(&result, &operand, value_of(a), 1);
    y[i] = std::isnan(static_cast<float>(result)) ? 0xffff : std::bit_cast<Bits>(result);
  }
  return y;
}

struct Configuration {
  const char* name;
  void (*run)(Bits*, const Bits*, Bits, std::int64_t);
};

std::ostream& operator<<(std::ostream& stream, const Configuration& configuration) {
  return stream << configuration.name;
}

class Axpy : public testing::TestWithParam<Configuration> {
 protected:
  static void expect_matches_reference(const Halves& y, const Halves& x, Bits a,
                                       std::size_t y_offset = 0, std::size_t x_offset = 0) {
    SCOPED_TRACE(testing::Message() << "n " << y.size() << ", bits of a " << a << ", offsets "
                                    << y_offset << " and " << x_offset);
    GuardedArray<Bits> ys(y, y_offset);
    GuardedArray<Bits> xs(x, x_offset);
    GetParam().run(ys.data(), xs.data(), a, static_cast<std::int64_t>(y.size()));
    EXPECT_EQ(ys.values(), expected_axpy(y, x, a));
    EXPECT_EQ(xs.values(), x);
    EXPECT_TRUE(ys.guards_intact());
    EXPECT_TRUE(xs.guards_intact());
  }
};

// Every value in configs/host_axpy.yaml, and the limits that the spec leaves out.
INSTANTIATE_TEST_SUITE_P(
    Space, Axpy,
    testing::Values(Configuration{"portable", axpy<Bits, false>},
                    Configuration{"plain", axpy<Bits>},
                    Configuration{"two_streams", axpy<Bits, true, 4, 2, 1024>},
                    Configuration{"four_streams", axpy<Bits, true, 1, 4, 512>},
                    Configuration{"eight_streams", axpy<Bits, true, 2, 8, 4096>},
                    Configuration{"three_long_streams", axpy<Bits, true, 16, 3, 100>}));

TEST_P(Axpy, MatchesTheReferenceAtAwkwardSizes) {
  for (const std::size_t n : {0, 1, 7, 8, 9, 31, 32, 33, 255, 256, 257, 767, 768, 4096, 10'007}) {
    expect_matches_reference(random_halves(n, 1), random_halves(n, 2), bits_of(0.3F));
  }
}

TEST_P(Axpy, AcceptsUnalignedArrays) {
  const Halves y = random_halves(1003, 1);
  const Halves x = random_halves(1003, 2);
  for (std::size_t offset = 0; offset < 32; ++offset) {
    expect_matches_reference(y, x, bits_of(-1.7F), offset, (5 * offset + 1) % 32);
  }
}

TEST_P(Axpy, GivesTheReferenceBitsForEveryHalf) {
  Halves x(65'536);
  std::iota(x.begin(), x.end(), 0);
  Halves y = x;
  std::shuffle(y.begin(), y.end(), std::mt19937(1));
  for (const float a : {0.3F, -1000.0F}) expect_matches_reference(y, x, bits_of(a));
}

TEST_P(Axpy, GivesTheReferenceBitsForEveryTripleOfSpecialValues) {
  // Zeros, subnormals, ones, the largest values, infinities, and quiet and signalling NaNs.
  const Halves specials = {0x0000, 0x8000, 0x0001, 0x83ff, 0x0400, 0x3c00, 0xbc00,
                           0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7e00, 0xfe55, 0x7c01};
  Halves y;
  Halves x;
  for (const Bits special : specials) {
    y.insert(y.end(), specials.size(), special);
    x.insert(x.end(), specials.begin(), specials.end());
  }
  for (const Bits a : specials) expect_matches_reference(y, x, a);
}

TEST_P(Axpy, DoesNotRoundTheProductToAHalf) {
  // (1 + 2^-10)^2 - (1 + 2^-9) is 2^-20, all of which a rounded product would lose.
  const Bits a = bits_of(1 + 0x1p-10F);
  const Halves x(9, a);
  Halves y(9, bits_of(-1 - 0x1p-9F));
  GetParam().run(y.data(), x.data(), a, 9);
  EXPECT_EQ(y, Halves(9, bits_of(0x1p-20F)));
}

TEST_P(Axpy, AllowsXToBeY) {
  Halves y = random_halves(1003, 1);
  const Halves expected = expected_axpy(y, y, bits_of(0.3F));
  GetParam().run(y.data(), y.data(), bits_of(0.3F), 1003);
  EXPECT_EQ(y, expected);
}

TEST_P(Axpy, DoesNothingForANegativeSize) {
  Bits y = bits_of(1);
  GetParam().run(&y, &y, y, -1);
  EXPECT_EQ(y, bits_of(1));
}

// Not a typed test, since that needs typeid(_Float16), which GCC 12 cannot link.
template <class Half>
void expect_read_as_binary16() {
  const auto half = [](float value) { return std::bit_cast<Half>(bits_of(value)); };
  // The leading byte puts a type with no alignment of its own at an odd address.
  struct alignas(2) {
    char before = 0;
    std::array<Half, 41> elements;
  } y, x;
  y.elements.fill(half(0.5F));
  x.elements.fill(half(-3));
  axpy(y.elements.data(), x.elements.data(), half(2), 41);
  for (const Half& result : y.elements) EXPECT_EQ(std::bit_cast<Bits>(result), bits_of(-5.5F));
}

TEST(AxpyTypes, AcceptsFloat16) { expect_read_as_binary16<_Float16>(); }
TEST(AxpyTypes, AcceptsTwoBytesAtAnOddAddress) { expect_read_as_binary16<std::array<char, 2>>(); }

}  // namespace
}  // namespace tunewright::host
