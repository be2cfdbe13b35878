// Each limit of docs/limits.md, passed by far, under caps on memory and CPU time.
#include <fmt/format.h>

#include "tests/production/example_caches.h"
#include "tests/robustness/shell_project.h"

namespace tunewright {
namespace {

// `pattern` once for each i from 0, with i as {0} and i + 1 as {1}.
std::string numbered(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

class Limit : public ShellProject {
 protected:
  void expect_refusal(const std::string& words, const std::string& limit) const {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    const std::string caps = "ulimit -t 100";  // a sanitizer reserves terabytes
#else
    const std::string caps = "ulimit -t 10; ulimit -v 500000";
#endif
    const Outcome outcome = shell(caps + "; tunewright " + words);
    EXPECT_EQ(outcome.status, 2) << limit;
    EXPECT_THAT(outcome.err, HasSubstr(limit));
  }

  void expect_spec_refusal(const std::string& rest, const std::string& limit) const {
    write("f.cpp", "");
    write("spec.yaml", "name: f\nbackend: host\nsource: f.cpp\nfunction: f\n" + rest);
    expect_refusal("space spec.yaml", limit);
  }

  void expect_t1_refusal(const std::string& values, const std::string& limit) const {
    write("t1.json", R"({"ConfigurationSpace": {"TuningParameters": [{"Name": "x", "Values": ")" +
                         values + "\"}]}}");
    expect_refusal("space t1.json", limit);
  }
};

TEST_F(Limit, OnTheSizeOfAFile) {
  fs::resize_file(write("huge", ""), std::uintmax_t{3} << 30);
  for (const char* words : {"replay huge --budget 1", "compare huge huge", "track detect huge"}) {
    expect_refusal(words, "huge is over the limit of 2048 MiB");
  }
  expect_refusal("tune huge --db results.db", "huge is over the limit of 1 MiB");
  expect_refusal("space /dev/zero", "limit of 1 MiB");
}

TEST_F(Limit, OnWhatGzipExpandsTo) {
  ASSERT_EQ(shell("head -c 8000000 /dev/zero | gzip >part").status, 0);
  const std::string part = read("part");
  std::string parts;
  for (int i = 0; i < 200; ++i) parts += part;
  write("table.csv.gz", parts);
  expect_refusal("replay table.csv.gz --budget 1", "limit of 200 times its size");
}

TEST_F(Limit, OnNesting) {
  const std::string brackets(200'000, '[');
  expect_spec_refusal("flags: " + brackets, "limit is 32 levels");
  expect_spec_refusal("flags:\n" + numbered(100'000, "- "), "limit is 32 levels");
  expect_spec_refusal("a0: &a0 1\n" + numbered(99, "a{1}: &a{1} [*a{0}]\n"), "limit is 32 levels");
  write("deep.json", brackets);
  expect_refusal("compare deep.json deep.json", "limit of 100 levels");
  write("deep.json", R"({"results": [)" + brackets + std::string(brackets.size(), ']') + "]}");
  expect_refusal("replay deep.json --budget 1", "limit of 100 levels");
  expect_t1_refusal(brackets.substr(0, 1000), "limit is 100 levels");
}

TEST_F(Limit, OnWhatAliasesExpandTo) {
  expect_spec_refusal("a0: &a0 1\n" + numbered(20, "a{1}: &a{1} [*a{0}, *a{0}, *a{0}, *a{0}]\n"),
                      "limit is 100000 values");
  expect_spec_refusal(
      "a0: &a0 {x: 1}\n" + numbered(20, "a{1}: &a{1} {{<<: *a{0}, y{0}: *a{0}, z{0}: *a{0}}}\n"),
      "limit is 100000 values");
  expect_spec_refusal("a: &a " + std::string(100'000, 'x') + "\nb:\n" + numbered(50'000, "- *a\n"),
                      "limit is 16 MiB");
}

TEST_F(Limit, OnTheWidthOfAMapOrATable) {
  expect_spec_refusal("parameters:\n" + numbered(40'000, "  p{0}: 1\n"), "limit of 1000 keys");
  write("wide.csv", "time_ms" + numbered(200'000, ",p{0}"));
  expect_refusal("replay wide.csv --budget 1", "limit of 1000 columns");
}

TEST_F(Limit, OnAnExpression) {
  const std::string start = "parameters: {x: [1]}\n";
  expect_spec_refusal(start + "constraints: x" + numbered(400'000, "+x"), "limit is 4000 tokens");
  expect_spec_refusal(start + "constraints: " + std::string(1000, '(') + "x",
                      "limit is 100 levels");
  // Each of these is within the limit, and the constraint would be 2,000 times the last.
  const std::string derived = "derived:\n  d0: x\n" + numbered(12, "  d{1}: d{0} + d{0}\n");
  expect_spec_refusal(start + derived + "constraints: x" + numbered(1999, "+d12"),
                      "limit is 10000 operators");
}

TEST_F(Limit, OnASpace) {
  expect_spec_refusal("parameters: {x: {from: 0, to: 1e18}}", "over 1000000 values");
  expect_spec_refusal("parameters: {x: {from: 0, to: 1, step: 1e-300}}", "over 1000000 values");
  expect_spec_refusal("parameters:\n" + numbered(900, "  p{0}: {{from: 1, to: 1e5}}\n"),
                      "2**63 combinations");
  expect_spec_refusal(
      "parameters: {x: [1]}\nworkloads:\n" + numbered(9, "  n{0}: {{from: 1, to: 99}}\n"),
      "over 100000 workloads");
  expect_spec_refusal("parameters: {x: [1]}\nworkloads:\n" +
                          numbered(999, "- {{m: {0}, n: {{from: 1, to: 2e4}}}}\n"),
                      "over 100000 workloads");
  expect_t1_refusal("range(10**18)", "limit is 2000000 steps");
  expect_t1_refusal("[0 " + numbered(9, "for i{0} in range(999) ") + "if 0]",
                    "limit is 2000000 steps");
  expect_t1_refusal("[" + numbered(500'000, "1,") + "]", "limit is 200000 tokens");
}

TEST_F(Limit, OnTheHeaderOfAnNpyFile) {
  const std::string spec =
      "parameters: {x: [1]}\narguments: [{name: y, type: u8, size: 1, fill: {file: y.npy}}]";
  fs::resize_file(write("y.npy", std::string("\x93NUMPY\2\0\0\0\0\x7f", 12)),
                  std::uintmax_t{3} << 30);
  expect_spec_refusal(spec, "limit of 65535 bytes");
  write("y.npy", npy_file<char>("|u1", "(" + numbered(65, "1,") + ")", {1}));
  expect_spec_refusal(spec, "limit of 64 dimensions");
  write("y.npy", npy_file<char>("|u1", "(4294967296, 4294967296, 5)", {1}));
  expect_spec_refusal(spec, "cut short");
}

TEST_F(Limit, OnTheFormulasOfACache) {
  for (const auto& [text, limit] : {std::pair{"n" + numbered(600, "+n"), "over 512 operations"},
                                    {"d" + numbered(1999, "+1"), "nested too deeply"}}) {
    TuningCache cache = id_cache({id_entry(1, 1)});
    cache.kernels[0].definition.derived = {{"d", text}};
    write("f.twc", encode_cache(cache));
    expect_refusal("cache query f.twc f n=1", limit);
  }
}

TEST_F(Limit, OnThePathOfADatabase) {
  const std::string folder = numbered(6, std::string(99, 'x') + "/");
  write(folder + "table.csv", "x,time_ms\n1,2\n");
  expect_refusal(
      fmt::format("import {0}table.csv --kernel k --device d --db {0}results.db", folder),
      "limit of 504 bytes");
}

}  // namespace
}  // namespace tunewright
