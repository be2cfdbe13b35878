#include "tests/support/project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

// `pick<id>` copies x through a permutation, starting at element `id`: every id gives the same
// values in another order. Ids from 7 up also spoil one.
class HostFunctions : public Project {
 protected:
  void write_project(const std::string& functions, const std::string& keys,
                     const std::string& ids = "[0, 1]") const {
    write("f.cpp", R"(
template <int id> void pick(float* y, const float* x, const int* order, const float* bias, int n) {
  for (int i = 0; i < n; ++i) y[i] = x[order[(i + id) % n]] + (bias ? bias[i] : 0);
  if (id >= 7) y[0] = id;
})");
    write("host.h", R"(inline void shuffle(int* order, int n, uint64_t seed) {
  for (int i = 0; i < n; ++i) order[i] = (seed % n + n - i) % n;
}
inline bool same_set(const float* y, int n, const float* expected) {
  long balance = 0;
  for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) balance += (y[i] != expected[j]) - (expected[i] != expected[j]);
  return balance == 0;
}
)" + functions);
    write("spec.yaml",
          "name: pick\nbackend: host\nsource: f.cpp\nfunction: pick\ntemplate: [id]\n"
          "flags: [-O0]\nparameters: {id: " +
              ids + R"(}
workloads: {n: 100}
arguments:
  - {name: y, type: f32, size: n, role: out}
  - {name: x, type: f32, size: n, role: in}
  - {name: order, type: i32, size: n, role: in}
  - {name: bias, type: f32, pointer: none}
  - {name: n, type: i32, value: n}
)" + keys + "\n");
  }

  std::string error_of(const Outcome& outcome) const {
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    return outcome.err;
  }

  const std::string shuffle_ =
      "setup: {function: shuffle, source: host.h, arguments: [order, n]}\n";
  const std::string same_set_ = "verify: {function: same_set, source: host.h, arguments: [y, n]}\n";
  const std::string judge_ = "verify: {function: judge, source: host.h}\n";
};

TEST_F(HostFunctions, AVerifierAcceptsAnotherOrderAndItsObjectionReachesTheTrial) {
  write_project(R"(
#include <span>
#include <stdexcept>
inline void copy(float* y, const float* x, const int* order, const float* bias, int n) {
  for (int i = 0; i < n; ++i) y[i] = bias ? 0 : x[order[i]];
}
inline std::string judge(float* y, const float* x, const int* order, std::span<const float> bias, int n, std::span<float> expected) {
  if (y[0] == 8) __builtin_trap();
  if (y[0] == 9) throw std::runtime_error("nine");
  if (!bias.empty() || expected.back() != x[order[n - 1]]) return "the inputs differ";
  return same_set(y, n, expected.data()) ? "" : "y starts with " + std::to_string(int(y[0]));
})",
                shuffle_ + judge_ + "reference: {function: copy, source: host.h}",
                "[0, 1, 7, 8, 9]");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 2}, {"wrong_result", 2}, {"crashed", 1}}));
  EXPECT_FALSE(outcome.result()["exact_only"].asBool()) << outcome.err;
  const auto messages = trials_by("id", "message");
  EXPECT_EQ(messages.at("7"), "the verifier says: y starts with 7");
  EXPECT_THAT(messages.at("8"), HasSubstr("in the verifier, it ended with"));
  EXPECT_EQ(messages.at("9"), "the verifier says: it threw: nine");
}

TEST_F(HostFunctions, TheSetupIsSeededByTheWorkloadAndRunsAtTheAwkwardSizesToo) {
  write_project(R"(
#include <cstdio>
inline void fill(float*, int* order, const float*, int n, uint64_t seed) {
  shuffle(order, n, seed);
  std::FILE* log = std::fopen("seeds", "a");
  std::fprintf(log, "n=%d %lu\n", n, seed);
  std::fclose(log);
})",
                "setup: {function: fill, source: host.h}\n" + same_set_);
  ASSERT_EQ(tune("--seed 1").counts(), (Counts{{"ok", 2}}));
  const std::string seeds = read("seeds");
  const auto seed_at = [&](const std::string& size) {
    const std::size_t at = seeds.find("n=" + size + " ");
    EXPECT_NE(at, std::string::npos) << size;
    const std::size_t begin = seeds.find(' ', at);
    return seeds.substr(begin, seeds.find('\n', at) - begin);
  };
  EXPECT_NE(seed_at("1"), seed_at("100"));
  EXPECT_NE(seed_at("61"), seed_at("100"));
  fs::remove(path("seeds"));
  ASSERT_EQ(run("tune spec.yaml --db other.db --seed 2").status, 0);
  EXPECT_THAT(read("seeds"), HasSubstr("n=100" + seed_at("100") + "\n"));
}

TEST_F(HostFunctions, EditingThemRepeatsTheTrialsAndMakesTheCacheStale) {
  write_project("", shuffle_ + same_set_);
  ASSERT_EQ(tune().status, 0);
  EXPECT_EQ(tune().json()["reused"], 2);
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  EXPECT_EQ(run("cache check t.twc spec.yaml").status, 0);

  const std::string spec = read("spec.yaml");
  for (const auto& [from, to] : {std::pair<std::string, std::string>{"[order, n]", "[order, x, n]"},
                                 {"function: same_set", "function: other"},
                                 {"name: x,", "name: x, fill: iota,"},
                                 {"role: out", "role: out, tolerance: {absolute: 1}"},
                                 {"pointer: none", "value: 0"},
                                 {"flags:", "objective: {minimize: time / n}\nflags:"}}) {
    write("spec.yaml", std::string(spec).replace(spec.find(from), from.size(), to));
    EXPECT_EQ(run("cache check t.twc spec.yaml").status, 1) << to;
  }
  write("spec.yaml", spec + "reference: {function: any, source: host.h}\n");
  EXPECT_THAT(run("cache check t.twc spec.yaml").out,
              HasSubstr("never compared with the spec's reference"));

  write_project("// edited", shuffle_ + same_set_);
  EXPECT_EQ(run("cache check t.twc spec.yaml").status, 0);
  std::string functions = read("host.h");
  write("host.h",
        functions.replace(functions.find("balance == 0"), 12, "balance == 0 && n < 9999"));
  EXPECT_THAT(run("cache check t.twc spec.yaml").out, HasSubstr("host.h has changed"));
  EXPECT_EQ(tune().json()["reused"], 0);
}

TEST_F(HostFunctions, AVerifierThatLetsUnwrittenOutputsPassIsRefused) {
  write_project(R"(
inline bool judge(const float* y, const float* x, const int* order, const float*, int) {
  return !(__builtin_fabs(y[0] - x[order[0]]) > 1e-6);
})",
                shuffle_ + judge_, "[0]");
  EXPECT_THAT(error_of(tune()), HasSubstr("accepts outputs that were never written"));
}

TEST_F(HostFunctions, AWrongSignatureIsAnsweredWithTheRightOne) {
  write_project("inline void fill(int*) {}", "setup: {function: fill, source: host.h}");
  EXPECT_THAT(error_of(tune()),
              AllOf(HasSubstr("the setup does not compile"),
                    HasSubstr("needs a function fill(float* x, int32_t* order, float* bias, "
                              "int32_t n, uint64_t seed)")));
}

TEST_F(HostFunctions, FullAVerifierOfAnotherFormIsToldWhatToTakeAndReturn) {
  write_project("inline bool judge(float*) { return true; }", shuffle_ + judge_);
  EXPECT_THAT(error_of(tune()),
              HasSubstr("needs a function judge(float* y, const float* x, const int32_t* order, "
                        "float* bias, int32_t n, const float* expected_y)"));
  write_project("inline int judge(float*, float*, int*, float*, int) { return 0; }",
                shuffle_ + judge_);
  EXPECT_THAT(error_of(tune()), HasSubstr("a verifier must return a bool"));
}

TEST_F(HostFunctions, FullAFaultySetupOrVerifierEndsTheRunWithItsName) {
  write_project(R"(
inline void fill(int* order, int how, uint64_t) {
  if (how == 0) __builtin_trap();
  if (how == 1) order[100] = 0;
  for (volatile bool spin = how == 2; spin;) {}
}
inline bool judge(float*, float* x, int*, float*, int) { return x[3] = 9; })",
                "");
  const std::string spec = read("spec.yaml");
  for (const auto& [how, message] : {std::pair{"0", "it ended with"},
                                     {"1", "it wrote past the end of 'order', at order[100]"},
                                     {"2", "it ran past reference_seconds (5)"}}) {
    write("spec.yaml", spec + "timeouts: {reference_seconds: 5}\n" +
                           "setup: {function: fill, source: host.h, arguments: [order, " + how +
                           "]}");
    EXPECT_THAT(error_of(tune()),
                HasSubstr(std::string("the setup failed on pick n=100: ") + message));
  }
  write("spec.yaml", spec + shuffle_ + judge_);
  EXPECT_THAT(error_of(tune()), HasSubstr("the verifier is at fault: it changed its input x[3]"));
}

TEST_F(HostFunctions, MistakesInTheirKeysAreNamed) {
  for (const auto& [keys, message] :
       {std::pair{"setup: {function: f, arguments: [y]}", "cannot take 'y', which has `role: out`"},
        {"setup: {function: f, arguments: [n]}", "the setup has nothing to fill"},
        {"setup: {function: f, arguments: [ordre]}", "did you mean 'order'?"},
        {"setup: {function: f, arguments: [x, x]}", "'x' is listed twice"},
        {"verify: {function: f, arguments: [x]}", "the verifier has nothing to judge"},
        {"verify: {arguments: [y]}", "'function'"},
        {"reference: {function: f, arguments: [x]}", "lack the output 'y'"},
        {"  - {name: p, type: f32, pointer: none, size: 1}", "so it takes no 'size'"},
        {"  - {name: p, type: f32, pointer: x}", "write `pointer: none`"}}) {
    write_project("", keys);
    EXPECT_THAT(error_of(run("space spec.yaml")), HasSubstr(message));
  }
  write("spec.yaml", R"({name: k, backend: opencl, source: f.cpp, kernel: k, parameters: {p: 1},
launch: {grid: 1, block: 1}, arguments: [{name: x, type: f32, size: 1}], setup: {function: f}})");
  EXPECT_THAT(error_of(run("space spec.yaml")), HasSubstr("needs a 'source' of its own"));
}

TEST_F(HostFunctions, WithNoReferenceAVerifierGetsTheDefaultsOutputInItsOwnSize) {
  write("f.cpp", R"(#include <span>
void sum(long* parts, int count, const int* x, int n) {
  for (int i = 0; i < n + count; ++i) parts[i % count] = i < count ? 0 : parts[i % count] + x[i - count];
  if (count == 3) ++parts[2];
}
const char* same_total(std::span<const long> parts, std::span<const long> expected) {
  long balance = 0;
  for (const long part : parts) balance += part;
  for (const long part : expected) balance -= part;
  return balance == 0 ? nullptr : "another total";
})");
  write("spec.yaml", R"({name: sum, backend: host, source: f.cpp, function: sum, template: [],
parameters: {count: [4, 1, 3, 9]}, workloads: {n: 100}, verify: {function: same_total, arguments: [parts]},
arguments: [{name: parts, type: i64, size: count, role: out}, {name: count, type: i32, value: count},
            {name: x, type: i32, size: n, role: in}, {name: n, type: i32, value: n}]})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 3}, {"wrong_result", 1}}));
  EXPECT_EQ(trials_by("count", "message").at("3"), "the verifier says: another total");
}

// Each configuration has its own type and its own layout of the input.
TEST_F(HostFunctions, TheyFollowTheParametersThatReachThem) {
  write("f.cpp", R"(
template <class T, int stride> void gather(T* y, const T* x, int n) {
  for (int i = 0; i < n; ++i) y[i] = x[i * (stride == 3 ? 1 : stride)];
}
template <class T> void spread(T* x, int n, int stride, uint64_t) { for (int i = 0; i < n; ++i) x[i * stride] = i + stride; }
template <int stride, class T> void count(T* y, int n) { for (int i = 0; i < n; ++i) y[i] = i + stride; })");
  write("spec.yaml",
        R"({name: gather, backend: host, source: f.cpp, function: gather, template: [T, stride],
parameters: {T: [f32, f64], stride: [1, 2, 3]}, workloads: {n: 100},
arguments: [{name: y, type: T, size: n, role: out}, {name: x, type: T, size: 3 * n, role: in}, {name: n, type: i32, value: n}],
setup: {function: spread, arguments: [x, n, stride]},
reference: {function: count, template: [stride], arguments: [y, n]}})");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 4}, {"wrong_result", 2}}));
  EXPECT_THAT(trials_by("stride"),
              UnorderedElementsAre(Pair("1", "ok"), Pair("2", "ok"), Pair("3", "wrong_result")));
}

TEST_F(HostFunctions, EachConfigurationIsJudgedByItsOwnVerifier) {
  write_project(
      "template <int id> bool starts_at(const float* y, const float* x, const int* order, int n) "
      "{\n"
      "  return y[0] == x[order[id % n]]; }",
      shuffle_ +
          "verify: {function: starts_at, source: host.h, template: [id], arguments: [y, x, order, "
          "n]}");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 2}}));
}

}  // namespace
}  // namespace tunewright
