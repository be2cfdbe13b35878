// Which sizes are checked, and what follows from the findings.
#include <gmock/gmock.h>

#include "tests/support/context.h"
#include "tests/support/scratch.h"
#include "tuner/evaluate/trial_identity.h"
#include "tuner/space/probe_sizes.h"
#include "tuner/support/json.h"
#include "tuner/tune/axis_evidence.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

AxisProbes probes_of(const std::string& sizes, const char* size_of_buffer = "n") {
  const Scratch scratch;
  scratch.write("f.cpp", "");
  const Spec spec = read_test_spec(scratch.write(
      "spec.yaml",
      "{name: f, backend: host, source: f.cpp, function: f, parameters: "
      "{id: [0]}, workloads: {n: [" +
          sizes + "]}, arguments: [{name: y, type: f32, role: out, size: " + size_of_buffer +
          "}]}"));
  return {spec, spec.workloads[0], 0};
}

bool any_size(const Workload& /*workload*/) { return true; }

TEST(AxisProbes, SurroundTheTileAndTheTunedSize) {
  const AxisProbes probes = probes_of("65536");
  EXPECT_THAT(probes.small_values({std::int64_t{64}, std::int64_t{4}}, any_size),
              IsSupersetOf({0, 1, 7, 255, 257, 32769, 65535}));
  EXPECT_THAT(probes.step(0, any_size), ElementsAre(262144, 262147));
  EXPECT_THAT(probes.step(probes.step_count() - 1, any_size), ElementsAre(65537));
}

TEST(AxisProbes, MoveToTheMultiplesThatAreAllowed) {
  const auto allowed = [](const Workload& workload) {
    return to_integer(workload[0]) % 30000 == 0;
  };
  const AxisProbes probes = probes_of("120000");
  EXPECT_THAT(probes.small_values({}, allowed), ElementsAre(0, 30000, 90000));
  EXPECT_THAT(probes.step(0, allowed), ElementsAre(480000, 510000));
}

TEST(AxisProbes, MirrorANegativeFloat) {
  const AxisProbes probes = probes_of("-3.0", "1");
  EXPECT_THAT(probes.small_values({}, any_size), ElementsAre(-1.5, -1, 0));
  EXPECT_THAT(probes.step(0, any_size), ElementsAre(-12));
}

AxisEvidence evidence_of(const std::map<double, Finding>& findings) {
  AxisEvidence evidence(100);
  for (const auto& [value, finding] : findings) evidence.add(value, finding);
  return evidence;
}

TEST(AxisEvidence, AFailureOrAnUnmadeCheckEndsTheSpan) {
  using enum Finding;
  const AxisEvidence evidence = evidence_of(
      {{0, passed}, {1, unmade}, {7, passed}, {200, passed}, {300, failed}, {400, failed}});
  EXPECT_EQ(evidence.checked_interval(), (Interval{7, 200}));
  const auto stretches = evidence.failed_stretches({"n", "nearest", "integer"});
  ASSERT_EQ(stretches.size(), 1);
  EXPECT_EQ(stretches[0].interval, (Interval{201, HUGE_VAL}));
  EXPECT_EQ(stretches[0].failed_at, 300);
}

TEST(AxisEvidence, AFailureAmongPassesLeavesOnlyTheTunedValue) {
  using enum Finding;
  EXPECT_EQ(evidence_of({{1, passed}, {3, failed}, {99, passed}, {400, passed}}).checked_interval(),
            (Interval{100, 100}));
  EXPECT_EQ(evidence_of({{0, passed}, {3, failed}, {99, passed}, {400, passed}}).checked_interval(),
            (Interval{99, 400}));
}

// A change here makes every user measure every trial again.
TEST(TrialIdentity, KeepsItsFormAndItsKey) {
  const TrialIdentity identity{
      .kernel = "f",
      .workload = {{"n", std::int64_t{8}}},
      .configuration = NamedValues{{"id", true}},
      .device = {"cuda", "GPU", "sm_90", 132, 80},
      .build = "b ok",
      .call = {.code = {.file = "/left/out"},
               .shapes = {{.block = {32, 1, 1}}},
               .arguments = {{.name = "y",
                              .type = ScalarType::f32,
                              .role = Role::out,
                              .count = 8,
                              .content = {.first = 7}},
                             {.name = "n", .type = ScalarType::i32, .bits = 8}}}};
  EXPECT_EQ(
      compact_json(to_json(identity)),
      R"({"build":"b ok","call":{"arguments":[{"content":{"first":7,"kind":"constant"},"count":8,)"
      R"("name":"y","role":"out","type":"f32"},{"bits":8,"name":"n","role":"scalar","type":"i32"}],)"
      R"("launches":[{"block":[32,1,1],"grid":[1,1,1]}]},"configuration":{"id":true},)"
      R"("device":{"architecture":"sm_90","backend":"cuda","memory_bytes":80,"multiprocessors":132,)"
      R"("name":"GPU"},"identity":1,"kernel":"f","workload":{"n":8}})");
  EXPECT_EQ(key_of(identity), "b7323a95cab80f686d158762cd14cc83");
}

}  // namespace
}  // namespace tunewright
