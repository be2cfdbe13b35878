#include "tuner/tune/binding.h"

#include <fmt/format.h>

#include "tests/support/scratch.h"

namespace tunewright {
namespace {

RankDevices seeing(const std::string& machine, const std::string& letters,
                   bool has_global_uuid = true) {
  RankDevices rank{machine};
  for (const char letter : letters)
    rank.visible.push_back(
        {.uuid = fmt::format("GPU-{}", letter), .has_global_uuid = has_global_uuid});
  return rank;
}

// "0:a 1:b"
std::string slots_of(const std::vector<RankDevices>& ranks,
                     const std::vector<std::string>& selectors = {}) {
  std::string text;
  for (const auto& [rank, device] : bind_devices(ranks, selectors))
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", rank, device.uuid.back());
  return text;
}

TEST(Binding, ARankTakesTheCardOfItsLocalRank) {
  EXPECT_EQ(slots_of({seeing("x", "abc")}), "0:a");
  EXPECT_EQ(
      slots_of({seeing("x", "abc"), seeing("y", "de"), seeing("x", "abc"), seeing("y", "de")}),
      "0:a 1:d 2:b 3:e");
}

TEST(Binding, CardsAreToldApartByUuidWhateverEachRankIsShown) {
  EXPECT_EQ(slots_of({seeing("x", "b"), seeing("x", "a"), seeing("x", "c")}), "0:b 1:a 2:c");
  EXPECT_EQ(slots_of({seeing("x", "ab"), seeing("x", "ba")}), "0:a 1:b");
  EXPECT_EQ(slots_of({seeing("container1", "ab"), seeing("container2", "ab")}), "0:a 1:b");
}

TEST(Binding, OpenclCardsOfTwoMachinesAreTwoWhateverTheirUuids) {
  EXPECT_EQ(slots_of({seeing("x", "a", false), seeing("y", "a", false)}), "0:a 1:a");
}

TEST(Binding, RanksNeverShareACard) {
  EXPECT_EQ(slots_of({seeing("x", "ab"), seeing("x", "ab"), seeing("x", "ab")}), "0:a 1:b");
  EXPECT_EQ(slots_of({seeing("x", "a"), seeing("x", "a")}, {"all"}), "0:a");
}

TEST(Binding, AProcessorIsOneDeviceForEachMachineAndNoStandInForAGpu) {
  const DeviceInfo processor{.uuid = "p", .is_cpu = true};
  EXPECT_EQ(slots_of({{"x", {processor}}, {"x", {processor}}, {"y", {processor}}}), "0:p 2:p");
  RankDevices both = seeing("x", "a");
  both.visible.push_back(processor);
  EXPECT_EQ(slots_of({both, both}), "0:a");
  EXPECT_EQ(slots_of({{"y", {processor}}, both}, {"all"}), "1:a");
  EXPECT_EQ(slots_of({both}, {"1"}), "0:p");
}

TEST(Binding, SelectedCardsAreDealtOut) {
  const std::vector ranks{seeing("x", "abc"), seeing("x", "abc"), seeing("y", "de")};
  EXPECT_EQ(slots_of(ranks, {"all"}), "0:a 0:c 1:b 2:d 2:e");
  EXPECT_EQ(slots_of(ranks, {"1"}), "0:b 2:e");
  EXPECT_EQ(slots_of(ranks, {"GPU-e", "GPU-c", "GPU-c"}), "0:c 2:e");
  EXPECT_THAT(error_of([&] { slots_of(ranks, {"2"}); }),
              ::testing::HasSubstr("'2' names no device"));
  EXPECT_THAT(error_of([&] { slots_of(ranks, {"GPU"}); }), ::testing::HasSubstr("more than one"));
}

TEST(Binding, ACoreRunsOneCompiler) {
  const std::vector<HostInfo> ranks{
      {"x", {0, 1, 2, 3}}, {"x", {0, 1, 2, 3}}, {"x", {4, 5, 6}}, {"y", {0}}, {"y", {0}}};
  EXPECT_THAT(share_cores(ranks), ::testing::ElementsAre(2, 2, 3, 1, 1));
}

}  // namespace
}  // namespace tunewright
