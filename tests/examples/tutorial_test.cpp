#include <regex>
#include <sstream>

#include "tests/production/gpu_consumer.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Does what the page says: saves each block that starts with a file's name, and runs those in sh.
template <class Base>
class TutorialReader : public Base {
 protected:
  std::string follow_the_page(bool has_gpu, const std::string& shell_prelude = {}) {
    this->install();
    const fs::path toolkit = fs::path(TUNEWRIGHT_NVCC).parent_path().parent_path();
    const Command shell{"CMAKE_PREFIX_PATH=" + this->prefix_.string(),
                        "CUDAToolkit_ROOT=" + toolkit.string(), "sh", "-ec"};
    std::istringstream page(read_file(this->prefix_ / "share/doc/Tunewright/docs/tutorial.md"));
    const std::string prelude = "PATH=\"$0:$PATH\"\n" + shell_prelude;
    std::string output;
    for (std::string fence; std::getline(page, fence);) {
      if (!fence.starts_with("```")) continue;
      std::string block;
      for (std::string line; std::getline(page, line) && line != "```";) block += line + "\n";
      if (fence != "```sh") {
        std::smatch name;
        EXPECT_TRUE(std::regex_search(block, name, std::regex(R"(^(?://|#) (\S+)\n)"))) << block;
        this->write(name[1], block);
      } else if (has_gpu || !block.starts_with("# on a GPU")) {
        output += this->must(shell + Command{prelude + block, this->tool_.parent_path()});
      }
    }
    return output;
  }
};

using TutorialWithNoGpu = TutorialReader<Consumer>;
using Tutorial = TutorialReader<GpuConsumer>;

TEST_F(TutorialWithNoGpu, FullItCompilesTheKernelBuildsTheProgramAndTunesOnTheHost) {
  const std::string output = follow_the_page(false, "export CUDA_VISIBLE_DEVICES=\n");
  EXPECT_THAT(output, AllOf(HasSubstr("kernel: blend"), HasSubstr("16 valid configurations"),
                            HasSubstr("registers"), HasSubstr("New trials: 4 ok")));
  EXPECT_TRUE(fs::exists(path("build/app")));
}

TEST_F(Tutorial, FullItEndsInAProgramThatRunsTheTimedCode) {
  // Only the page's smaller size, whose span holds that of its program.
  const std::string output = follow_the_page(true, R"(
sed -i 's/\[2\*\*16, 2\*\*24\]/2**16/' blend.yaml 2>/dev/null || true
echo 'set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)' > toolchain.cmake
export CMAKE_TOOLCHAIN_FILE="$PWD/toolchain.cmake"
)");
  EXPECT_THAT(output, AllOf(HasSubstr("New trials: 16 ok"),
                            HasSubstr("match nearest, out[0] = 2\n"), HasSubstr("confirmed")));
  write("blend.cu", std::regex_replace(read("blend.cu"), std::regex("weight \\*"), "2 * $&"));
  EXPECT_THAT(build(), HasSubstr("stale"));
}

}  // namespace
}  // namespace tunewright
