#include <algorithm>
#include <random>

#include "tests/starting/drafts.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Init : public Drafts {
 protected:
  // These tests read the text of CUDA drafts, and do not wait for nvcc.
  Init() { variables_ = {"CUDACXX=/nonexistent"}; }

  std::string styled(const std::string& kernel) { return draft(sources() / "styles.cuh", kernel); }
};

TEST_F(Init, TheDraftOfAHostFunctionTunesAsItStandsAgainstItsReference) {
  write("lib/include/blas/real.h", "#pragma once\nusing real = double;\n");
  write("lib/my kernels/gemv.cpp",
        "\xef\xbb\xbf#include <cstddef>\r\n#include \"blas/real.h\"\r\n#ifndef UNROLL\r\n#define "
        "UNROLL \\\r\n  2\r\n#endif\r\n"
        R"(namespace blas {
static real dot(const real* a, const real* b, int count) {
  real sums[UNROLL] = {}, sum = 0;
  for (int i = 0; i < count; ++i) sums[i % UNROLL] += a[i] * b[i];
  for (real part : sums) sum += part;
  return sum;
}
void gemv(real y[], const real* a, const real* x, int rows, int columns, real alpha) {
  for (int row = 0; row < rows; ++row) y[row] = alpha * dot(a + row * columns, x, columns);
}
void gemv_reference(real* y, const real* a, const real* x, int rows, int columns, real alpha) {
  for (int row = 0; row < rows; ++row) {
    y[row] = 0;
    for (int i = 0; i < columns; ++i) y[row] += alpha * a[row * columns + i] * x[i];
  }
}
}
int main() {})");
  EXPECT_THAT(draft("lib/my kernels/gemv.cpp"),
              has_all("backend: host", "function: blas::gemv", "include_dirs: [lib/include]",
                      "default: {UNROLL: 2}", "{name: y, type: f64, size: rows, role: out}",
                      "{function: blas::gemv_reference}"));
  expect_to_tune("--workload rows=9 --workload columns=21", 2);
}

TEST_F(Init, AnArgumentMayBeTheParameter) {
  EXPECT_THAT(draft(checkout() / "examples/transpose_c/transpose.h"),
              has_all("defines: []", "tile: [8, 16, 32, 64]",
                      "{name: out, type: f32, size: n * n, role: out}"));
  expect_to_tune("--workload n=50");
}

TEST_F(Init, TheDraftOfAnOpenclKernelTunesAsItStands) {
  EXPECT_THAT(draft(checkout() / "kernels/opencl/convolve.cl"),
              has_all("backend: opencl", "radius: [3]", "block: [block_x, block_y]"));
  EXPECT_THAT(read("spec.yaml"), ::testing::Not(::testing::HasSubstr("sums")));
  fs::copy(path("spec.yaml"), path("convolve.yaml"));
  EXPECT_THAT(
      draft_of(
          "k.cl",
          R"(kernel void k(global float* y, global const float4* restrict x, constant float* gain,
                                  __local float* staged, const uint n) {
  const size_t i = get_global_id(0), mine = get_local_id(0);
  staged[mine] = i < n ? x[i].w * *gain : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) y[i] = staged[mine];
})"),
      has_all("grid: ceil_div(n, block)", "shared_bytes: 8 * block",
              "{name: x, type: f32x4, size: n, role: in}"));
  const Json::Value reason = run("devices --json").json()["unavailable"]["opencl"];
  if (!reason.isNull()) GTEST_SKIP() << reason.asString();
  expect_to_tune("--workload n=1000", 2);
  fs::rename(path("convolve.yaml"), path("spec.yaml"));
  if (repetitions(0, 1) != 0) expect_to_tune("--workload rows=70 --workload columns=45");
}

TEST_F(Init, SizesAndTheLaunchFollowFromIndicesAndTheirTests) {
  EXPECT_THAT(styled("saxpy"),
              has_all("grid: ceil_div(n, block)", "{name: x, type: f32, size: n, role: in}",
                      "{name: y, type: f32, size: n, role: inout}"));
  EXPECT_THAT(styled("matmul"),
              has_all("kernel: blas::level3::matmul", "default: {TILE: 8}", "block: [TILE, TILE]",
                      R"yaml(grid: ["ceil_div(N, TILE)", "ceil_div(M, TILE)"])yaml",
                      "A, type: f32, size: M * K,", "B, type: f32, size: N * K,",
                      "size: M * N, role: out"));
  EXPECT_THAT(last_.out, Not(HasSubstr("followed")));
  EXPECT_THAT(styled("blur"),
              has_all("size: width * height, role: out",
                      "{name: weights, type: f32, size: 25, role: in, memory: constant"));
  EXPECT_THAT(styled("unguarded_copy"),
              has_all("n % block == 0", "{name: to, type: f32x4, size: n, role: out}"));
}

TEST_F(Init, SomeThreadsMayShareARow) {
  const fs::path source = sources() / "warps.cuh";
  for (const char* kernel : {"by_grid", "by_block"}) {
    EXPECT_THAT(draft(source, kernel), has_all("block: block ", "grid: ceil_div(rows, block // 32)",
                                               "x, type: f32, size: rows * cols"));
    EXPECT_THAT(last_.out, Not(HasSubstr("followed")));
  }
  EXPECT_THAT(draft(source, "by_count"), has_all("block: 32 * kNumWarps", "default: {kNumWarps: 4}",
                                                 "grid: ceil_div(rows, kNumWarps)"));
  EXPECT_THAT(draft_of("k.cu", R"(__global__ void k(float* y, int rows) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 8;
    if (row < rows) y[row] = 0; })"),
              HasSubstr("grid: ceil_div(rows, block // 8)"));
}

TEST_F(Init, WhatCouldNotBeWorkedOutIsAMarkedGap) {
  draft_of("k.cu", R"(__global__ void k(float* y, int rows) {
    int row = blockIdx.x * 4 + threadIdx.y;
    if (row < rows) y[row] = 0; })");
  EXPECT_THAT(last_.out, HasSubstr("To do: the kernel's index could not be followed"));
  EXPECT_THAT(read("spec.yaml"), HasSubstr("# to do: this is only a stand-in"));
  for (const auto& [kernel, gap] : {std::pair{"blur", "check the size of 'input'"},
                                    {"histogram", "check the size of 'counts'"},
                                    {"row_max", "write the `shared_bytes`"},
                                    {"partial_sums", "`verify: {function: ...}`"},
                                    {"spmv", "'row_start' seems to hold indices"}}) {
    styled(kernel);
    EXPECT_THAT(last_.out, HasSubstr(gap));
  }
  draft_of("f.cpp", "void f() {}");
  EXPECT_THAT(last_.out, HasSubstr("nothing to tune was found"));
  draft_of("f.cpp", "void f(float* y) { *y = 1 + ; }");
  EXPECT_THAT(last_.out, has_all("compiling the draft failed", "f.cpp:1"));
  EXPECT_THAT(draft_of("f.cu",
                       "template <class Policy> cudaError_t f(void* t, size_t& bytes, int* keys, "
                       "int n, cudaStream_t s) { return Policy::run(); }"),
              has_all("function: f", "{name: t, role: scratch, size: query}",
                      "{name: n, type: i32, value: n}\n\n"));
  EXPECT_THAT(last_.out, HasSubstr("Policy is a class"));
}

TEST_F(Init, AProjectsToolkitFolderDoesNotHideItsKernels) {
  write("toolkit/cuda_runtime.h", "#define __global__ __attribute__((global))\n");
  write(
      "compile_commands.json",
      R"([{"directory": ".", "file": "k.cu", "command": "nvcc -Itoolkit --use_fast_math -DREAL=double -c k.cu"}])");
  EXPECT_THAT(draft_of("k.cu", R"(#include <cuda_runtime.h>
    template <int kClamps> __global__ void k(REAL* y, float2* x) {
    #pragma unroll(4)
      for (int i = 0; i < 4; ++i) if constexpr (kClamps) y[threadIdx.x] = x[0].y;
    }
    __device__ void after() {})"),
              has_all("kernel: k", "kClamps: [0, 1]", "y, type: f64",
                      "x, type: f32x2, size: 1, role: in}"));
}

TEST_F(Init, AStructIsListedFieldByField) {
  EXPECT_THAT(styled("brighten"),
              has_all("struct: Image", "{name: pixels, type: f32,", "{name: width, type: i32,"));
}

TEST_F(Init, ATemplatesDefaultsAreTheSpecs) {
  EXPECT_THAT(styled("scale"),
              has_all("template: [T, kThreads, kItems, kUnrolled]\n",
                      "{kThreads: 128, kItems: 2, kUnrolled: true}", "block: kThreads",
                      "ceil_div(count, kThreads * kItems)", "type: f16x2, size: count"));
  EXPECT_THAT(draft_of("k.cu", R"(namespace a { enum class Order { rows, columns };
template <class Index, Order order, int N = 32, typename = std::enable_if_t<(N > 0)>>
[[deprecated]] __global__ __launch_bounds__(128) void k(std::uint16_t* x, Index, Index count) { x[threadIdx.x] = N; } })"),
              has_all("template: [Index, order, N]", "order: [a::Order::rows, a::Order::columns]",
                      "N: [32]", "Index: [i32]", "block: [32, 64, 128] ",
                      "{name: argument_2, type: Index,"));
}

TEST_F(Init, AMissingMacroThatDeclaresAVariableIsATypeAndTheVariableIsNoMacro) {
  EXPECT_THAT(draft_of("k.cpp", R"(void f(float* y, int n) {
  REAL parts[UNROLL] = {};
  for (int i = 0; i < n; ++i) {
    parts[i % UNROLL] = y[i];
    y[i] = 2 * parts[i % UNROLL];
  }
})"),
              has_all("defines: [REAL, UNROLL]", "REAL: [f32]"));
  expect_to_tune("--workload n=50");
}

TEST_F(Init, AMissingMacroThatDeclaresAPointerIsATypeAndOneInAProductIsNot) {
  EXPECT_THAT(draft_of("k.cpp", R"(void f(float* y, int n) {
  const REAL* const from = y;
  for (int i = 0; i < n; ++i) {
    const int steps[] = {UNROLL * i, 0};
    y[i] = 2 * from[i] + steps[1];
  }
})"),
              has_all("defines: [REAL, UNROLL]", "REAL: [f32]", "UNROLL: [1, 2, 4, 8]"));
  expect_to_tune("--workload n=50");
}

TEST_F(Init, MacrosThatAreMissingOrGuardedAreParametersAndOthersAreNot) {
  const std::string spec = draft_of("k.cpp", R"(#ifndef K_CPP
#define K_CPP
#include <cfloat>
#if __has_include(<cuda_fp16.h>) && !defined(NO_HALF)
#endif
#define FIXED 128
#if !defined(PAD)
#define PAD 1
#endif
enum { FIRST, SECOND };
#if MODE == 2
void k(DTYPE* y, int n) {
#elif MODE == 5
void k(DTYPE* y, int n) { *y = 0;
#endif
  const char* text = "NOT_THIS // nor /* this";
  for (int i = 0; i < n; i += STEP) y[i] = FLT_MAX + PAD + SECOND + FIXED;  // NOR_THIS
}
#endif)");
  EXPECT_THAT(spec, has_all("defines: [MODE, PAD, DTYPE, STEP]\n", "MODE: [2, 5]", "DTYPE: [f32]"));
  EXPECT_THAT(last_.out, Not(HasSubstr("To do")));
}

TEST_F(Init, NothingIsOverwrittenAndBadInputIsNamed) {
  fs::copy(sources() / "styles.cuh", path());
  write("mine.yaml", "mine");
  write("empty.cu", "__global__ void declared(float* x);");
  write("lost.cu", "#include \"../gone.h\"\n__global__ void k() {}");
  fs::create_symlink("nowhere", path("link.yaml"));
  for (const auto& [words, cause] :
       {std::pair{"styles.cuh --kernel saxpy -o mine.yaml", "mine.yaml exists"},
        {"styles.cuh --kernel saxpy -o link.yaml", "link.yaml exists"},
        {"styles.cuh --kernel saxpy -o no/spec.yaml", "there is no folder"},
        {"styles.cuh -o spec.yaml", "several kernels: saxpy, blas::level3::matmul, blur,"},
        {"styles.cuh --kernel commented_out", "unknown kernel"},
        {"styles.cuh --kernel saxpi", "did you mean 'saxpy'?"},
        {"empty.cu", "defines no kernel"},
        {"lost.cu", "../gone.h: No such file"},
        {"missing.cu", "cannot read missing.cu"}}) {
    const Outcome outcome = run(std::string("init ") + words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(read("mine.yaml"), "mine");
  EXPECT_FALSE(fs::exists(path("spec.yaml")));
}

TEST_F(Init, ADraftFindsItsSourceAndTheSchemaFromWhereItIsWritten) {
  write("src/k: #1 [é].cu",
        "__global__ void null(float* in, int True, int f32) { in[threadIdx.x] = True; }");
  fs::create_directory(path("specs"));
  ASSERT_EQ(
      run_words(variables_ + Command{"init", "src/k: #1 [é].cu", "-o", "specs/k.yaml"}).status, 0);
  EXPECT_EQ(run("space specs/k.yaml").status, 0) << read("specs/k.yaml");

  const std::string printed = run_words(variables_ + Command{"init", "src/k: #1 [é].cu"}).out;
  EXPECT_EQ(run_words(variables_ + Command{"init", "src/k: #1 [é].cu", "--json"}).json()["yaml"],
            printed);
  const std::string mark = "# yaml-language-server: $schema=";
  ASSERT_THAT(printed, ::testing::StartsWith(mark));
  EXPECT_TRUE(fs::is_regular_file(printed.substr(mark.size(), printed.find('\n') - mark.size())));
}

TEST_F(Init, EveryShippedKernelHasAValidDraft) {
  for (const auto& [file, kernel] : {std::pair{"half/axpy.cuh", ""},
                                     {"half/bias_gelu.cuh", ""},
                                     {"half/convert.cuh", "to_f32_kernel"},
                                     {"half/dot.cuh", ""},
                                     {"shared_memory/histogram.cuh", ""},
                                     {"shared_memory/softmax.cuh", ""},
                                     {"shared_memory/transpose.cuh", ""},
                                     {"radix_sort/cub_adapter.cuh", "onesweep_kernel"},
                                     {"host/axpy.h", ""},
                                     {"host/radix_sort.h", ""}}) {
    EXPECT_THAT(draft(checkout() / "kernels" / file, kernel), Not(HasSubstr("defines")));
  }
}

TEST_F(Init, ADamagedSourceGivesAValidDraftOrAnError) {
  const std::string whole = read_file(sources() / "styles.cuh");
  const std::vector<std::string> kernels{"matmul", "blur", "row_max", "histogram", "scale", "spmv"};
  std::mt19937 random(3);
  int drafted = 0;
  for (int round = 0; round < repetitions(24, 600); ++round) {
    const std::string& kernel = kernels[round % kernels.size()];
    std::string text = whole;
    for (int cut = 0; cut < 4; ++cut) {
      const std::size_t at = whole.find(kernel + "(") - 100 + random() % 600;
      text.replace(std::min(at, text.size()), random() % 8,
                   whole.substr(random() % whole.size(), random() % 12));
    }
    write("k.cu", text);
    const Outcome outcome = run(variables_[0] + " init k.cu --kernel " + kernel);
    ASSERT_THAT(outcome.status, ::testing::AnyOf(0, 2)) << outcome.err << text;
    if (outcome.status == 2) {
      ASSERT_THAT(outcome.err, HasSubstr("kernel")) << text;
      continue;
    }
    ++drafted;
    write("spec.yaml", outcome.out);
    const Outcome checked = run("space spec.yaml");
    ASSERT_EQ(checked.status, 0) << checked.err << outcome.out << text;
  }
  EXPECT_GT(drafted, 8);
}

}  // namespace
}  // namespace tunewright
