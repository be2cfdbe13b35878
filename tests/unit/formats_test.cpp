#include "tests/support/scratch.h"
#include "tuner/compile/batch.h"
#include "tuner/device/npy.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::int32_t> read_integers(const std::string& content) {
  const Scratch scratch;
  const std::vector<std::byte> bytes = read_npy(scratch.write("x.npy", content), ScalarType::i32);
  const auto* first = reinterpret_cast<const std::int32_t*>(bytes.data());
  return {first, first + bytes.size() / 4};
}

TEST(Npy, ReadsAnyTypeByteOrderAndLayout) {
  const auto expected = ElementsAre(1, 2, 3, 4, 5, -6);
  EXPECT_THAT(read_integers(npy_file<std::int64_t>("<i8", "(6,)", {1, 2, 3, 4, 5, -6})), expected);
  EXPECT_THAT(read_integers(npy_file<double>("<f8", "(2, 3)", {1, 4, 2, 5, 3, -6}, true)),
              expected);
  EXPECT_THAT(read_integers(npy_file<std::uint8_t>(">i2", "()", {1, 2})), ElementsAre(258));
}

TEST(Npy, RefusesWhatItWouldMisread) {
  const auto error_for = [](const std::string& content) {
    return error_of([&] { read_integers(content); });
  };
  EXPECT_THAT(error_for(npy_file<double>("<f8", "(1,)", {0.5})), HasSubstr("not a whole number"));
  EXPECT_THAT(error_for(npy_file<double>("<f8", "(2,)", {1})), HasSubstr("cut short"));
  EXPECT_THAT(error_for(npy_file<double>("<c8", "(1,)", {1})), HasSubstr("complex numbers"));
  EXPECT_THAT(error_for(npy_file<double>("<M8", "(1,)", {1})), HasSubstr("'<M8'"));
  EXPECT_THAT(error_for(npy_file<double>("<f8", "(n,)", {1})), HasSubstr("its shape"));
  EXPECT_THAT(error_for("1,2,3,4,5,6"), HasSubstr("not a .npy file"));
}

TEST(MakeRule, UndoesACompilersEscapes) {
  EXPECT_THAT(read_make_rule("batch.o: a.h /my\\ files/b\\#$$.h \\\n c.h\n"),
              ElementsAre("a.h", "/my files/b#$.h", "c.h"));
}

TEST(FailedBatch, IsSplitAtItsSuspectsOrElseInHalves) {
  using Groups = std::vector<std::vector<std::size_t>>;
  EXPECT_EQ(split_batch({Status::compile_failed, "variant_2.generated:3: required from here"}, 4),
            (Groups{{2}, {0, 1, 3}}));
  EXPECT_EQ(split_batch({Status::compile_failed, "ptxas error"}, 4), (Groups{{0, 1}, {2, 3}}));
  EXPECT_EQ(split_batch({Status::timed_out}, 3), (Groups{{0}, {1}, {2}}));
}

}  // namespace
}  // namespace tunewright
