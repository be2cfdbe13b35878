// Says what the tuned CUDA entries were built with. Each of their sources includes it.
#pragma once

#include <cub/version.cuh>
#include <string>

#include "bench/suite.h"

namespace tunewright::bench {

inline void add_cuda_context(Suite& suite) {
  using std::to_string;
  suite.context.emplace_back("cuda_toolkit", to_string(CUDART_VERSION / 1000) + "." +
                                                 to_string(CUDART_VERSION % 1000 / 10));
  suite.context.emplace_back("cccl", to_string(CUB_MAJOR_VERSION) + "." +
                                         to_string(CUB_MINOR_VERSION) + "." +
                                         to_string(CUB_SUBMINOR_VERSION));
#ifdef __CUDA_ARCH_LIST__
  std::string built_for;
  for (const int number : {__CUDA_ARCH_LIST__}) built_for += " sm_" + to_string(number / 10);
  suite.context.emplace_back("cuda_built_for", built_for.substr(1));
  if ((built_for + " ").find(suite.device.architecture + " ") == std::string::npos) {
    suite.context.emplace_back(
        "cuda_warning",
        "built for another architecture, so neither the winners nor stock CUB run the code that "
        "was tuned; set TUNEWRIGHT_BENCH_ARCHITECTURES");
  }
#endif
}

inline const Registration cuda_context("cuda", add_cuda_context);

}  // namespace tunewright::bench
