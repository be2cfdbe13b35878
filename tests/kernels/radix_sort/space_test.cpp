// The sort's specs must be able to find what CCCL ships, and what CCCL's own search found.
#include "tuner/space/space.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "cccl_policies.h"
#include "tests/support/context.h"

namespace tunewright::test {
namespace {

using ::testing::HasSubstr;

// Of sm_80, sm_90 and sm_100, sm_80 has the least shared memory for a block.
NamedValues smallest_device() { return {{"max_shared_bytes", std::int64_t{163} * 1024}}; }

Spec shipped_spec(const std::string& name) {
  return read_test_spec(std::string(TUNEWRIGHT_CONFIGS) + "/" + name + ".yaml");
}

std::vector<CcclPolicy> policies_of(const NamedValues& workload) {
  const Value* value = find_value(workload, "V");
  return cccl_policies(to_text(*find_value(workload, "T")),
                       value != nullptr ? to_text(*value) : "");
}

// In the order of the specs. Stock CUB sets no cap on registers.
NamedValues parameters_of(const CcclPolicy& policy) {
  return {{"threads", policy.threads},
          {"items", policy.items},
          {"blocks", 0},
          {"bits", policy.bits},
          {"rank", policy.rank},
          {"scan", policy.scan},
          {"parts", policy.parts},
          {"store", policy.store},
          {"histogram_threads", policy.histogram_threads},
          {"histogram_items", policy.histogram_items},
          {"histogram_parts", policy.histogram_parts}};
}

// Empty if the space holds the policy.
std::string why_left_out(const Space& space, const CcclPolicy& policy) {
  Configuration configuration;
  for (const auto& [name, value] : parameters_of(policy)) configuration.push_back(value);
  if (!space.find(configuration)) return "a value is not listed";
  const Expression* constraint = space.violated(configuration);
  return constraint != nullptr ? constraint->text() : "";
}

class SortSpace : public ::testing::TestWithParam<std::string> {};

TEST_P(SortSpace, HoldsEveryPolicyOfCcclAtEverySize) {
  const Spec spec = shipped_spec(GetParam());
  ASSERT_FALSE(spec.workloads.empty());
  for (const Workload& workload : spec.workloads) {
    const NamedValues axes = spec.name_workload(workload);
    const Space space(spec, {workload}, smallest_device());
    const std::vector<CcclPolicy> policies = policies_of(axes);
    ASSERT_FALSE(policies.empty())
        << "add the types of " << to_text(axes) << " to cccl_policies.cu";
    for (const CcclPolicy& policy : policies) {
      EXPECT_EQ(why_left_out(space, policy), "")
          << to_text(axes) << ", " << policy.origin << ": " << to_text(parameters_of(policy));
    }
  }
}

TEST_P(SortSpace, HasTheStockPolicyOfSm90AsItsDefault) {
  const Spec spec = shipped_spec(GetParam());
  for (const WorkloadGroup& group : group_workloads(spec, smallest_device())) {
    const Space space(spec, group.workloads, smallest_device());
    const std::vector<CcclPolicy> policies = policies_of(group.key);
    const auto stock = std::ranges::find(policies, "stock sm_90", &CcclPolicy::origin);
    const auto point = space.default_point();
    if (stock == policies.end() || !point) FAIL() << to_text(group.key);
    EXPECT_EQ(to_text(spec.name_configuration(space.configuration(*point))),
              to_text(parameters_of(*stock)))
        << to_text(group.key);
  }
}

TEST_P(SortSpace, LeavesOutTinyTilesOnTheLargestInput) {
  const Spec spec = shipped_spec(GetParam());
  const Workload& largest = spec.workloads.back();
  const Space space(spec, {largest}, smallest_device());
  CcclPolicy policy = policies_of(spec.name_workload(largest)).at(0);
  policy.threads = 128;
  policy.items = 4;
  EXPECT_THAT(why_left_out(space, policy), HasSubstr("tile_register_bytes"));
  policy.items = 1;
  EXPECT_EQ(why_left_out(space, policy), "a value is not listed");
}

INSTANTIATE_TEST_SUITE_P(Shipped, SortSpace,
                         ::testing::Values("radix_sort_keys", "radix_sort_pairs"),
                         [](const auto& spec) { return spec.param; });

}  // namespace
}  // namespace tunewright::test
