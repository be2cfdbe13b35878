// Files as people and their programs save them give what a clean file gives.
#include <fmt/format.h>

#include "tests/robustness/logged_sweep.h"
#include "tuner/device/toolchain.h"

namespace tunewright {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited(std::string text, const Edits& edits) {
  for (const auto& [from, to] : edits) {
    std::size_t at = text.find(from);
    EXPECT_NE(at, std::string::npos) << from;
    for (; at != std::string::npos; at = text.find(from, at + to.size()))
      text.replace(at, from.size(), to);
  }
  return text;
}

class SavedFile : public ShellProject {
 protected:
  // `script` reads the file `$f`, and prints all that was understood of it. Each clean file has the
  // number 30000.
  void expect_the_same(const std::string& script, const std::string& clean,
                       std::vector<Edits> forms = {}) const {
    write("clean", clean);
    const Outcome expected = shell("set -e; f=clean\n" + script);
    ASSERT_EQ(expected.status, 0) << expected.err;
    forms.insert(forms.end(),
                 {{{"30000", "\"30000\""}}, {{"30000", "3e4"}}, {{"30000", "\"30_000\""}}});
    std::vector<std::string> texts{std::string(kByteOrderMark) + edited(clean, {{"\n", "\r\n"}}) +
                                   "\r\n"};
    for (const Edits& form : forms) texts.push_back(edited(clean, form));
    for (const std::string& text : texts) {
      write("my données [2] (copy)/clean", text);
      const Outcome outcome = shell("set -e; f='my données [2] (copy)/clean'\n" + script);
      EXPECT_EQ(outcome.out, expected.out) << text << outcome.err;
    }
  }

  std::string refusal_of_table(const std::string& content) const {
    write("table.csv", content);
    return run("replay table.csv --budget 1").err;
  }

  // The names of the parameters, of 10 rows in which `cells(i)` gives the i-th.
  template <class Cells>
  std::string parameters_in(std::string table, Cells cells) const {
    for (int i = 1; i <= 10; ++i) table += "\n" + cells(i);
    write("table.csv", table);
    fs::remove(path("results.db"));
    run("import table.csv --db results.db --kernel k --device d");
    return query("SELECT group_concat(DISTINCT j.key) FROM trials, json_each(configuration) AS j");
  }

  static constexpr const char* kImport = R"(rm -f results.db
    tunewright import "$f" --db results.db --kernel k --device d >&2
    tunewright export --db results.db -o trials.json >&2
    cat trials.json)";
};

TEST_F(SavedFile, ASpec) {
  const std::string source = write("f.cpp", "");
  expect_the_same(
      R"(tunewright space "$f"; tunewright export --spec "$f" -o out.hpp; cat out.hpp)",
      "name: f\nbackend: host\nsource: " + source + R"(
function: f
parameters:
  chunk: {from: 10000, to: 30000, step: 10000}
  x: [1, 2]
  y: [1, 2]
  fast: [true, false]
default: {fast: false}
constraints:
  - fast or x * chunk < 50000
workloads: {n: [16, 30000]}
search:
  budget: 30000
arguments:
  - {name: a, type: f32, size: n}
  - {name: b, type: f32, size: n}
)",
      {{{"30000", "30_000"}, {"10000", "1e4"}},
       {{"true", "TRUE"}, {"false", "FALSE"}},
       {{"x: [1, 2]", "x: &sizes [1, 2]"}, {"y: [1, 2]", "y: *sizes"}},
       {{"- {name: a", "- &a {name: a"}, {"{name: b, type: f32, size: n}", "{<<: *a, name: b}"}},
       {{"  y: [1, 2]\n  fast: [true, false]",
         "  <<: [{y: [1, 2]}, {y: [3], fast: [true, false]}]"}},
       {{"name: f\n", "%YAML 1.1\n---\nname: f  # a note\n"},
        {"b, type: f32, size: n}", "b, type: f32, size: n}\n...\n---"}}});
}

TEST_F(SavedFile, ASpecWithACommaAfterItsLastBrace) {
  write("spec.yaml", "{name: f,\n backend: host},\n");
  EXPECT_THAT(shell("ulimit -t 5; tunewright space spec.yaml").err,
              HasSubstr("spec.yaml:2: this is not valid YAML"));
}

TEST_F(SavedFile, ASpecWithACaretForAPowerIsRefused) {
  const auto space_with = [&](const std::string& keys) {
    write("k.cpp", "");
    write("k.yaml",
          "{name:\u00a0k, backend: host, source: k.cpp, function: k, arguments: [{name: y, type: "
          "f32, size: 1, role: out}], parameters: {a: [1, 2]}, " +
              keys + "}");
    return run("space k.yaml");
  };
  EXPECT_THAT(space_with("workloads: {n: [2^20]}").err, HasSubstr("2**20"));
  EXPECT_THAT(space_with("constraints: [2 ^ a < 9]").err, HasSubstr("2**a"));
  EXPECT_EQ(space_with("constraints: [a ^ 1 < 9]").err, "");
}

TEST_F(SavedFile, ATableOfTrials) {
  expect_the_same(kImport, "chunk,ratio,mode,time_ms\n30000,0.5,plain,1.25\n16,1.125,tiled,30000\n",
                  {{{",", ";"}},
                   {{",", "\t"}},
                   {{",", " , "}},
                   {{"\n", "\r"}},
                   {{"30000", "30_000"}},
                   {{",", ";"}, {".", ","}},
                   {{"0.5", "\"0,5\""}, {"1.125", "\"1,125\""}, {"1.25", "\"1,25\""}},
                   {{",", ";"}, {"chunk", "sep=;\nchunk"}},
                   {{"chunk", "Sweep of \"k\", Monday\n# 2 rows\n,,,\nchunk"}}});
}

TEST_F(SavedFile, ATableThatCouldMeanTwoThingsIsRefused) {
  EXPECT_THAT(refusal_of_table("x;time_ms\n1;1,250\n"),
              HasSubstr(":2: 'time_ms' must be a number"));
  EXPECT_THAT(refusal_of_table("title\nx;time_ms\n1.024;1,5\n"),
              HasSubstr(":3: in a table with decimal commas"));
  EXPECT_THAT(refusal_of_table("time_ms,x\n1,a\n2,\"b\n3,c\n"),
              HasSubstr(":3: a quote is opened and never closed"));
  EXPECT_THAT(refusal_of_table(std::string("\xff\xfet\0,\0t\0", 8)), HasSubstr("not CSV in UTF-8"));
}

TEST_F(SavedFile, ATableWithAResultInWholeNumbers) {
  const auto scattered = [](int i) { return i * 7 % 11; };
  const auto rate_first = [&](int i) {
    return fmt::format("{},{},{},{}", 900 / scattered(i), i / 2, i % 2, scattered(i));
  };
  EXPECT_EQ(parameters_in("gflops,x,y,time_ms", rate_first), "x,y");
  const auto count_last = [&](int i) {
    return fmt::format("{},{},{}", i, scattered(i), i * i * 37 % 41);
  };
  EXPECT_EQ(parameters_in("x,time_ms,misses", count_last), "x");
  // In a small sample, a parameter need not repeat either.
  EXPECT_EQ(parameters_in("time_ms,x,y", count_last), "x,y");
  EXPECT_EQ(parameters_in("x,y,time_ms", count_last), "x,y");
}

TEST_F(SavedFile, ASeries) {
  std::string clean = "series,index,value\n";
  for (int i = 0; i < 40; ++i) clean += fmt::format("a,{},{}\n", i, i < 20 ? "30000" : "40000.5");
  expect_the_same(R"(tunewright track detect "$f" --json)", clean,
                  {{{",", ";"}, {".", ","}}, {{",", "\t"}}});
}

TEST_F(SavedFile, AKernelTunerCache) {
  expect_the_same(kImport, R"({"problem_size": [30000], "tune_params_keys": ["x"], "cache": {
    "a": {"x": 30000, "time": 30000, "times": [30000]}}})");
}

TEST_F(SavedFile, T4Results) {
  expect_the_same(kImport, R"({"metadata": {"timeunit": "milliseconds"},
    "results": [{"configuration": {"x": 30000}, "invalidity": "correct",
    "measurements": [{"name": "time", "value": 30000}], "times": {"runtimes": [30000, 1]}},
    {"configuration": {"x": 1}, "invalidity": "correct", "correctness": 0}]})",
                  {{{": 0}", ": \"0\"}"}}, {{": 0}", ": false}"}}});
}

TEST_F(SavedFile, AT1Input) {
  expect_the_same(
      R"(tunewright space "$f")", R"({"ConfigurationSpace": {"TuningParameters": [
    {"Name": "x", "Type": "int", "Values": "[1, 2, 3, 4]", "Default": 30000}],
    "Conditions": [{"Expression": "x * 10000 < 25000"}]}})",
      {{{"10000", "1e4"}, {"25000", "25_000"}}, {{"\"[1, 2, 3, 4]\"", "[1, 2.0, 3, 4]"}}});
}

TEST_F(SavedFile, AT1InputAsASpec) {
  expect_the_same(
      R"(rm -f out.yaml; tunewright import "$f" -o out.yaml >&2; grep -v -e '^#' -e ^source out.yaml )",
      R"({"ConfigurationSpace": {"TuningParameters": [{"Name": "x", "Values": "[1]"}]},
    "Budget": [{"Type": "ConfigurationCount", "BudgetValue": 30000}],
    "KernelSpecification": {"Language": "CUDA", "KernelName": "k", "ProblemSize": [30000]}})");
}

TEST_F(SavedFile, AGoogleBenchmarkRun) {
  expect_the_same(R"(tunewright compare clean "$f" --json)", R"({"context": {"num_cpus": 30000},
    "benchmarks": [{"name": "16", "real_time": 30000, "cpu_time": 30000}]})");
}

TEST_F(SavedFile, AnNvbenchRun) {
  expect_the_same(R"(tunewright compare clean "$f" --json)",
                  R"({"benchmarks": [{"name": "a", "states": [
    {"summaries": [{"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": 30000}]}]}]}]})");
}

using AwkwardPaths = LoggedSweep;

TEST_F(AwkwardPaths, ServeForEveryFileThatACommandReadsOrWrites) {
  const std::string odd = "é [a] (b) #1 50%, o'c; $x?=*";
  write("in " + odd + "/include " + odd + "/header " + odd + ".h", read("f.cpp"));
  write("in " + odd + "/" + odd + ".cpp", "#include <header " + odd + ".h>\n");
  write("in " + odd + "/" + odd + ".yaml",
        edited(read("spec.yaml"),
               {{"f.cpp", fmt::format("\"{0}.cpp\"\ninclude_dirs: [\"include {0}\"]", odd)}}));
  const std::string spec = "in " + odd + "/" + odd + ".yaml", database = "file:" + odd + ".db",
                    out = "out " + odd + "/" + odd;
  fs::create_directory(path("out " + odd));
  const auto succeed = [&](const Command& words) {
    const Outcome outcome = run_words(Command{"XDG_CACHE_HOME=" + odd} + words + Command{"--json"});
    EXPECT_EQ(outcome.status, 0) << words[0] << ": " << outcome.err;
    return outcome;
  };
  EXPECT_EQ(succeed({"tune", spec, "--db", database}).counts(), (Counts{{"ok", kTrials}}));
  EXPECT_EQ(succeed({"tune", spec, "--db", database}).json()["reused"], kTrials);
  for (const char* ending : {".twc", ".hpp", ".csv"})
    succeed({"export", "--db", database, "-o", out + ending});
  succeed({"report", "--db", database, "-o", out + ".html"});
  succeed({"import", out + ".csv", "--db", out + ".db"});
  succeed({"cache", "check", out + ".twc", spec});

  write("in " + odd + "/include " + odd + "/header " + odd + ".h", read("f.cpp") + "// an edit\n");
  EXPECT_EQ(succeed({"tune", spec, "--db", database, "--budget", "1"}).json()["reused"], 0);
}

}  // namespace
}  // namespace tunewright
