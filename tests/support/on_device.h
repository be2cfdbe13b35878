// Fixtures for tests that need a device.
#pragma once

#include <string_view>
#include <vector>

#include "tests/support/project.h"

namespace tunewright {

// Those of one back end, in what `devices --json` printed.
inline std::vector<Json::Value> devices_in(const Outcome& listed, std::string_view backend) {
  const Json::Value all = listed.json()["devices"];
  std::vector<Json::Value> devices;
  for (const Json::Value& device : all) {
    if (device["backend"].asString() == backend) devices.push_back(device);
  }
  return devices;
}

// Skips, with the tool's reason, where the back end has no device.
template <const char* kBackend, class Base>
class OnDevice : public Base {
 protected:
  void SetUp() override {
    const std::string backend(kBackend);
    const Outcome listed = this->run("devices --json");
    devices_ = devices_in(listed, backend);
    if (devices_.empty()) GTEST_SKIP() << listed.json()["unavailable"][backend].asString();
  }

  std::vector<Json::Value> devices_;
};

inline constexpr char kCudaName[] = "cuda", kOpenclName[] = "opencl";  // NOLINT(*-avoid-c-arrays)

template <class Base = Project>
using OnCuda = OnDevice<kCudaName, Base>;

template <class Base = Project>
using OnOpencl = OnDevice<kOpenclName, Base>;

}  // namespace tunewright
