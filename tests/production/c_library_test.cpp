#include <tunewright/cache.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "tests/production/example_caches.h"
#include "tests/support/project.h"
#include "tuner/cache/twc_layout.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

class CLibrary : public Project {
 protected:
  ~CLibrary() override { tw_kernel_close(kernel_); }

  // The cache is closed at once, since a kernel outlives it.
  tw_status open(const std::string& bytes, const char* name = "scale") {
    tw_cache* cache = nullptr;
    tw_kernel_close(std::exchange(kernel_, nullptr));
    tw_status status = tw_cache_open_memory(bytes.data(), bytes.size(), &cache);
    if (status == TW_OK) status = tw_kernel_open(cache, name, &device_, &options_, &kernel_);
    tw_cache_close(cache);
    return status;
  }

  struct Found {
    tw_status status;
    tw_choice choice = TW_CHOICE_INIT;
    std::vector<tw_value> outputs;
  };

  Found look_up(const std::vector<tw_value>& workload) const {
    tw_signature signature = TW_SIGNATURE_INIT;
    tw_kernel_signature(kernel_, &signature);
    Found found{.outputs = std::vector<tw_value>(signature.output_count)};
    found.status = tw_lookup(kernel_, workload.data(), workload.size(), found.outputs.data(),
                             found.outputs.size(), &found.choice);
    return found;
  }

  static std::string widened_golden() {
    TuningCache cache = golden_cache();
    cache.kernels[0].entries[1].span = {};
    return encode_cache(cache);
  }

  const std::string golden_ = widened_golden();
  tw_device device_{TW_HEADER(tw_device, DEVICE), 132, std::int64_t{80} << 30, "Example GPU",
                    "sm_90"};
  tw_options options_ = TW_OPTIONS_INIT;
  tw_kernel* kernel_ = nullptr;
};

TEST_F(CLibrary, GivesTypedValuesAndTheLaunchForTheAskedSize) {
  ASSERT_EQ(open(golden_), TW_OK);
  const auto [status, choice, outputs] = look_up({tw_name("f16"), tw_integer(10'000)});
  EXPECT_EQ(choice.match, TW_MATCH_NEAREST);
  EXPECT_EQ(outputs.at(0).as.integer, 128);
  EXPECT_STREQ(outputs.at(1).as.name, "packed");
  EXPECT_EQ(outputs.at(2).type, TW_BOOL);
  EXPECT_EQ(outputs.at(3).as.real, 2.0);
  EXPECT_EQ(outputs.at(4).as.integer, 512);
  EXPECT_TRUE(choice.has_launch);
  EXPECT_THAT(choice.grid, ::testing::ElementsAre(20, 1, 1));
  EXPECT_EQ(choice.block[0], 128);
  EXPECT_EQ(choice.best_ms, 0.25);
  EXPECT_STREQ(choice.code_hash, "e");
}

TEST_F(CLibrary, TellsTheBaselineFromAnUnsupportedWorkload) {
  ASSERT_EQ(open(golden_), TW_OK);
  const Found tuned = look_up({tw_name("f16"), tw_integer(1024)}),
              untuned = look_up({tw_name("f32"), tw_integer(4096)});
  EXPECT_EQ(tuned.choice.match, TW_MATCH_EXACT);
  EXPECT_EQ(untuned.choice.match, TW_MATCH_NONE);
  for (const Found& found : {tuned, untuned}) {
    EXPECT_TRUE(found.choice.is_baseline && !found.choice.has_launch);
    EXPECT_EQ(found.outputs.at(0).type, TW_NONE);
    EXPECT_EQ(found.outputs.at(4).as.integer, 256);
  }
  EXPECT_EQ(look_up({tw_name("f16"), tw_integer(4097)}).choice.match, TW_MATCH_UNSUPPORTED);
  // No entry fits, and for this type the baseline was found to fail.
  EXPECT_EQ(look_up({tw_name("f16"), tw_integer(8)}).choice.match, TW_MATCH_UNSUPPORTED);
}

TEST_F(CLibrary, TakesAxesAndGivesOutputsInTheProgramsOrder) {
  const std::array axes{"n", "T"}, outputs{"tile", "block"};
  options_ = {options_.header, axes.data(), 2, outputs.data(), 2};
  ASSERT_EQ(open(golden_), TW_OK);
  const Found found = look_up({tw_integer(4096), tw_name("f16")});
  EXPECT_EQ(found.outputs.at(0).as.integer, 512);
  EXPECT_EQ(found.outputs.at(1).as.integer, 128);
  options_.axis_count = 1;
  EXPECT_EQ(open(golden_), TW_ERROR_ARGUMENT);
  EXPECT_THAT(tw_last_error(), HasSubstr("'T' once"));
}

TEST_F(CLibrary, EvaluatesALaunchForTheCallersDeviceAndChosenBlock) {
  TuningCache cache = id_cache({id_entry(8, 1)});
  cache.devices[0].attributes = {{"l2_bytes", integer(10)}};
  cache.kernels[0].definition.launch = {{"grid.x", "device.multiprocessors"},
                                        {"shared_bytes", "block + device.l2_bytes"}};
  device_.multiprocessors = 114;
  ASSERT_EQ(open(encode_cache(cache), "f"), TW_OK);
  EXPECT_FALSE(look_up({tw_integer(8)}).choice.has_launch);

  const std::array axes{"n", "block"};
  options_ = {options_.header, axes.data(), 2};
  ASSERT_EQ(open(encode_cache(cache), "f"), TW_OK);
  EXPECT_EQ(look_up({tw_integer(8), tw_integer(64)}).choice.shared_bytes, 74);
  const char* const name = "l2_bytes";
  const tw_value bytes = tw_integer(20);
  std::tie(device_.attribute_names, device_.attributes, device_.attribute_count) =
      std::tuple(&name, &bytes, 1);
  ASSERT_EQ(open(encode_cache(cache), "f"), TW_OK);
  const tw_choice choice = look_up({tw_integer(8), tw_integer(64)}).choice;
  EXPECT_EQ(std::tie(choice.grid[0], choice.block[0], choice.shared_bytes),
            std::tuple(114, 64, 84));
}

TEST_F(CLibrary, EachMistakeHasItsStatusAndCause) {
  const auto expect = [](tw_status status, tw_status expected, const char* cause) {
    EXPECT_EQ(status, expected) << cause;
    EXPECT_THAT(tw_last_error(), HasSubstr(cause));
  };
  tw_cache* cache = nullptr;
  expect(tw_cache_open(path("missing.twc").c_str(), &cache), TW_ERROR_FILE,
         "missing.twc: No such file");
  expect(tw_cache_open(path().c_str(), &cache), TW_ERROR_FILE, "Is a directory");
  expect(tw_cache_open(nullptr, &cache), TW_ERROR_ARGUMENT, "'path' is null");
  expect(open(golden_.substr(0, 50)), TW_ERROR_DAMAGED, "cut short");
  expect(open(golden_, "scael"), TW_ERROR_NOT_FOUND, "did you mean 'scale'?");
  expect(look_up({}).status, TW_ERROR_ARGUMENT, "'kernel' is null");
  ASSERT_EQ(open(golden_), TW_OK);
  expect(look_up({tw_integer(4)}).status, TW_ERROR_ARGUMENT, "takes 2 axes");
  expect(look_up({tw_integer(4), tw_name("f16")}).status, TW_ERROR_ARGUMENT,
         "'n' must be a finite number");
  expect(look_up({tw_name("f16"), tw_float(NAN)}).status, TW_ERROR_ARGUMENT,
         "'n' must be a finite number");
  expect(look_up({tw_name("f16"), {}}).status, TW_ERROR_ARGUMENT, "has no type");
  options_.log_file = "/no/such/folder/log";
  expect(open(golden_), TW_ERROR_FILE, "cannot write /no/such");
  options_ = {};
  expect(open(golden_), TW_ERROR_ARGUMENT, "tw_options is null, or was not started");
}

// The checksum stops accidents. This is for a file that some other writer got wrong.
TEST_F(CLibrary, SurvivesAnyChangedByteBehindATrueChecksum) {
  int opened = 0, refused = 0;
  for (std::size_t i = 16; i < golden_.size() - 4; ++i) {
    for (const int change : {1, 4, 0x80, 0xff}) {
      std::string covered = golden_.substr(0, golden_.size() - 4);
      covered[i] = static_cast<char>(covered[i] ^ change);
      ByteWriter file;
      file.raw(covered);
      file(crc32(covered));
      const tw_status status = open(file.bytes());
      ASSERT_NE(status, TW_ERROR_MEMORY) << i;
      ++(status == TW_OK ? opened : refused);
      if (status == TW_OK) look_up({tw_name("f16"), tw_integer(2000)});
    }
  }
  EXPECT_GT(std::min(opened, refused), 100);
}

TEST_F(CLibrary, ThreadsShareAKernelAndItsLogWhichNamesWhatToTuneNext) {
  const std::string log = path("lookups.log");
  options_.log_file = log.c_str();
  ASSERT_EQ(open(golden_), TW_OK);
  std::atomic<int> wrong = 0;
  {
    std::vector<std::jthread> threads;
    for (const int n : {4096, 8192, 8192, 512}) {
      threads.emplace_back([&, n] {
        for (int i = 0; i < 500; ++i)
          wrong += look_up({tw_name("f16"), tw_integer(n)}).choice.grid[0] != n / 512U ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(wrong, 0);
  write("cut.log", "{\"kernel\":\"sca");
  const Outcome summary = run("cache log lookups.log cut.log --json");
  EXPECT_EQ(summary.json()["look_ups"], 2000);
  EXPECT_EQ(summary.json()["exact"], 500);
  EXPECT_THAT(summary.err, HasSubstr("no look-up: 1"));
  const Json::Value most = summary.json()["untuned"][0];
  EXPECT_EQ(most["count"], 1000);
  EXPECT_EQ(compact_json(most["workload"]), R"({"T":"f16","n":8192})");
  EXPECT_EQ(most["tuned_workload"]["n"], 4096);
  EXPECT_EQ(most["parameters"]["mode"], "packed");
}

}  // namespace
}  // namespace tunewright
