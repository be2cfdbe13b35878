#include "tests/opencl/opencl_project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// Three equal devices of PoCL's, of which the last two pass for GPUs.
class DisguisedGpus : public Opencl {
 protected:
  void SetUp() override {
    Opencl::SetUp();
    if (IsSkipped()) return;
    write("disguised", "#!/bin/sh\nOPENCL_LAYERS='" TUNEWRIGHT_GPU_DISGUISE
                       "' POCL_DEVICES='pthread pthread pthread' "
                       "XDG_CACHE_HOME=cache exec \"$@\"");
    devices_ = devices_in(run_disguised({"devices"}), "opencl");
    if (devices_.size() != 3 ||
        std::ranges::none_of(devices_, [](const auto& device) { return device["name"] == "Card"; }))
      GTEST_SKIP() << "this needs PoCL alone, and a loader that takes layers";
  }

  Outcome run_disguised(const Command& words, const Command& variables = {}) const {
    return run_program(variables + Command{"sh", "disguised", tunewright_program()} + words +
                       Command{"--json"});
  }
};

TEST_F(DisguisedGpus, ComeFirstWithTheirOwnUuidAndArchitecture) {
  EXPECT_EQ(devices_[0]["uuid"], "GPU-ab010000-0000-0000-0000-000000000000");
  EXPECT_EQ(devices_[1]["uuid"], "GPU-ab020000-0000-0000-0000-000000000000");
  EXPECT_EQ(devices_[0]["architecture"], "sm_86");
  EXPECT_EQ(devices_[2]["uuid"], devices_in(run("devices --json"), "opencl").at(0)["uuid"]);
}

TEST_F(DisguisedGpus, AreCheckedInTheirOwnMemoryAndSurviveAStickyFault) {
  write_kernel(
      "__kernel void k(__global int* y) { y[get_global_id(0)] = 7; }",
      R"(template: [], parameters: {items: [12, 13, 14, 11]}, launch: {grid: items, block: 1},
    arguments: [{name: y, type: i32, size: 12, role: out}])");
  const Outcome outcome = run_disguised({"tune", "spec.yaml", "--db", "results.db"});
  ASSERT_EQ(outcome.counts(), (Counts{{"ok", 1}, {"crashed", 1}, {"wrong_result", 2}}))
      << outcome.err;
  const auto messages = trials_by("items", "message");
  EXPECT_THAT(messages.at("13"), HasSubstr("faulted with CL_INVALID_COMMAND_QUEUE"));
  EXPECT_THAT(messages.at("14"), HasSubstr("past the end of 'y', at y[12]"));
  EXPECT_THAT(messages.at("11"), HasSubstr("y[11] was not written"));
  EXPECT_EQ(query("SELECT uuid FROM runs"), devices_[0]["uuid"].asString());
}

TEST_F(DisguisedGpus, AreLeftOutIfTooOldOrBigEndian) {
  for (const char* flaw : {"CARDS_ARE_OLD=1", "CARDS_ARE_BIG_ENDIAN=1"}) {
    const std::vector<Json::Value> left = devices_in(run_disguised({"devices"}, {flaw}), "opencl");
    ASSERT_EQ(left.size(), 1);
    EXPECT_EQ(left[0]["uuid"], devices_[2]["uuid"]);
  }
}

TEST_F(DisguisedGpus, BlameNoVariantForHavingNoRoomAtTheLaunch) {
  write_kernel("__kernel void k(__global int* y) { *y = 7; }",
               std::string(kOneOutput) + "parameters: {id: 0}");
  const Outcome outcome =
      run_disguised({"tune", "spec.yaml", "--db", "results.db"}, {"CARDS_ARE_FULL=1"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("the device has no room"));
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "0");
}

TEST_F(DisguisedGpus, GiveNoTimeIfTheirClockReadsZero) {
  write_kernel("__kernel void k(__global int* y) { *y = 7; }",
               std::string(kOneOutput) + "parameters: {id: 0}");
  const Outcome outcome =
      run_disguised({"tune", "spec.yaml", "--db", "results.db"}, {"CARDS_ARE_TIMELESS=1"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("clock read zero"));
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "0");
}

TEST_F(DisguisedGpus, FullShareOneSearchAndBlameNoVariantForBeingBusy) {
  write_kernel("__kernel void k(__global int* y, int id) { *y = 7; }",
               R"(template: [], parameters: {id: {from: 1, to: 40}}, launch: {grid: 1, block: 1},
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: id, type: i32, value: id}])");
  const Command tune_all{"tune", "spec.yaml", "--db", "results.db", "--devices", "0,1"};
  const Outcome busy = run_disguised(tune_all, {"CARDS_ARE_BUSY=1"});
  EXPECT_EQ(busy.status, 3);
  EXPECT_THAT(busy.err, HasSubstr("CL_DEVICE_NOT_AVAILABLE"));
  EXPECT_EQ(run_disguised(tune_all).counts(), (Counts{{"ok", 40}}));
  EXPECT_EQ(query("SELECT count(DISTINCT uuid) FROM trials JOIN runs ON runs.id = run"), "2");
}

TEST_F(Opencl, EqualDevicesWithoutAUuidAreToldApart) {
  const auto uuids = [&] {
    const Outcome listed = run_words({"POCL_DEVICES=pthread pthread", "devices", "--json"});
    std::vector<std::string> found;
    for (const Json::Value& device : devices_in(listed, "opencl"))
      found.push_back(device["uuid"].asString());
    return found;
  };
  const std::vector<std::string> first = uuids();
  if (first.size() < 2) GTEST_SKIP() << "this needs PoCL";
  EXPECT_NE(first.back(), first[first.size() - 2]);
  EXPECT_EQ(first, uuids());
}

TEST_F(Opencl, WhatIsMissingIsNamedButOnlyWhereItIsNeeded) {
  write_kernel("", std::string(kOneOutput) + "parameters: {id: 0}");
  write("broken/libOpenCL.so.1", "");
  fs::create_directory(path("none"));
  for (const auto& [variable, cause] :
       {std::pair<std::string, std::string>{"LD_LIBRARY_PATH=broken", "loader is missing"},
        {"OCL_ICD_VENDORS=" + path("none").string(), "finds no platform"}}) {
    const Outcome tuned = run(variable + " tune spec.yaml --db results.db");
    EXPECT_EQ(tuned.status, 3);
    EXPECT_THAT(tuned.err, AllOf(HasSubstr("no OpenCL device"), HasSubstr(cause)));
    const Outcome listed = run(variable + " devices --json");
    EXPECT_EQ(listed.status, 0);
    EXPECT_THAT(listed.err, Not(HasSubstr("OpenCL")));
    EXPECT_THAT(listed.json()["unavailable"]["opencl"].asString(), HasSubstr(cause));
    EXPECT_EQ(run(variable + " space spec.yaml").status, 0);
  }
}

// 0x1003 is the number of dimensions, and 0x1005 a work-group's limit in each. Neither has a name.
TEST_F(Opencl, AnyAttributeCanBeAskedForByItsNumber) {
  const std::string words =
      "devices --attribute 0x1003 --attribute 4101 --attribute 97 --attribute 0x1023 --attribute "
      "0x102B";
  const Json::Value device = devices_in(run(words + " --json"), "opencl").at(0);
  const Json::Value& answers = device["queries"];
  EXPECT_EQ(compact_json(answers[0]), R"({"bytes":"03000000","id":4099,"integer":3})");
  EXPECT_EQ(answers[1].getMemberNames(), (std::vector<std::string>{"bytes", "id"}));
  EXPECT_EQ(answers[1]["bytes"].asString().size(), 48);
  EXPECT_THAT(answers[2]["error"].asString(), HasSubstr("CL_INVALID_VALUE"));
  EXPECT_EQ(answers[3]["name"], "max_shared_bytes");
  EXPECT_EQ(answers[3]["value"], device["attributes"]["max_shared_bytes"]);
  EXPECT_EQ(answers[4]["value"], device["name"]);
  EXPECT_THAT(run(words).out, AllOf(HasSubstr("4 bytes: 03000000 (as an integer, 3)"),
                                    HasSubstr("unknown: the driver answers CL_INVALID_VALUE")));
  for (const char* word : {"warp", "0x", "1.5", "4294967296"}) {
    const Outcome refused = run(std::string("devices --attribute ") + word);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(word));
  }
}

TEST_F(Opencl, AConstraintReadsAnAttributeThatHasNoName) {
  const auto count_with = [&](const std::string& attribute) {
    write_kernel("", std::string(kOneOutput) +
                         "parameters: {id: {from: 1, to: 9}}, constraints: [id <= device." +
                         attribute + "]");
    return run("space spec.yaml --json");
  };
  EXPECT_EQ(count_with("attribute_0x1003").json()["valid"], 3);
  EXPECT_EQ(count_with("attribute_4099").json()["valid"], 3);
  EXPECT_THAT(count_with("attribute_0x1005").err, HasSubstr("no integer attribute 0x1005"));
  EXPECT_THAT(count_with("attribute_97").err, HasSubstr("no integer attribute 97"));
  EXPECT_THAT(count_with("attribute_fast").err, HasSubstr("must end in the driver's number"));
}

}  // namespace
}  // namespace tunewright
