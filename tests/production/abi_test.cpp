#include "tests/support/project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Abi : public Project {
 protected:
  Outcome run_with(const std::string& program, const std::string& library_folder) const {
    return run_program({"LD_LIBRARY_PATH=" + library_folder, TUNEWRIGHT_BUILD_DIR "/bin/" + program,
                        TUNEWRIGHT_SOURCE_DIR "/tests/golden/v1.twc"});
  }

  Outcome compare_with_baseline(const std::string& library) const {
    return run_program({TUNEWRIGHT_SOURCE_DIR "/scripts/abi", library});
  }

  const std::string today_ = TUNEWRIGHT_BUILD_DIR "/lib", grown_ = TUNEWRIGHT_GROWN_DIR;
};

TEST_F(Abi, AnOldProgramGetsDefaultsFromANewerLibraryWhichStaysInsideItsStructs) {
  const Outcome before = run_with("guarded_program", today_),
                after = run_with("guarded_program", grown_);
  EXPECT_EQ(before.out, "outputs=5 grid=8 hash=e\n");
  EXPECT_EQ(after.out, before.out + "read=42\n");
  EXPECT_EQ(before.status + after.status, 0);
}

TEST_F(Abi, ANewProgramUsesItsNewFieldsOrIsToldThatTheLibraryIsTooOld) {
  const Outcome matched = run_with("grown_program", grown_),
                too_old = run_with("grown_program", today_);
  EXPECT_EQ(matched.out, "outputs=5 grid=8 hash=e\nread=121\nwritten=121\n");
  EXPECT_THAT(too_old.out,
              AllOf(HasSubstr("host: 4 "),
                    HasSubstr("kernel: 4 the program was built with version 2 of tw_device"),
                    HasSubstr("update libtunewright_cache")));
  EXPECT_EQ(matched.status + too_old.status, 0);
}

TEST_F(Abi, TheLibraryEqualsItsBaselineWhichAGrownOneDoesNot) {
  const Outcome today = compare_with_baseline(today_ + "/libtunewright_cache.so.1");
  if (today.status == 3) GTEST_SKIP() << today.err;
  EXPECT_EQ(today.status, 0) << today.out << today.err;
  const Outcome grown = compare_with_baseline(grown_ + "/libtunewright_cache.so.1");
  EXPECT_EQ(grown.status, 1);
  EXPECT_THAT(grown.out, HasSubstr("int64_t grown"));
}

}  // namespace
}  // namespace tunewright
