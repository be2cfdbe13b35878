#include "tests/opencl/attribute_project.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

// Attribute 4 is a block's largest z extent: 64 on every GPU, and without a name here.
using CudaAttributes = OnCuda<AttributeProject>;

TEST_F(CudaAttributes, AnyNumberCanBeAskedFor) {
  const Json::Value device =
      devices_in(run("devices --json --attribute 4 --attribute 99999 --attribute 0x61"), "cuda")
          .at(0);
  EXPECT_EQ(compact_json(device["queries"][0]),
            R"({"bytes":"40000000","id":4,"integer":64,"value":64})");
  EXPECT_THAT(device["queries"][1]["error"].asString(), HasSubstr("CUDA_ERROR_"));
  EXPECT_EQ(device["queries"][2]["name"], "max_shared_bytes");
  EXPECT_EQ(device["queries"][2]["value"], device["attributes"]["max_shared_bytes"]);
}

TEST_F(CudaAttributes, AConstraintReadsOneThatHasNoName) {
  write("k.cu", "__global__ void k(int* y) { *y = 1; }");
  write("spec.yaml",
        R"({name: k, backend: cuda, source: k.cu, kernel: k, compiler: nvrtc, template: [],
    parameters: {depth: [1, 64, 65]}, constraints: [depth <= device.attribute_4],
    launch: {grid: 1, block: [1, 1, depth]}, arguments: [{name: y, type: i32, size: 1, role: out}]})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}}));
}

TEST_F(CudaAttributes, ProductionReadsOneFromItsOwnDevice) {
  EXPECT_EQ(read_in_production("cuda", "attribute_4", "#include <tunewright/cache_cuda.h>", R"(
PRINT_FROM_HEADER({});
PRINT_FROM_HEADER(tunings::cuda_device(0), {});
PRINT_FROM_LIBRARY(tw_kernel_open_cuda, 0);)",
                               {"CPLUS_INCLUDE_PATH=" TUNEWRIGHT_CUDA_HEADERS}, TUNEWRIGHT_CUDART),
            "64 64 64");
}

}  // namespace
}  // namespace tunewright
