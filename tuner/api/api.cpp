#include "tuner/api/api.h"

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/worker/case_runner.h"

namespace tunewright::inline api {

std::vector<std::unique_ptr<Backend>> standard_backends() {
  std::vector<std::unique_ptr<Backend>> backends;
  for (const auto make : {make_cuda_backend, make_host_backend, make_opencl_backend})
    backends.push_back(make());
  return backends;
}

std::optional<int> run_helper(const std::vector<std::string>& words, const Context& context) {
  if (words.size() == 3 && words[0] == kWorkerCommand)
    run_worker(context.backend(words[1]), words[2]);
  if (words.size() == 2 && words[0] == kCompilerCommand)
    return context.backend(words[1]).run_compiler_job();
  return std::nullopt;
}

}  // namespace tunewright::inline api
