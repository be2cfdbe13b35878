#include "tests/support/on_device.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

class CudaRuntime : public OnCuda<> {
 protected:
  // `k<id>` runs `statements`, and then launches a kernel that does the work.
  void write_function(const std::string& statements, const std::string& declarations = {}) const {
    write("k.cu", "#include <stdexcept>\n" + declarations + R"(
__global__ void kernel(int* y) { *y = 1; }
template <int id> void k(int* y, cudaStream_t stream) {)" +
                      statements + "kernel<<<1, 1, 0, stream>>>(y); }");
    write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, template: [id],
      parameters: {id: [0, 1, 2]}, arguments: [{name: y, type: i32, size: 1, role: out}]})");
  }
};

TEST_F(CudaRuntime, AnErrorThatOneVariantLeavesBehindIsNotTheNextOnes) {
  write_function(R"(void* memory;
    if (id == 1 && cudaMalloc(&memory, 1ULL << 50)) throw std::runtime_error("no room");)");
  EXPECT_THAT(tune().err, ::testing::HasSubstr("could not try id=1"));
  EXPECT_EQ(trials_by("id"), (std::map<std::string, std::string>{{"0", "ok"}, {"2", "ok"}}));
}

TEST_F(CudaRuntime, OneThatIsTooNewForTheDriverFailsNoTrial) {
  write_function("", R"(extern "C" __attribute__((visibility("default"))) int too_new(void*)
    asm("cudaFree");
int too_new(void*) { return cudaErrorInsufficientDriver; })");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("update the driver"));
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "0");
}

TEST_F(CudaRuntime, AFunctionThatChoosesAnotherDeviceIsRefused) {
  if (devices_.size() < 2) GTEST_SKIP() << "it takes two devices";
  write_function("cudaSetDevice(0);");
  const Outcome outcome = tune("--device " + devices_[1]["uuid"].asString());
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("remove its cudaSetDevice"));
}

TEST_F(CudaRuntime, ATrialKeepsItsClockAndWhetherTheGateWasDropped) {
  write_function("if (id == 1) cudaStreamSynchronize(stream);");
  tune();
  EXPECT_EQ(trials_by("id", "gate_dropped"),
            (std::map<std::string, std::string>{{"0", "0"}, {"1", "1"}, {"2", "0"}}));
  EXPECT_EQ(query("SELECT count(*) FROM trials WHERE clock_ratio BETWEEN 0.1 AND 2"), "3");
}

TEST_F(CudaRuntime, FlagsForAnEarlierArchitectureWorkThroughPtx) {
  write("k.cu", "template <int> __global__ void k(int* y) { *y = 1; }");
  write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, kernel: k, template: [id],
    flags: [-arch=sm_75], parameters: {id: [0, 1]}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 1, role: out}]})");
  const Outcome outcome = tune();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 2}}));
}

}  // namespace
}  // namespace tunewright
