#include "tests/starting/drafts.h"
#include "tests/support/on_device.h"

namespace tunewright {
namespace {

using CudaInit = OnCuda<Drafts>;

TEST_F(CudaInit, TheDraftsOfTheExamplesTune) {
  for (const char* source : {"scale_add/scale_add.cu", "smooth/smooth.cu"}) {
    draft(checkout() / "examples" / source);
    // With NVRTC alone, the test does not wait for nvcc.
    write("spec.yaml", read("spec.yaml") + "compiler: nvrtc\n");
    expect_to_tune("--workload n=3000", 2);
  }
}

TEST_F(CudaInit, FullDraftsWithAWarpForEachRowAgreeWithTheirReference) {
  for (const char* kernel : {"by_grid", "by_block", "by_count"}) {
    EXPECT_THAT(draft(sources() / "warps.cuh", kernel), has_all("{function: reference}"));
    expect_to_tune("--workload rows=70 --workload cols=45", 2);
  }
}

TEST_F(CudaInit, FullDraftsOfManyStylesTuneAsTheyStand) {
  for (const auto& [kernel, workloads] :
       {std::pair{"saxpy", "--workload n=3000"},
        {"matmul", "--workload M=20 --workload N=33 --workload K=47"},
        {"row_max", "--workload rows=5 --workload cols=300"},
        {"histogram", "--workload n=3000"},
        {"scale", "--workload count=3000"},
        {"unguarded_copy", "--workload n=2048"},
        {"spmv", "--workload rows=3000"}}) {
    draft(sources() / "styles.cuh", kernel);
    expect_to_tune(workloads, 2);
  }
}

}  // namespace
}  // namespace tunewright
