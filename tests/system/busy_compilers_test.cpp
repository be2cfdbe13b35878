#include <fmt/format.h>

#include "tests/support/on_device.h"

namespace tunewright {
namespace {

// Its nvcc holds every compile until a file `go.PID` is there.
class HeldCompilers : public OnCuda<> {
 protected:
  void SetUp() override {
    OnCuda<>::SetUp();
    write("k.cu", R"(template <int a, int b> cudaError_t k(int* y, cudaStream_t stream) {
      return cudaMemsetAsync(y, 2, 4, stream); })");
    write("spec.yaml", R"({name: k, backend: cuda, source: k.cu, function: k, template: [a, b],
      parameters: {a: {from: 1, to: 60}, b: {from: 1, to: 60}}, search: {budget: 64},
      arguments: [{name: y, type: i32, size: 1, role: out}]})");
    fs::create_directory(path("started"));
    write("nvcc", fmt::format(R"(#!/bin/sh
case " $* " in *" -c "*)
  touch "{0}/started/$$"
  grep -q 'k<1, 1>' calls.generated && touch "{0}/go.$$"
  until [ -e "{0}/go.$$" ]; do sleep 0.1; done;;
esac
exec "{1}" "$@")",
                              path().string(), TUNEWRIGHT_NVCC));
    fs::permissions(path("nvcc"), fs::perms::owner_exec, fs::perm_options::add);
  }

  std::vector<std::string> held() const {
    std::vector<std::string> pids;
    for (const auto& file : fs::directory_iterator(path("started"))) {
      const std::string pid = file.path().filename();
      if (!fs::exists(path("go." + pid))) pids.push_back(pid);
    }
    return pids;
  }
};

// The default's file is let through, since the search waits for its time.
TEST_F(HeldCompilers, AGuidedSearchEmploysAllSixteenAndReplacesThoseThatFinish) {
  const std::unique_ptr<Process> tuner = start_program(
      {"env", "CUDACXX=" + path("nvcc").string(), "XDG_CACHE_HOME=" + path("cache").string(),
       tunewright_program(), "tune", "spec.yaml", "--db", "results.db", "--jobs", "16"});
  ASSERT_TRUE(eventually([&] { return held().size() == 16; })) << held().size();
  const std::vector<std::string> first = held();
  for (int i = 0; i < 2; ++i) write("go." + first[i], "");
  EXPECT_TRUE(eventually([&] { return held().size() == 16; })) << held().size();
}

}  // namespace
}  // namespace tunewright
