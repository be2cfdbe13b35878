#include "tests/support/on_device.h"

namespace tunewright {
namespace {

using T1OnDevice = OnCuda<>;

TEST_F(T1OnDevice, AConvertedFileIsTunedAsItStands) {
  write("t1/blur.cu", R"(
#ifndef kernel_tuner
#error the kernel would fall back on fixed parameters
#endif
__constant__ float weights[3];
extern "C" __global__ void blur(float* out, const float* in, const float*, int n) {
  for (int k = 0; k < min(tile, 2); ++k) {  // too few for the largest tile
    const int i = (blockIdx.x * tile + k) * block_size_x + threadIdx.x;
    if (i < n) out[i] = weights[0] * in[i] + weights[1] * in[i + 1] + weights[2] * in[i + 2];
  }
})");
  write("t1/blur.json", R"json({
  "ConfigurationSpace": {
    "TuningParameters": [
      {"Name": "block_size_x", "Type": "int", "Values": "[2**i for i in range(5, 7)]", "Default": 32},
      {"Name": "tile", "Type": "int", "Values": "list(range(1, 4))", "Default": 1}],
    "Conditions": [{"Parameters": ["block_size_x", "tile"], "Expression": "block_size_x * tile < 128"}]},
  "KernelSpecification": {
    "Language": "CUDA", "KernelName": "blur", "KernelFile": "blur.cu", "CompilerOptions": ["-std=c++11"],
    "LocalSize": {"X": "block_size_x"}, "GlobalSize": {"X": "1"},
    "ProblemSize": [1000], "GridDivX": ["block_size_x", "tile"],
    "Arguments": [
      {"Name": "out", "Type": "float", "MemoryType": "Vector", "AccessType": "WriteOnly",
       "Size": "ProblemSize[0]", "FillType": "Constant", "FillValue": 0.0},
      {"Name": "in", "Type": "float", "MemoryType": "Vector", "AccessType": "ReadOnly",
       "Size": "ProblemSize[0] + 2", "FillType": "Random"},
      {"Name": "weights", "Type": "float", "MemoryType": "Vector", "AccessType": "ReadOnly",
       "MemType": "Constant", "Size": 3, "FillType": "Random"},
      {"Name": "n", "Type": "int32", "MemoryType": "Scalar", "FillValue": 1000}]}})json");
  ASSERT_EQ(run("import t1/blur.json -o spec.yaml --json").json()["to_do"].size(), 0);
  write("spec.yaml", read("spec.yaml") + "compiler: nvrtc\n");  // spares the wait for nvcc

  const Outcome tuned = tune();
  ASSERT_EQ(tuned.status, 0) << tuned.err;
  EXPECT_EQ(tuned.counts(), (Counts{{"ok", 3}, {"wrong_result", 1}}));
  EXPECT_EQ(trials_by("tile")["3"], "wrong_result");
  EXPECT_EQ(tuned.result()["workload"]["problem_size_x"], 1000);
}

}  // namespace
}  // namespace tunewright
