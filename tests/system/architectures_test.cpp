// Hopper's and Blackwell's own instructions and clusters. Nothing here needs a device.
#include "tuner/backends/cuda/architectures.h"

#include <set>

#include "tests/support/context.h"
#include "tests/support/project.h"
#include "tuner/cache/cache_file.h"
#include "tuner/evaluate/definition.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Architectures, AFlagForASpecificOneNoLongerAsksForPlainPtx) {
  EXPECT_THAT(without_implied_ptx({"-O3", "-arch=sm_90a", "--gpu-architecture", "sm_100f"}),
              ElementsAre("-O3", "-gencode=arch=compute_90a,code=sm_90a",
                          "-gencode=arch=compute_100f,code=sm_100f"));
  EXPECT_THAT(without_implied_ptx({"-arch", "sm_90"}), ElementsAre("-arch", "sm_90"));
}

class Hopper : public Project {
 protected:
  void write_kernel(const std::string& source, const std::string& more) const {
    write("k.cu", source);
    write("k.yaml", R"({name: k, backend: cuda, source: k.cu, kernel: k, template: [id],
      parameters: {id: [1, 2, 4]}, launch: {grid: 8, block: 128},
      arguments: [{name: y, type: i32, size: 1, role: out}], )" +
                        more + "}");
  }

  Outcome compile() const { return run("compile k.yaml --arch sm_90 --json"); }

  // Builds a launcher in which id=2 has won on sm_90.
  Outcome ship(const std::string& architectures) const {
    const CacheEntry entry{.device = {"cuda", "Example", "sm_90"},
                           .parameters = NamedValues{{"id", std::int64_t{2}}},
                           .code_hash = compile().json()["variants"][1]["code_hash"].asString()};
    const KernelDefinition kernel = define_kernel(read_test_spec(path("k.yaml")), {});
    write("k.twc", encode_cache({{{entry.device}}, {{kernel, {entry}}}}));
    return run("export --cache k.twc --spec k.yaml -o k.hpp --object k.o --ignore-stale " +
               architectures);
  }

  static constexpr const char* kWgmma = R"(asm volatile("wgmma.fence.sync.aligned;");)";
};

TEST_F(Hopper, ClusterSizesAreDifferentCode) {
  for (const char* compiler : {"compiler: nvcc", "compiler: nvrtc"}) {
    write_kernel(
        "template <int id> __global__ void __cluster_dims__(id, 1, 1) k(int* y) { *y = 1; }",
        compiler);
    const Json::Value variants = compile().json()["variants"];
    std::set<std::string> hashes;
    for (const Json::Value& variant : variants) hashes.insert(variant["code_hash"].asString());
    EXPECT_EQ(hashes.size(), 3) << compiler;
  }
}

TEST_F(Hopper, WgmmaCompilesWithNoFlagAndWithTheUsualOne) {
  for (const char* more : {"compiler: nvrtc", "compiler: nvcc", "flags: [-arch=sm_90a]"}) {
    write_kernel(
        std::string("template <int id> __global__ void k(int* y) {") + kWgmma + "*y = id; }", more);
    const Outcome outcome = compile();
    EXPECT_EQ(outcome.json()["variants"][0]["status"], "ok") << more << outcome.out;
  }
}

TEST_F(Hopper, AKernelThatNeedsWgmmaShipsAsTimedAndOnlyWhereItCompiles) {
  write_kernel(std::string("template <int id> __global__ void k(int* y) {") + kWgmma + "*y = id; }",
               "");
  const Outcome shipped = ship("--arch 90");
  EXPECT_EQ(shipped.status, 0) << shipped.err;
  EXPECT_THAT(shipped.err, Not(HasSubstr("other machine code")));
  EXPECT_THAT(shipped.err, HasSubstr("is built without -gencode=arch=compute_90,code=compute_90"));
  const Outcome refused = ship("--arch 80-real 90-real");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("wgmma"));
}

}  // namespace
}  // namespace tunewright
