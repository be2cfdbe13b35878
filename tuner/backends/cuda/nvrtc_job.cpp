#include "tuner/backends/cuda/nvrtc_job.h"

#include <nvrtc.h>

#include <cstdio>

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/support/shared_library.h"

#define TUNEWRIGHT_NVRTC(name, ...) library_.function<decltype(name)>(#name)(__VA_ARGS__)

namespace tunewright::inline cuda_backend {
namespace {

class NvrtcProgram {
 public:
  NvrtcProgram(const SharedLibrary& library, const NvrtcJob& job) : library_(library), job_(job) {
    const std::string source = read_file(NvrtcJob::kSourceFile);
    check(TUNEWRIGHT_NVRTC(nvrtcCreateProgram, &program_, source.c_str(), NvrtcJob::kSourceFile, 0,
                           nullptr, nullptr));
  }
  NvrtcProgram(const NvrtcProgram&) = delete;
  NvrtcProgram& operator=(const NvrtcProgram&) = delete;
  ~NvrtcProgram() { TUNEWRIGHT_NVRTC(nvrtcDestroyProgram, &program_); }

  bool compile(bool report_resources) {
    for (const std::string& name : job_.names) {
      check(TUNEWRIGHT_NVRTC(nvrtcAddNameExpression, program_, name.c_str()));
    }
    std::vector<const char*> options;
    options.reserve(job_.options.size() + 1);
    for (const std::string& option : job_.options) options.push_back(option.c_str());
    if (report_resources) options.push_back("--ptxas-options=-v");
    return TUNEWRIGHT_NVRTC(nvrtcCompileProgram, program_, static_cast<int>(options.size()),
                            options.data()) == NVRTC_SUCCESS;
  }

  std::string log() const {
    std::size_t size = 0;
    check(TUNEWRIGHT_NVRTC(nvrtcGetProgramLogSize, program_, &size));
    std::string text(size, '\0');
    check(TUNEWRIGHT_NVRTC(nvrtcGetProgramLog, program_, text.data()));
    return text;
  }

  void save() const {
    std::size_t size = 0;
    check(TUNEWRIGHT_NVRTC(nvrtcGetCUBINSize, program_, &size));
    std::string cubin(size, '\0');
    check(TUNEWRIGHT_NVRTC(nvrtcGetCUBIN, program_, cubin.data()));
    replace_file(NvrtcJob::kCubinFile, cubin);
    std::vector<std::string> symbols;
    for (const std::string& name : job_.names) {
      const char* symbol = nullptr;
      check(TUNEWRIGHT_NVRTC(nvrtcGetLoweredName, program_, name.c_str(), &symbol));
      symbols.emplace_back(symbol);
    }
    replace_file(NvrtcJob::kSymbolsFile, serialize(symbols));
  }

 private:
  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS)
      throw EnvironmentError(TUNEWRIGHT_NVRTC(nvrtcGetErrorString, result));
  }

  const SharedLibrary& library_;
  const NvrtcJob& job_;
  nvrtcProgram program_ = nullptr;
};

}  // namespace

int run_nvrtc_job() {
  const auto job = deserialize<NvrtcJob>(read_file(NvrtcJob::kJobFile));
  // NVRTC opens this by its bare name, which fails where the toolkit is not on the library path.
  const SharedLibrary builtins(job.builtins);
  const SharedLibrary library(job.library);
  NvrtcProgram program(library, job);
  const bool compiled = program.compile(true);
  std::string log = program.log();
  if (compiled) {
    program.save();
  } else if (log.find("ptxas") != std::string::npos) {
    // The report of resources displaces ptxas's own errors from the log.
    NvrtcProgram again(library, job);
    again.compile(false);
    log = again.log();
  }
  std::fputs(log.c_str(), stdout);
  return compiled ? 0 : 1;
}

}  // namespace tunewright::inline cuda_backend
