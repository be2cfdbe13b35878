// A card with so little memory that the tuner's own use of it matters.
#include <fmt/format.h>

#include "tests/support/on_device.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

// The card has 24 MiB. A buffer of 2^20 words takes 4.
class SmallCard : public OnCuda<> {
 protected:
  static constexpr const char* kSmall = "CUDA_EMULATOR_MEMORY_MB=24 ";

  void SetUp() override {
    OnCuda<>::SetUp();
    if (IsSkipped()) return;
    const Json::Value card = devices_in(run(std::string(kSmall) + "devices --json"), "cuda").at(0);
    if (card["memory_bytes"].asInt64() != 24 << 20)
      GTEST_SKIP() << "this needs a device whose memory can be limited";
  }

  // `k<id>` asks for `scratch_mib`, runs `statements`, and copies x to y.
  Outcome tune_copy(const std::string& scratch_mib, const std::string& statements,
                    const std::string& workloads) const {
    write("k.cu", fmt::format(R"(#include <cstring>
template <int id> cudaError_t k(void* scratch, size_t& bytes, int* y, const int* x, int n, cudaStream_t stream) {{
  if (!scratch) return bytes = size_t({}) << 20, cudaSuccess;
  void* own;
  {}
  return cudaMemcpyAsync(y, x, 4 * size_t(n), cudaMemcpyDeviceToDevice, stream);
}}
void copy(int* y, const int* x, int n) {{ std::memcpy(y, x, 4 * size_t(n)); }})",
                              scratch_mib, statements));
    write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, template: [id],
      parameters: {id: [0, 1, 2]}, reference: {function: copy}, workloads: )" +
                           workloads + R"(,
      arguments: [{name: scratch, role: scratch, size: query}, {name: y, type: i32, size: n, role: out},
                  {name: x, type: i32, size: n, role: in}, {name: n, type: i32, value: n}]})");
    return run(std::string(kSmall) + "tune spec.yaml --db results.db --json");
  }
};

TEST_F(SmallCard, WorkloadsThatFitOneAtATimeGetAWinner) {
  const Outcome outcome = tune_copy(
      "6", "", "{n: {values: [2**19], match: exact}, kind: {values: [1, 2, 3], match: scored}}");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 9}}));
}

TEST_F(SmallCard, TheTunersCopiesMakeWayAndOnlyScratchThatCannotFitIsLeftOut) {
  const Outcome outcome =
      tune_copy("id == 0 ? 1 : id == 1 ? 12 : 20", "", "{n: {values: [2**20], match: exact}}");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 2}}));
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("could not try id=2.*for its scratch"));
}

TEST_F(SmallCard, AFunctionsOwnAllocationGetsTheSameRoom) {
  const Outcome outcome =
      tune_copy("1", "if (cudaMalloc(&own, id * 6 << 20)) return cudaErrorUnknown; cudaFree(own);",
                "{n: {values: [2**20], match: exact}}");
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 3}})) << outcome.err;
}

TEST_F(SmallCard, WhatOneVariantKeepsIsNotTheNextOnesFault) {
  const Outcome outcome = tune_copy(
      "1", "static const cudaError_t kept = cudaMalloc(&own, 14 << 20); if (kept) return kept;",
      "{n: 64}");
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 3}})) << outcome.err;
}

TEST_F(SmallCard, AWorkloadThatCannotFitFailsNoTrial) {
  const Outcome outcome = tune_copy("1", "", "{n: 2**22}");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("n=4194304"));
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "0");
}

}  // namespace
}  // namespace tunewright
