#include "tests/production/gpu_consumer.h"
#include "tests/projects/kernel_project.h"

namespace tunewright {
namespace {

class CudaProject : public GpuConsumer {
 protected:
  void write_kernel(const std::string& source, const std::string& more) const {
    write("k.cu", source);
    write("spec.yaml", "name: k\nbackend: cuda\nsource: k.cu\nworkloads: {n: 300}\n" + more);
  }

  std::string run_with_launcher(const std::string& main) const {
    write("main.cu",
          "#include <cstdio>\n#include \"tunings.hpp\"\nnamespace k = tunewright::tunings::k;\n" +
              main);
    const std::string architecture = gpu_.model.architecture;
    must({tool_, "export", "--spec", "spec.yaml", "-o", "tunings.hpp", "--object", "variants.o",
          "--arch", architecture.substr(3)});
    must({TUNEWRIGHT_NVCC, "-arch=" + architecture, "-cudart=shared", "main.cu", "variants.o", "-o",
          "program"});
    return must({"./program"});
  }
};

TEST_F(CudaProject, AFunctionWithoutAStreamIsToldSo) {
  write_kernel("void k(float* y, const float* x, int n) {}",
               std::string("function: k\nparameters: {v: [0]}") + kYXN);
  const std::string error = compile_error(run("compile spec.yaml --json"));
  EXPECT_THAT(error.substr(0, error.find('\n')),
              mentions("int32_t n, cudaStream_t stream)", "takes the stream last"));
  EXPECT_THAT(error, ::testing::Not(mentions("tunewright_")));
}

TEST_F(CudaProject, WhatOnlyTheQuickCompilerBuildsFailsBeforeTheSearch) {
  write_kernel(
      "#ifndef __CUDACC_RTC__\n#error only at run time\n#endif\ntemplate <int v> __global__ void "
      "k(float* y, const float* x, int n) { *y = *x; }",
      std::string(
          "kernel: k\ntemplate: [v]\nparameters: {v: [0, 1]}\nlaunch: {block: 1, grid: 1}") +
          kYXN);
  const Outcome tuned = tune();
  EXPECT_EQ(tuned.status, 2);
  EXPECT_THAT(tuned.err, mentions("only at run time"));
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "0");
}

TEST_F(CudaProject, VectorsAndNarrowFloatsReachAKernelThatUnrollsByAMacro) {
  write_kernel(R"(__global__ void k(__nv_fp8_e4m3* y, const __half2* x, uint3 size, float2 a) {
      #pragma unroll unroll
      for (unsigned i = threadIdx.x; i < size.y; i += 32) y[i] = __nv_fp8_e4m3(a.y * float(x[i].y) * (unroll == 2 ? 2 : size.z));
    })",
               R"(kernel: k
parameters: {unroll: [0, 2, 4]}
launch: {block: 32, grid: 1}
reference: {function: wide, source: wide.h, arguments: [y, x, n]}
arguments: [{name: y, type: e4m3, size: n, role: out}, {name: x, type: f16x2, size: n, role: in},
            {name: size, type: u32x3, value: [9, n, 1]}, {name: a, type: c64, value: [1, 3]}])");
  write("wide.h",
        "void wide(float* y, const float* x, int n) { for (int i = 0; i < n; ++i) y[i] = 3 * x[2 * "
        "i + 1]; }");
  const Outcome tuned = tune();
  EXPECT_EQ(tuned.counts(), (Counts{{"ok", 2}, {"wrong_result", 1}})) << tuned.err;
}

TEST_F(CudaProject, AKernelIsTheBaselineAndConstantDataMustBeSet) {
  write_kernel(R"(__constant__ float gain[1];
    template <int v> __global__ void k(float* y, const float* x, int n, const float* g) { for (int i = 0; i < n; ++i) y[i] = *g * x[i]; }
    __global__ void naive(float* y, const float* x, int n, const float*) {
      const int i = blockIdx.x * 64 + threadIdx.x;
      if (i < n) y[i] = gain[0] * x[i];
    })",
               std::string(R"y(kernel: k
template: [v]
parameters: {v: [0]}
launch: {block: 1, grid: 1}
baseline: {kernel: naive, launch: {block: 64, grid: "ceil_div(n, 64)"}})y") +
                   kYXN + "  - {name: g, type: f32, size: 1, role: in, symbol: gain}");
  const Outcome tuned = tune();
  EXPECT_EQ(tuned.counts(), (Counts{{"ok", 1}})) << tuned.err;
  EXPECT_FALSE(tuned.result()["default_ms"].isNull());
  EXPECT_EQ(run_with_launcher(R"(int main() {
      float* x;
      cudaMallocManaged(&x, 801);
      x[99] = 2, x[0] = 3;
      if (!k::launch(x + 100, x, 100, x)) std::puts(tunewright::tunings::unsupported_reason());
      k::set_g(x, 1);
      const int status = k::launch(x + 100, x, 100, x).status;
      cudaDeviceSynchronize();
      std::printf("%d %g", status, x[199]);
    })"),
            "the __constant__ data 'g' was never set on this device; call set_g first\n0 6");
}

constexpr const char* kInGraph = R"(
measure: {mode: graph}
arguments: [{name: y, type: f32, size: n}, {name: n, type: i32, value: n}])";

TEST_F(CudaProject, InAGraphEveryLaunchGetsFreshInputs) {
  write_kernel(
      R"(template <int v> __global__ void k(float* y, int n) {
      for (int i = threadIdx.x; i < n; i += 32) {
        if (y[i] > 1) __trap();
        y[i] += 2 + v;
        y[i] -= v;
      }
    })",
      std::string(
          "kernel: k\ntemplate: [v]\nparameters: {v: [0, 1]}\nlaunch: {block: 32, grid: 1}") +
          kInGraph);
  replace_in("spec.yaml", "type: f32, size: n}", "type: f32, size: n, fill: {uniform: [0, 1]}}");
  const Outcome tuned = tune();
  EXPECT_EQ(tuned.counts(), (Counts{{"ok", 2}})) << tuned.err;
  EXPECT_EQ(tuned.result()["mode"], "graph");
  EXPECT_EQ(tuned.result()["cache"], "warm");

  must({tool_, "export", "--db", "results.db", "-o", "t.twc"});
  EXPECT_THAT(must({tool_, "bench", "spec.yaml", "--cache=t.twc", "--benchmark_min_time=1x"}),
              mentions("/graph/tuned", "/graph/copy", "match=exact"));
  replace_in("spec.yaml", "mode: graph", "cache: warm");
  EXPECT_THAT(run("cache check t.twc spec.yaml").out, mentions("'measure' has changed"));
  const Outcome singly = tune();
  EXPECT_EQ(singly.counts(), (Counts{{"ok", 2}}));
  EXPECT_LT(tuned.result()["best_ms"].asDouble(), 2 * singly.result()["best_ms"].asDouble());
}

TEST_F(CudaProject, AFunctionThatCannotBeRecordedInAGraphLosesOnlyItsTrial) {
  write_kernel(R"(__global__ void twice(float* y, int n) { for (int i = 0; i < n; ++i) y[i] *= 2; }
    template <int v> void k(float* y, int n, cudaStream_t stream) {
      twice<<<1, 1, 0, v == 2 ? nullptr : stream>>>(y, n);
      if (v == 1) cudaStreamSynchronize(stream);
    })",
               std::string("function: k\ntemplate: [v]\nparameters: {v: [0, 1, 2, 3]}") + kInGraph);
  const Outcome tuned = tune();
  EXPECT_EQ(tuned.counts(), (Counts{{"ok", 2}, {"launch_failed", 2}})) << tuned.err;
  EXPECT_THAT(trials_by("v", "message").at("1"), mentions("cannot be recorded in a CUDA graph"));
}

TEST_F(CudaProject, ALaunchersFirstCallCanBeRecordedInTheCallersGraph) {
  write_kernel(R"(template <int v> __global__ void k(float* y, const float* x, int n) {
      extern __shared__ float staged[];
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) staged[threadIdx.x] = x[i], atomicAdd(y, staged[threadIdx.x]);
    })",
               R"y(kernel: k
template: [v]
parameters: {v: [0]}
launch: {block: auto, grid: "ceil_div(n, block)", shared_bytes: 50000}
arguments: [{name: y, type: f32, size: 1, role: out, clear: true}, {name: x, type: f32, size: n, role: in}, {name: n, type: i32, value: n}])y");
  EXPECT_EQ(run_with_launcher(R"(int main() {
      float* x;
      cudaMallocManaged(&x, 404);
      for (int i = 0; i <= 100; ++i) x[i] = 1;
      cudaStream_t stream;
      cudaGraph_t graph;
      cudaGraphExec_t replay;
      cudaStreamCreate(&stream);
      cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
      const int status = k::launch(x + 100, x, 100, stream).status;
      std::printf("%d %d", status, cudaStreamEndCapture(stream, &graph));
      cudaGraphInstantiate(&replay, graph);
      for (int i = 0; i < 3; ++i) {
        cudaDeviceSynchronize();
        std::printf(" %g", x[100]);
        x[0] += 1;
        cudaGraphLaunch(replay, stream);
      }
      cudaDeviceSynchronize();
    })"),
            "0 0 1 101 102");
}

// The steps of docs/tuning.md.
TEST_F(CudaProject, ALibrarysKernelGoesFromInitToProduction) {
  install();
  copy_example("volume");
  configure_for_gpu();
  EXPECT_EQ(must({tool_, "init", "app/src/window.cu", "--compile-commands", "build", "-o",
                  "app/window.yaml"})
                .find("To do"),
            std::string::npos)
      << read("app/window.yaml");

  const std::string source = "app/src/window.cu";
  replace_in(source, "bool apply_window",
             "}\n#ifndef TUNEWRIGHT_VARIANT\n#include \"tunings.hpp\"\n#endif\nnamespace volume "
             "{\nbool apply_window");
  replace_in(source, "  window<<<(voxels + 255) / 256, 256, 0, stream>>>(params);",
             "#ifndef TUNEWRIGHT_VARIANT\n  if (!tunewright::tunings::window::launch(params, "
             "stream)) return false;\n#endif");
  write("app/CMakeLists.txt",
        read("app/CMakeLists.txt") +
            "find_package(Tunewright REQUIRED)\ntunewright_add_tunings(volume SPEC window.yaml)\n");
  build();
  EXPECT_THAT(must({"TUNEWRIGHT_CAPTURE=saved", "build/viewer"}), mentions("result right\n"));

  tune_and_export("app/window.yaml", {"--captured", "saved", "--budget", "3"});
  EXPECT_EQ(query("SELECT count(*) FROM trials WHERE status = 'ok'"), "3");
  EXPECT_THAT(must({tool_, "bench", "app/window.yaml", "--captured=saved",
                    "--cache=app/tunings.twc", "--benchmark_min_time=1x"}),
              mentions("window/size_x:16/size_y:12/size_z:10/captured/tuned", "match=exact"));
  replace_in("app/CMakeLists.txt", "SPEC", "STALE error CACHE tunings.twc SPEC");
  EXPECT_THAT(build(), ::testing::Not(mentions("other machine code")));
  EXPECT_EQ(must({"TUNEWRIGHT_LOOKUP_LOG=log", "build/viewer"}), "result right\n");
  EXPECT_EQ(parse_json(read("log"))["match"], "exact");
  EXPECT_THAT(verdicts("build/viewer"), ::testing::Each("0 confirmed"));
}

}  // namespace
}  // namespace tunewright
