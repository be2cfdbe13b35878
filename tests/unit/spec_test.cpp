#include "tests/support/context.h"
#include "tests/support/scratch.h"
#include "tuner/device/bind.h"
#include "tuner/device/entry_point.h"
#include "tuner/evaluate/target.h"
#include "tuner/space/space.h"
#include "tuner/spec/select.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

constexpr std::string_view kSpec = R"yaml(name: scale
backend: cuda
source: scale.cu
kernel: scale
template: [T, items]
parameters:
  block: {from: 32, to: 128, step: 32}
  items: [1, 2, 4]
default: {block: 64, items: 2}
constraints:
  - block * items <= 256
workloads:
  T: [f16, f32]
  n: [2**16, 20000]
launch:
  block: block
  grid: ceil_div(n, block * items)
arguments:
  - {name: y, type: T, size: n, role: inout, fill: uniform}
  - {name: n, type: i32, value: n}
)yaml";

class SpecTest : public Scratch, public ::testing::Test {
 protected:
  Spec read_text(std::string_view text) const {
    write("scale.cu", "");
    Spec spec = read_test_spec(write("spec.yaml", text));
    check_spec(spec, {{"warp_size", std::int64_t{32}}}, {{}, [](const std::string&) {}});
    return spec;
  }

  Spec read_changed(const std::string& from, const std::string& to) const {
    std::string text(kSpec);
    return read_text(text.replace(text.find(from), from.size(), to));
  }
};

struct Mistake {
  std::string from, to;
  int line;
  std::string cause;
};

TEST_F(SpecTest, AMistakeGetsItsLineAndCause) {
  const std::vector<Mistake> mistakes{
      {"default:", "defualt:", 9, "unknown key 'defualt'; did you mean 'default'?"},
      {"role: inout", "rol: inout", 19, "did you mean 'role'?"},
      {"role: inout", "role: inuot", 19, "did you mean 'inout'?"},
      {"backend: cuda", "backend: cdua", 2, "did you mean 'cuda'?"},
      {"block * items <=", "blcok * items <=", 11, "did you mean 'block'?"},
      {"ceil_div(n", "ceildiv(n", 17, "did you mean 'ceil_div'?"},
      {"type: i32", "type: int", 20, "did you mean 'i32'?"},
      {"<= 256", "<= device.warpsize", 11, "did you mean 'warp_size'?"},
      {"{block: 64,", "{blok: 64,", 9, "did you mean 'block'?"},
      {"  items: [1, 2, 4]", "  items: [1, 2, 4]\n  items: [8]", 9, "'items' is repeated"},
      {"[1, 2, 4]", "[1, 2, 2]", 8, "the value 2 is repeated"},
      {"[1, 2, 4]", "[]", 8, "empty"},
      {"step: 32", "step: 0", 7, "'step' cannot be 0"},
      {"step: 32", "step: -32", 7, "the range is empty"},
      {"to: 128", "to: 2**40", 7, "over 1000000 values"},
      {"block: 64", "block: 48", 9, "48 is not among the values of 'block'"},
      {"{block: 64, items: 2}", "{block: 128, items: 4}", 9, "breaks the constraint"},
      {"source: scale.cu", "source: missing.cu", 3, "there is no file"},
      {"kernel: scale\n", "", 1, "'kernel' or 'function'"},
      {"kernel: scale", "kernel: scale(); //", 4, "not a C++ name"},
      {"size: n,", "size: ceil_div(n, 2),", 19, "quote the expression"},
      {"- block * items <= 256", "- !(block > 64)", 11, "quote the expression"},
      {"- block * items <= 256", "- ! block", 11, "quote the expression"},
      {"- block * items <= 256", "- block = 64", 11, "write '=='"},
      {"- block * items <= 256", "- block // (items - 2)", 11,
       "division by zero, with block=64 items=2"},
      {"value: n}", "value: n**2}", 20, "4294967296 does not fit in i32"},
      {"size: n,", "size: n / 3,", 19, "is not a whole number"},
      {"size: n,", "size: -n,", 19, "cannot have -65536 elements"},

      {"fill: uniform", "fill: {uniform: [1, 1]}", 19, "the range is empty"},
      {"  n: [2**16, 20000]", "  block: [1]", 14, "already names a parameter"},
      {"T: [f16, f32]", "T: {values: [f16], match: scored}", 13, "cannot be 'scored'"},
      {"  block: block", "\tblock: block", 16, "not tabs"},
      {"constraints:", "requires:", 11, "no parameter"},
      {"launch:", "search: {budget: 0}\nlaunch:", 15, "positive number"},
      {"launch:", "loop: &a [*a]\nlaunch:", 15, "nested too deeply"},
  };
  for (const Mistake& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { read_changed(mistake.from, mistake.to); }),
                AllOf(HasSubstr("spec.yaml:" + std::to_string(mistake.line) + ":"),
                      HasSubstr(mistake.cause)))
        << mistake.to;
  }
}

TEST_F(SpecTest, AFillThatCannotTakeEffectGetsAWarning) {
  EXPECT_THAT(read_changed("role: inout", "role: out").warnings,
              ElementsAre(HasSubstr("spec.yaml:19: this 'fill' has no effect")));
}

TEST_F(SpecTest, ReadsAFileAsWindowsSavesIt) {
  std::string text = "\xef\xbb\xbf";
  for (const char c : kSpec) text += c == '\n' ? "\r\n" : std::string(1, c);
  const Spec spec = read_text(text);
  EXPECT_EQ(spec.name, "scale");
  EXPECT_EQ(spec.workloads, read_text(kSpec).workloads);
}

TEST_F(SpecTest, TheErrorForLinesThatEndInCrAloneNamesLineEnds) {
  for (const char* text : {"name: f\rbackend: host\r", "# a note\rname: f\r"}) {
    EXPECT_THAT(error_of([&] { read_text(text); }), HasSubstr("LF or CRLF"));
  }
}

TEST_F(SpecTest, ANumberMayBeSpeltInAnyWay) {
  for (const char* spelling : {"2e4", "20_000", "'20000'", "0x4e20", "2.0e+4", "2 * 10**4"}) {
    EXPECT_EQ(read_changed("20000", spelling).workloads, read_text(kSpec).workloads) << spelling;
  }
}

TEST_F(SpecTest, MergeKeysYieldToTheMapsOwn) {
  const Spec spec =
      read_changed("- {name: y, type: T, size: n, role: inout, fill: uniform}",
                   "- &y {name: y, type: T, size: n, role: inout}\n  - {<<: *y, name: x}");
  EXPECT_EQ(spec.arguments[1].name, "x");
  EXPECT_EQ(spec.arguments[1].role, Role::inout);
}

TEST_F(SpecTest, AFloatRangeKeepsItsLastValue) {
  const Spec spec =
      read_changed("parameters:", "parameters:\n  x: {from: 0.1, to: 0.3, step: 0.1}");
  EXPECT_THAT(spec.parameters[0].values, ElementsAre(Value(0.1), Value(0.2), Value(0.3)));
}

TEST_F(SpecTest, NumbersMatchNearestUnlessCompiledIn) {
  EXPECT_EQ(read_text(kSpec).axes[1].match, Match::nearest);
  EXPECT_EQ(read_changed("[T, items]", "[T, n]").axes[1].match, Match::exact);
}

TEST_F(SpecTest, WithoutADefaultTheFirstValidConfigurationIsIt) {
  const Spec spec = read_changed("default: {block: 64, items: 2}\nconstraints:",
                                 "constraints:\n  - block * items > 64");
  const Space space(spec, {spec.workloads[0]}, {});
  EXPECT_EQ(to_text(spec.name_configuration(space.configuration(*space.default_point()))),
            "block=32 items=4");
}

TEST_F(SpecTest, TemplateArgumentsAreSpeltForTheBackEnd) {
  const Spec spec = read_changed("[T, items]", R"([T, "Traits<{block // 2}, {T}>", items > 1])");
  const EntryPoint entry =
      variant_entry(spec, spec.bind({std::int64_t{64}, std::int64_t{2}}, spec.workloads[0], {}));
  EXPECT_EQ(entry.callee, "scale<__half, Traits<32, __half>, true>");
  EXPECT_TRUE(entry.macros.empty());
}

TEST_F(SpecTest, WithoutATemplateEveryParameterIsAMacro) {
  const Spec spec = read_changed("template: [T, items]\n", "");
  EXPECT_THAT(
      variant_entry(spec, spec.bind({std::int64_t{64}, std::int64_t{2}}, spec.workloads[0], {}))
          .macros,
      ElementsAre(Macro{"block", "64"}, Macro{"items", "2"}));
}

TEST_F(SpecTest, ChosenWorkloadsReplaceAnAxis) {
  Spec spec = read_text(kSpec);
  choose_workloads({&spec, 1}, {"T=f32", "n=2**4,1e3"});
  EXPECT_THAT(spec.workloads,
              ElementsAre(Workload{"f32", std::int64_t{16}}, Workload{"f32", std::int64_t{1000}}));
  EXPECT_THAT(error_of([&] { choose_workloads({&spec, 1}, {"N=4"}); }),
              HasSubstr("did you mean 'n'?"));
}

TEST_F(SpecTest, AnAxisOfWholeNumbersAndFractionsCanBeChosenFrom) {
  for (const char* values : {"[1, 0.5]", "[0.5, 1]"}) {
    Spec spec = read_changed("workloads:", std::string("workloads:\n  entropy: ") + values);
    choose_workloads({&spec, 1}, {"T=f32", "n=8", "entropy=1,0.5,0.25"});
    std::vector<Value> chosen;
    chosen.reserve(spec.workloads.size());
    for (const Workload& workload : spec.workloads) chosen.push_back(workload[0]);
    EXPECT_THAT(chosen, ElementsAre(Value(std::int64_t{1}), Value(0.5), Value(0.25))) << values;
  }
}

TEST_F(SpecTest, CountsLongRangesWithoutListingThem) {
  const Spec spec =
      read_changed("[1, 2, 4]", "[1, 2, 4]\n  a: {from: 1, to: 1e5}\n  b: {from: 1, to: 1e5}");
  EXPECT_EQ(count_valid_anywhere(spec, {}).valid, 100'000'000'000);
}

Value evaluate_text(const std::string& text) { return Expression(text, {}).evaluate({}); }

TEST(Expression, AcceptsTheLogicOfC) {
  EXPECT_EQ(evaluate_text("!(1 > 2) && (0 || !0)"), Value(true));
  EXPECT_THAT(error_of([] { evaluate_text("!2 == 1"); }), HasSubstr("add parentheses"));
}

TEST(Expression, HasFunctionsForLaunchShapes) {
  EXPECT_EQ(evaluate_text("ceil_div(9, 4) + ceil_div(8, 4) + round_up(33, 32) + sizeof('bf16')"),
            Value(std::int64_t{71}));
}

TEST(Expression, RefusesWhatWouldExhaustTheStack) {
  EXPECT_THAT(error_of([] { evaluate_text(std::string(500, '(') + "1" + std::string(500, ')')); }),
              HasSubstr("nested too deeply"));
  EXPECT_THAT(error_of([] { evaluate_text(std::string(100'000, '-') + "1"); }),
              HasSubstr("too long"));
}

}  // namespace
}  // namespace tunewright
