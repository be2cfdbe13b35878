#include <fmt/format.h>

#include "tests/support/on_device.h"
#include "tuner/backends/cuda/cuda_driver.h"
#include "tuner/device/device_info.h"
#include "tuner/support/shared_library.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class MadeUpDriver : public Project {
 protected:
  // `devices --json`, with a driver whose other functions all do nothing.
  Outcome list_with(const std::string& functions) const {
#define TUNEWRIGHT_IDLE(name) \
  "__attribute__((weak)) int " TUNEWRIGHT_SYMBOL_NAME(name) "() { return 0; }\n"
    write("idle.c", TUNEWRIGHT_DRIVER_FUNCTIONS(TUNEWRIGHT_IDLE));
    write("driver.c", functions);
    EXPECT_EQ(
        run_program({"cc", "-shared", "-fPIC", "driver.c", "idle.c", "-o", "libcuda.so.1"}).status,
        0);
    return run("LD_PRELOAD= LD_LIBRARY_PATH=. devices --json");
  }
};

class UnusableDriver : public MadeUpDriver {
 protected:
  // Why `devices` finds no GPU, with a driver that gives these answers.
  std::string reason(CUresult start, int version) const {
    const Outcome listed = list_with(fmt::format(R"(int cuInit(unsigned flags) {{ return {}; }}
int cuDriverGetVersion(int* version) {{ *version = {}; return 0; }}
int cuGetErrorName(int code, const char** name) {{ *name = "ITS_NAME"; return 0; }})",
                                                 static_cast<int>(start), version));
    return listed.json()["unavailable"]["cuda"].asString();
  }
};

TEST_F(UnusableDriver, OneOfAnEarlierMajorVersionIsNamedWithItsVersion) {
  constexpr int kEarlier = CUDA_VERSION / 1000 - 1;
  EXPECT_THAT(reason(CUDA_SUCCESS, 1000 * kEarlier + 80),
              HasSubstr(fmt::format("the driver is for CUDA {}.8", kEarlier)));
}

TEST_F(UnusableDriver, OneThatCannotStartIsNamedWithWhatToDo) {
  EXPECT_THAT(reason(CUDA_ERROR_SYSTEM_NOT_READY, CUDA_VERSION),
              AllOf(HasSubstr("ITS_NAME"), HasSubstr("nvidia-fabricmanager")));
  EXPECT_THAT(reason(CUDA_ERROR_STUB_LIBRARY, 0), HasSubstr("the toolkit's stub"));
}

TEST_F(MadeUpDriver, AMigInstanceIsListedAsNvidiaSmiListsIt) {
  const Outcome listed = list_with(fmt::format(R"(#include <string.h>
int cuInit(unsigned flags) {{ return 0; }}
int cuDriverGetVersion(int* version) {{ *version = {}; return 0; }}
int cuDeviceGetCount(int* count) {{ *count = 2; return 0; }}
int cuDeviceGet(int* device, int index) {{ *device = index; return 0; }}
int cuDeviceGetUuid_v2(char* uuid, int device) {{ *uuid = 0x10 + device; return 0; }}
int cuDeviceGetName(char* name, int room, int device) {{
  return !strcpy(name, device ? "NVIDIA A30 MIG 1g.6gb" : "NVIDIA A30");
}})",
                                               CUDA_VERSION));
  const std::vector<Json::Value> devices = devices_in(listed, "cuda");
  ASSERT_EQ(devices.size(), 2) << listed.out;
  EXPECT_EQ(devices[0]["uuid"], "GPU-10000000-0000-0000-0000-000000000000");
  EXPECT_EQ(devices[1]["uuid"], "MIG-11000000-0000-0000-0000-000000000000");
}

TEST(SelectingADevice, EitherPrefixOfNvidiasNamesAUuid) {
  const std::vector<DeviceInfo> devices{{.uuid = "GPU-10ab"}, {.uuid = "MIG-11ab"}};
  EXPECT_EQ(select_device(devices, "MIG-11ab").uuid, "MIG-11ab");
  EXPECT_EQ(select_device(devices, "GPU-11").uuid, "MIG-11ab");
  EXPECT_EQ(select_device(devices, "MIG-10").uuid, "GPU-10ab");
  EXPECT_THAT(error_of([&] { select_device(devices, "MIG-12"); }), HasSubstr("'MIG-12' names no"));
}

}  // namespace
}  // namespace tunewright
