// Says what the tuned CUDA entries were built with, so it is rebuilt whenever they are.
#include <cub/version.cuh>
#include <initializer_list>

#include "bench/suite.h"

namespace tunewright::bench {
namespace {

std::string join(std::initializer_list<int> numbers, const char* separator) {
  std::string text;
  for (const int number : numbers) text += (text.empty() ? "" : separator) + std::to_string(number);
  return text;
}

const Registration registration("cuda", [](Suite& suite) {
  suite.context.emplace_back("cuda_toolkit",
                             join({CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10}, "."));
  suite.context.emplace_back(
      "cccl", join({CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION}, "."));
#ifdef __CUDA_ARCH_LIST__
  suite.context.emplace_back("cuda_built_for", join({__CUDA_ARCH_LIST__}, " "));
#endif
});

}  // namespace
}  // namespace tunewright::bench
