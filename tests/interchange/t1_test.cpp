#include "tuner/interchange/t1.h"

#include <fmt/format.h>

#include "tests/support/context.h"
#include "tests/support/project.h"
#include "tuner/interchange/python_source.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string t1_file(const std::string& parameters, const std::string& condition,
                    const std::string& kernel = "{}") {
  return fmt::format(R"({{"ConfigurationSpace": {{"TuningParameters": [
{}],
"Conditions": [{{"Parameters": [], "Expression": "{}"}}]}},
"Budget": [{{"Type": "ConfigurationFraction", "BudgetValue": 0.5}}],
"KernelSpecification": {}}})",
                     parameters, condition, kernel);
}

constexpr const char* kTwoParameters =
    R"json({"Name": "x", "Type": "uint", "Values": "list(range(8, 65, 8))", "Default": [16]},
{"Name": "y", "Type": "int", "Values": "[1, 2, 4]", "Default": 4})json";

using T1 = Project;

TEST_F(T1, ListsMeanWhatPythonMakesOfThem) {
  const std::vector<std::string> texts{
      "[1, 2, 4, 8,]",
      "(1, -2)",
      "3, 5",
      "range(3)",
      "[1, 2] + list(range(32, 128+1, 32))",
      "[2**i for i in range(0, 6)]",
      "list(32 * i for i in range(10, 0, -3))",
      "[i for i in range(1, 30) if 24 % i == 0 if i > 1 and i not in range(4, 7)]",
      "sorted(set([i * j for i in (1, 2, 3) for j in range(i, 4)]))",
      "[i if i % 2 else -i for i in [j + 1 for j in range(4)]]",
      "list(reversed(range(3))) + ([7] + [])",
      "[int(math.log2(i)) for i in [8, 64]] + [max([1, 5]), len(range(9)), sum(range(5))]",
      "[min(range(-2, 3)) ** 2]",
      "[i / 4 for i in range(3)]",
      "['a, b', 'for']"};
  std::string script = "import math\n", ours;
  for (const std::string& text : texts) {
    script += "print(*[value for value in (" + text + ")], '')\n";
    for (const Value& value : evaluate_python_list(text)) ours += to_text(value) + " ";
    ours += "\n";
  }
  EXPECT_EQ(ours, run_program({"python3", "-c", script}).out);
}

TEST_F(T1, OtherPythonIsRefusedWithItsCause) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"__import__('os')", "is none of range, list"},
           {"[0] * 3", "only '+' may follow a list"},
           {"[1, 2", "never closed"},
           {"[1, 2)", "never closed"},
           {"[1] +", "a list is missing"},
           {"", "a list is missing"},
           {"5", "expected a list"},
           {"[n]", "unknown name 'n'"},
           {"[(1, 2)]", "expected ')'"},
           {"[i for i, j in [1]]", "for NAME in LIST"},
           {"range(0, 5, 0)", "cannot be 0"},
           {"range(10**15)", "too many values"},
           {std::string(500, '(') + "[1]" + std::string(500, ')'), "nested too deeply"}}) {
    const std::string& source = text;
    EXPECT_THAT(error_of([&] { evaluate_python_list(source); }), HasSubstr(cause)) << text;
  }
}

TEST_F(T1, SpaceCountsItsConfigurations) {
  write("k.json", "\xef\xbb\xbf" + t1_file(kTwoParameters, "max([x, y]) / y in range(8, 17)"));
  const Json::Value sized = run("space k.json --json").json();
  EXPECT_EQ(sized["cartesian"], 24);
  EXPECT_EQ(sized["valid"], 2 + 3 + 5);
  EXPECT_EQ(sized["estimated"], false);
}

TEST_F(T1, AMistakeGetsItsLineAndCause) {
  const auto error = [&](const std::string& content) {
    write("k.json", content);
    const Outcome outcome = run("space k.json");
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  EXPECT_THAT(error(t1_file(kTwoParameters, "x < Y")),
              AllOf(HasSubstr("k.json:4"), HasSubstr("did you mean 'y'?")));
  EXPECT_THAT(error(t1_file(kTwoParameters, "x % (y - 1) == 0")), HasSubstr("division by zero"));
  EXPECT_THAT(error(t1_file(R"({"Name": "x", "Type": "int", "Values": "[0.5]"})", "x")),
              AllOf(HasSubstr("k.json:2"), HasSubstr("0.5 is not a whole number")));
  EXPECT_THAT(error(t1_file(R"({"Name": "x"})", "x")), HasSubstr("needs 'Values'"));
  EXPECT_THAT(error(t1_file(R"({"Name" "x"})", "x")), HasSubstr("k.json:2: malformed JSON"));
}

TEST_F(T1, BecomesASpecWithTheSameSpaceLaunchAndArguments) {
  write("in/k.cu", "");
  write("in/k.json", t1_file(kTwoParameters, "x * y != 64", R"({
"Language": "CUDA", "KernelName": "k", "KernelFile": "k.cu", "CompilerOptions": ["-DA=a,b", "-I."],
"GlobalSizeType": "OpenCL", "GlobalSize": {"X": "1000", "Y": "y + 1"}, "LocalSize": {"X": "x"},
"SharedMemory": 16, "Arguments": [
  {"Name": "v", "Type": "float4", "MemoryType": "Vector", "Size": "max(x) + 1", "FillType": "Generator", "DataSource": "i"},
  {"Type": "double", "MemoryType": "Local", "Size": "x"},
  {"Name": "c", "Type": "int32", "MemoryType": "Symbol", "FillValue": 3},
  {"Name": "a b", "Type": "half", "MemoryType": "Scalar", "FillValue": 0.5}],
"ReferenceArguments": [{"TargetName": "v", "ValidationThreshold": 0.25}]})"));
  const Json::Value report = run("import in/k.json -o spec.yaml --json").json();
  EXPECT_EQ(report["to_do"].size(), 0) << compact_json(report);
  EXPECT_THAT(report["notes"][0].asString(), HasSubstr("the default y=4 breaks a condition"));
  EXPECT_EQ(run("space spec.yaml --json").json()["valid"], 21);

  const Spec spec = read_test_spec(path("spec.yaml"));
  const Bindings bindings = spec.bind({std::int64_t{16}, std::int64_t{2}}, {}, {});
  const Launch launch = spec.launch.value_or(Launch());
  EXPECT_EQ(launch.grid.at(0).integer(bindings), 63);
  EXPECT_EQ(launch.grid.at(1).integer(bindings), 3);
  EXPECT_EQ(launch.shared_bytes.integer(bindings), 16 + 16 * 8);
  EXPECT_EQ(spec.flags, std::vector<std::string>{"-DA=a,b"});
  EXPECT_EQ(spec.include_dirs, std::vector{fs::canonical(path("in"))});
  EXPECT_EQ(spec.budget, 11);
  ASSERT_EQ(spec.arguments.size(), 3);
  EXPECT_EQ(spec.arguments[0].size.value_or(Expression()).integer(bindings), 65 * 4);
  EXPECT_EQ(spec.arguments[0].fill.kind, FillKind::iota);
  EXPECT_EQ(spec.arguments[0].absolute_tolerance.value_or(Expression()).number(bindings), 0.25);
  EXPECT_FALSE(spec.arguments[1].passed);
  EXPECT_EQ(spec.arguments[2].value.number(bindings), 0.5);
}

TEST_F(T1, ARandomFillIsThatOfTheTunerWhichReadsTheFile) {
  write("k.cu", "");
  for (const auto& [size, fill] :
       std::map<std::string, std::string>{{R"("GlobalSize": {"X": "8"})", "[0, 2.5]"},
                                          {R"("ProblemSize": [8])", "[-1.732, 1.732]"}}) {
    write(
        "k.json",
        t1_file(
            kTwoParameters, "x > 0",
            "{" + size +
                R"(, "Language": "CUDA", "KernelName": "k", "KernelFile": "k.cu", "LocalSize": {"X": "x"},
"Arguments": [{"Name": "v", "Type": "float", "MemoryType": "Vector", "Size": 8, "FillType": "Random", "FillValue": 2.5}]})"));
    fs::remove(path("spec.yaml"));
    run("import k.json -o spec.yaml");
    EXPECT_THAT(read("spec.yaml"), HasSubstr("fill: {uniform: " + fill));
  }
}

TEST_F(T1, WhatIsLeftToFillInIsListedAndAnEditedSpecIsKept) {
  write("k.json", t1_file(kTwoParameters, "x > y", R"({
"Language": "Vulkan", "KernelName": "k", "KernelFile": "gone\nbackend: host",
"GlobalSize": {"X": "1"}, "LocalSize": {"X": "width"}, "Arguments": [
  {"Name": "s", "Type": "custom", "MemoryType": "Vector", "Size": 1, "FillType": "Script"}]})"));
  EXPECT_THAT(run("import k.json -o spec.yaml").out,
              AllOf(HasSubstr("no back end for the language 'Vulkan'"),
                    HasSubstr("there is no file gone"), HasSubstr("unknown parameter 'width'"),
                    HasSubstr("in place of 'custom'"), HasSubstr("save the data of 's'")));
  EXPECT_THAT(run("space spec.yaml").err, HasSubstr("unknown back end 'TODO'"));

  write("spec.yaml", "edited");
  EXPECT_EQ(run("import k.json -o spec.yaml").status, 2);
  EXPECT_EQ(read("spec.yaml"), "edited");
  EXPECT_THAT(run("import k.json --db results.db").err, HasSubstr("is a T1 input"));
}

}  // namespace
}  // namespace tunewright
