// Structs, vectors, complex numbers and narrow floats.
#include <cmath>

#include "tests/projects/kernel_project.h"
#include "tuner/compile/prelude/host_floats.h"
#include "tuner/judge/patterns.h"

namespace tunewright {
namespace {

constexpr const char* kParams = R"(#pragma once
  struct Size { unsigned x, y, z; };
  struct Params {
    char unlisted;
    const float* __restrict__ x;
    struct { float* y; double gain; } out;
    Size size;
    long strides[2];
    int tile;
  };)";

constexpr const char* kParamsSpec = R"(
arguments:
  - name: p
    struct: Params
    fields:
      - {name: x, type: f32, size: n, role: in}
      - name: out
        fields: [{name: y, type: f32, size: n, role: out}, {name: gain, type: f64, value: 3}]
      - {name: size, type: u32x3, value: [n, 1, 2]}
      - {name: strides, type: i64, value: [1, 7]}
      - {name: tile, type: i32, value: v + 5}
)";

class RealArguments : public KernelProject {
 protected:
  void write_struct_kernel(const std::string& more) const {
    write("params.h", kParams);
    write_kernel(R"(#include "params.h"
      template <int v> int k(Params& p) {
        for (unsigned i = v; i < p.size.x; ++i) p.out.y[i] = p.out.gain * p.x[i] + p.unlisted;
        return p.size.z != 2 || p.strides[1] != 7 || p.tile != v + 5;
      }
      void whole(const Params& p) { for (unsigned i = 0; i < p.size.x; ++i) p.out.y[i] = 3 * p.x[i]; }
      void parts(float* y, const float* x, Size size) { for (unsigned i = 0; i < size.x; ++i) y[i] = 3 * x[i]; })",
                 kParamsSpec + more);
  }
};

TEST_F(RealArguments, TheCompilerLaysAStructOut) {
  for (const char* reference :
       {"{function: whole}", "{function: parts, arguments: [y, p.x, size]}"}) {
    write_struct_kernel(std::string("reference: ") + reference);
    EXPECT_EQ(statuses(), "0:ok 1:wrong_result") << reference;
    EXPECT_THAT(trials_by("v", "message").at("1"), mentions("p.out.y[0] was not written"));
  }
}

TEST_F(RealArguments, AFieldThatDoesNotFitItsMemberIsNamed) {
  for (const auto& [from, to, cause] :
       {std::tuple{"type: f64", "type: f32", "passes 'p.out.gain' as a scalar f32, but"},
        {"x, type: f32", "x, type: f64", "passes 'p.x' as a pointer to f64, but"},
        {"u32x3", "f32x3", "passes 'p.size' as 3 of f32, but"},
        {"name: tile", "name: tiles", "has no member named"}}) {
    write_struct_kernel("");
    replace_in("spec.yaml", from, to);
    const std::string error = compile_error(run("compile spec.yaml --budget 1 --json"));
    EXPECT_THAT(error.substr(0, error.find('\n')), mentions(cause)) << error;
  }
}

TEST_F(RealArguments, ALauncherPassesTheCallersWholeStructAndChecksItsFields) {
  write_struct_kernel("");
  write("main.cpp", R"(#include <cstdio>
    #include "params.h"
    #include "tunings.hpp"
    namespace k = tunewright::tunings::k;
    struct Other : Params { int more[4]; };
    int main() {
      float x[2] = {1, 2}, y[2] = {};
      const Params p{10, x, {y, 4}, {2, 1, 2}, {1, 7}, -1};
      const int status = k::launch(p).status;
      std::printf("%d %g %d", status, y[1], k::launch(Other{p, {}}).status);
      if (!k::launch({3}, p)) std::printf(" %s", tunewright::tunings::unsupported_reason());
    })");
  build_program();
  EXPECT_EQ(must({"./program"}),
            "0 18 -1 the argument 'p.size' is not what the workload makes it, `n`");
}

TEST_F(RealArguments, AComplexNumbersErrorIsRelativeToBothItsParts) {
  const std::string source = R"(#include <complex>
    template <int v> void k(std::complex<float>* y, const std::complex<float>* x, std::complex<float> a, int n) {
      for (int i = 0; i < n; ++i) y[i] = a * (x[i].real() + 2) + std::complex<float>(0, v * v * v * 2e-3f);
    })";
  write_kernel(
      source,
      R"(arguments: [{name: y, type: c64, size: n, role: out}, {name: x, type: c64, size: n, role: in},
    {name: a, type: c64, value: 1000}, {name: n, type: i32, value: n}])",
      "[0, 1, 9]");
  EXPECT_EQ(statuses(), "0:ok 1:ok 9:wrong_result");
  EXPECT_THAT(trials_by("v", "message").at("9"), mentions("y[0].imag is"));
}

TEST_F(RealArguments, AVectorIsATypeLikeAnyOther) {
  write("k.cpp", R"(template <class T, int v> void k(T* y, const T* x, T a, int n) {
      static_assert(sizeof(T) == BYTES);
      for (int i = 0; i < n; ++i) y[i] = {a.x * x[i].x, a.y * x[i].y, a.z * x[i].z, v == 0 ? a.w * x[i].w : 0};
    })");
  write(
      "spec.yaml",
      R"y({name: k, backend: host, source: k.cpp, function: k, template: [T, v], defines: [{BYTES: sizeof(T)}],
    parameters: {v: [0, 1]}, workloads: {T: f32x4, n: 9},
    arguments: [{name: y, type: T, size: n, role: out}, {name: x, type: T, size: n, role: in},
                {name: a, type: T, value: [1, 2, 3, 4]}, {name: n, type: i32, value: n}]})y");
  EXPECT_EQ(statuses(), "0:ok 1:wrong_result");
  EXPECT_THAT(trials_by("v", "message").at("1"), mentions("y[0].w is 0"));
  write("main.cpp", R"(#include "tunings.hpp"
    struct alignas(16) Four { float x, y, z, w; };
    int main() { Four x{1, 1, 1, 1}, y{}; return tunewright::tunings::k::launch<Four>(&y, &x, Four{5, 6, 7, 8}, 1) && y.w == 8 ? 0 : 1; })");
  build_program({"--db", "results.db"});
  must({"./program"});
}

TEST_F(RealArguments, AFloatReferenceServesNarrowBuffers) {
  for (const std::string type : {"f16", "bf16", "e4m3", "e5m2"}) {
    fs::remove(path("results.db"));
    write_kernel(R"(template <int v, class T> void k(T* y, const T* x, int n) {
        for (int i = 0; i + 1 < n; ++i) y[i] = T((3 + 2 * v) * float(x[i]));
      }
      void wide(float* y, const float* x, int n) { for (int i = 0; i + 1 < n; ++i) y[i] = 3 * x[i]; })",
                 std::string("reference: {function: wide}") + kYXN);
    replace_in("spec.yaml", "f32", type);
    replace_in("spec.yaml", "f32", type);
    EXPECT_EQ(statuses(), "0:ok 1:wrong_result") << type;
  }
}

// From the OCP 8-bit floating point specification.
TEST(EightBitFloats, HaveTheirLimitsAndTheHostsTypeAgreesOnEveryValue) {
  const Encoding e4m3 = encoding_of(ScalarType::e4m3), e5m2 = encoding_of(ScalarType::e5m2);
  EXPECT_EQ(decode(0x7e, e4m3), 448);
  EXPECT_EQ(decode(0x01, e4m3), 0x1p-9);
  EXPECT_TRUE(std::isnan(decode(0x7f, e4m3)));
  EXPECT_EQ(decode(0x7b, e5m2), 57344);
  EXPECT_EQ(decode(0x81, e5m2), -0x1p-16);
  EXPECT_EQ(decode(0x7c, e5m2), HUGE_VAL);
  EXPECT_THROW(encode_value(500.0, ScalarType::e4m3), ExpressionError);
  const auto agree = [](auto number, Encoding encoding, std::uint64_t largest) {
    for (std::uint64_t bits = 0; bits < largest; ++bits) {
      number.bits = static_cast<std::uint8_t>(bits);
      EXPECT_EQ(static_cast<float>(number), decode(bits, encoding));
      const double halfway = (decode(bits, encoding) + decode(bits + 1, encoding)) / 2;
      EXPECT_EQ(encode_float(halfway, encoding), bits + bits % 2);
      EXPECT_EQ(decltype(number)(static_cast<float>(-halfway)).bits, 0x80 + bits + bits % 2);
    }
  };
  agree(tunewright_fp8<3>(), e4m3, 0x7e);
  agree(tunewright_fp8<2>(), e5m2, 0x7b);
}

}  // namespace
}  // namespace tunewright
