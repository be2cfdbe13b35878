#pragma once

#include "tests/production/consumer.h"
#include "tests/support/context.h"
#include "tuner/device/device_info.h"
#include "tuner/support/errors.h"

namespace tunewright {

// Skips where there is no device.
class GpuConsumer : public Consumer {
 protected:
  void SetUp() override {
    try {
      gpu_ = test_context().backend("cuda").describe()[0];
    } catch (const EnvironmentError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  // -lineinfo changes no machine code, and lets a profiler see the source.
  void configure_for_gpu(const std::string& flags = {}) const {
    configure(
        {std::string("-DCMAKE_CUDA_COMPILER=") + TUNEWRIGHT_NVCC,
         "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared", "-DCMAKE_CUDA_FLAGS=-lineinfo " + flags,
         "-DCUDAToolkit_ROOT=" + fs::path(TUNEWRIGHT_NVCC).parent_path().parent_path().string(),
         "-DCMAKE_CUDA_ARCHITECTURES=" + gpu_.model.architecture.substr(3)});
  }

  // What `inspect` says of each variant that was timed, after its status.
  std::vector<std::string> verdicts(const std::string& program) const {
    const Outcome outcome = run_program({tool_, "inspect", program, "--json"});
    const Json::Value json = outcome.json();
    std::vector<std::string> found;
    for (const Json::Value& tuning : json["tunings"]) {
      if (!tuning["code_hash"].isNull())
        found.push_back(std::to_string(outcome.status) + " " + tuning["code"].asString());
    }
    EXPECT_FALSE(found.empty()) << outcome.out;
    return found;
  }

  DeviceInfo gpu_;
};

}  // namespace tunewright
