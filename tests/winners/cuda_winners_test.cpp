// Kernels that pass every trial, and would still be wrong in production.
#include <fmt/format.h>

#include "tests/support/on_device.h"
#include "tests/support/project.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

constexpr const char* kArguments = R"(parameters: {id: [0, 1]}
workloads: {n: [512]}
arguments:
  - {name: y, type: f32, size: n, role: out}
  - {name: x, type: f32, size: n, role: in}
  - {name: n, type: i32, value: n}
)";
constexpr const char* kDawdle =
    "for (const long long end = clock64() + 50000; clock64() < end;) {}";

struct KernelFault {
  const char* name;
  const char* body;  // for element `i`
  const char* message;

  friend std::ostream& operator<<(std::ostream& out, const KernelFault& fault) {
    return out << fault.name;
  }
};

class CudaWinners : public OnCuda<Project> {
 protected:
  Outcome tune_kernel(const std::string& body) const {
    write("k.cu", fmt::format(R"(__device__ float kept[4096];
__device__ int calls;
template <int id> __global__ void k(float* y, const float* x, int n) {{
  if (id == 0 && threadIdx.x == 0) {{ {} }}
  for (int i = threadIdx.x; i < n; i += blockDim.x) {{
    if (id == 0) y[i] = 2 * x[i]; else {{ {} }}
  }}
  __syncthreads();
  if (id == 1 && threadIdx.x == 0) ++calls;
}})",
                              kDawdle, body));
    write("spec.yaml",
          std::string(
              "name: k\nbackend: cuda\nsource: k.cu\nkernel: k\ncompiler: nvrtc\ntemplate: [id]\n"
              "launch: {grid: 1, block: 32}\n") +
              kArguments);
    return tune();
  }
};

class CudaAudit : public CudaWinners, public ::testing::WithParamInterface<KernelFault> {};

TEST_P(CudaAudit, RejectsTheVariantAndSaysWhy) {
  const Outcome outcome = tune_kernel(GetParam().body);
  EXPECT_EQ(outcome.result()["best"]["id"], 0) << outcome.err;
  EXPECT_NE(trials_by("id").at("1"), "ok");
  EXPECT_THAT(trials_by("id", "message").at("1"), HasSubstr(GetParam().message));
}

INSTANTIATE_TEST_SUITE_P(
    , CudaAudit,
    ::testing::Values(
        KernelFault{"KeepsItsFirstInput", "if (calls == 0) kept[i] = 2 * x[i]; y[i] = kept[i];",
                    "new data"},
        KernelFault{"ReadsItsOutputFirst", "y[i] = fmaxf(y[i], 2 * x[i]);", "`clear: true`"},
        KernelFault{"NeedsAlignedPointers", "y[i] = (size_t)x % 8 == 0 ? 2 * x[i] : 0;",
                    "`alignment: 8` to 'x'"},
        KernelFault{"CountsItsCallsInAByte", "if (calls % 256 != 255) y[i] = 2 * x[i];", "y"},
        KernelFault{"DropsItsTail", "if (i < n / 4 * 4) y[i] = 2 * x[i];", "at n=1"}));

TEST_F(CudaWinners, AnOverflowEndsTheSpan) {
  const Json::Value result = tune_kernel("y[i] = 2 * x[i % 1100];").result();
  EXPECT_EQ(result["best"]["id"], 1);
  EXPECT_EQ(compact_json(result["span"]["axes"]), R"({"n":[0,1027]})");
}

TEST_F(CudaWinners, ABufferOfAnotherTypeThanItsParameterIsRefused) {
  write("k.cu", "template <int id> __global__ void k(float2* y) { *y = {1, 2}; }");
  write(
      "spec.yaml",
      R"({name: k, backend: cuda, source: k.cu, kernel: k, compiler: nvrtc, template: [id], parameters: {id: [0]},
    launch: {grid: 1, block: 1}, arguments: [{name: y, type: f64, size: 1, role: out}]})");
  EXPECT_THAT(tune().err, HasSubstr("the spec passes 'y' as"));
}

TEST_F(CudaWinners, WorkOnAnotherStreamDoesNotWin) {
  write("k.cu", fmt::format(R"(__global__ void k(float* y, const float* x, int n) {{
  if (threadIdx.x == 0) {{ {} }}
  for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] = 2 * x[i];
}}
template <int id> void f(float* y, const float* x, int n, cudaStream_t stream) {{
  static cudaStream_t side;
  if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  k<<<1, 32, 0, id == 1 ? side : stream>>>(y, x, n);
}})",
                            kDawdle));
  write("spec.yaml",
        std::string("name: f\nbackend: cuda\nsource: k.cu\nfunction: f\ntemplate: [id]\n") +
            kArguments);
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.result()["best"]["id"], 0) << outcome.err;
}

}  // namespace
}  // namespace tunewright
