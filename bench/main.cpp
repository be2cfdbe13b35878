#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "bench/cache_entries.h"
#include "bench/entries.h"
#include "tuner/support/errors.h"

namespace tunewright::bench {
namespace {

enum ExitStatus { kSuccess, kEntryFailed, kBadUsage, kBadEnvironment };

class Bench {
 public:
  explicit Bench(const SamplingPlan& plan) : plan_(plan) {}
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  // The entries own the devices, which must close before the driver does.
  ~Bench() { benchmark::ClearRegisteredBenchmarks(); }

  void add_host() {
    const DeviceInfo host = describe_host();
    benchmark::AddCustomContext("host_device", host.model.name);
    add(host, open_host_device());
    register_cache_entries(plan_, any_failed_);
  }

  void add_cuda() {
    try {
      const DeviceInfo gpu = describe_cuda_devices().front();
#if TUNEWRIGHT_HAS_CUDA
      add(gpu, open_cuda_device(gpu));
#endif
      benchmark::AddCustomContext("cuda_device", gpu.model.name);
      benchmark::AddCustomContext("cuda_architecture", gpu.model.architecture);
      benchmark::AddCustomContext("cuda_uuid", gpu.uuid);
      benchmark::AddCustomContext("cuda_driver", gpu.driver);
    } catch (const EnvironmentError& error) {
      fmt::print(stderr, "bench: skipping the CUDA entries: {}\n", error.what());
      benchmark::AddCustomContext("cuda_skipped", error.what());
    }
  }

  ExitStatus run() const {
    if (benchmark::RunSpecifiedBenchmarks() == 0) return kBadUsage;
    return any_failed_ ? kEntryFailed : kSuccess;
  }

 private:
  void add(const DeviceInfo& info, std::unique_ptr<Device> device) {
    const Suite suite = collect_suite(info.model);
    for (const auto& [key, value] : suite.context) benchmark::AddCustomContext(key, value);
    register_entries(suite, std::make_shared<Runner>(std::move(device), plan_), any_failed_);
  }

  SamplingPlan plan_;
  bool any_failed_ = false;
};

ExitStatus run(std::vector<std::string> arguments) {
  Bench bench(take_sampling_flags(arguments));
  std::vector<char*> words;
  words.reserve(arguments.size());
  for (std::string& argument : arguments) words.push_back(argument.data());
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) return kBadUsage;
  bench.add_host();
  bench.add_cuda();
  return bench.run();
}

}  // namespace
}  // namespace tunewright::bench

int main(int argc, char** argv) {
  using namespace tunewright;
  try {
    return bench::run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? bench::kBadUsage
                                                              : bench::kBadEnvironment;
  }
}
