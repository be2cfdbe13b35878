#include "tests/projects/kernel_project.h"

namespace tunewright {
namespace {

class Extends : public KernelProject {
 protected:
  void SetUp() override {
    write("base/k.cpp",
          "template <int v, int w> void k(float* y, const float* x, int n) { for (int i = 0; i < "
          "n; ++i) y[i] = x[i] + (v == 2); }");
    write("base/k.yaml",
          std::string("name: k\nbackend: host\nsource: k.cpp\nfunction: k\ntemplate: [v, w]\n"
                      "parameters: {v: [0, 1], w: [5]}\nworkloads: {n: 100, unused: [1, 2]}") +
              kYXN);
  }

  std::string refusal(const std::string& spec) const {
    write("spec.yaml", spec);
    const Outcome outcome = run("space spec.yaml");
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }
};

TEST_F(Extends, ParametersAreMergedOtherKeysReplacedAndPathsKeptToTheirFile) {
  write("spec.yaml",
        "extends: base/k.yaml\nname: mine\nparameters: {v: [0, 2]}\nworkloads: {n: 7}");
  EXPECT_EQ(statuses(), "0:ok 2:wrong_result");
  EXPECT_EQ(query("SELECT DISTINCT kernel || workload FROM trials"), R"(mine{"n":7})");

  must({tool_, "export", "--db", "results.db", "-o", "t.twc"});
  EXPECT_EQ(run("cache check t.twc .").status, 0);
  replace_in("base/k.cpp", "x[i] +", "2 * x[i] +");
  EXPECT_EQ(run("cache check t.twc .").status, 1);
  EXPECT_THAT(run("report --db results.db").err, mentions("stale"));
  EXPECT_EQ(read("report.html").find(R"("is_tuned":true)"), std::string::npos);
}

TEST_F(Extends, AShippedSpecGoesByItsName) {
  write("spec.yaml", "extends: host_sort\nname: mine\nparameters: {bits: [11], buffer_bytes: [0]}");
  EXPECT_EQ(run("space spec.yaml --json").json()["valid"], 4);
  EXPECT_EQ(run("specs spec.yaml --json").json()["specs"][0]["backend"], "host");
}

TEST_F(Extends, MistakesAreNamedWithTheirFile) {
  EXPECT_THAT(refusal("extends: base/k.yaml"), mentions("spec.yaml:1", "a 'name' of its own"));
  EXPECT_THAT(refusal("name: a\nextends: cub_sacn"),
              mentions("spec.yaml:2", "no shipped spec 'cub_sacn'"));
  EXPECT_THAT(refusal("name: a\nextends: spec.yaml"), mentions("in a circle"));
  EXPECT_THAT(refusal("name: a\nextends: base/k.yaml\nworkloads: {m: 1}"),
              mentions("k.yaml:", "'n'"));
  EXPECT_THAT(refusal("name: a\nextends: base/k.yaml\nmeasure: {mode: graph}"),
              mentions("spec.yaml:3", "is for cuda"));
}

}  // namespace
}  // namespace tunewright
