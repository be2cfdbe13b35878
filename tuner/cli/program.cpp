#include "tuner/cli/program.h"

#include <algorithm>
#include <cstdio>

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/cli/subcommand.h"
#include "tuner/cluster/frames.h"
#include "tuner/cluster/job.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"
#include "tuner/worker/case_runner.h"

namespace tunewright {
namespace {

int dispatch(std::vector<std::string> words) {
  if (words.size() == 1 && words[0] == kNvrtcCommand) return run_nvrtc_job();
  if (words.size() == 1 && words[0] == kOpenclCommand) return run_opencl_job();
  if (words.size() == 3 && words[0] == kWorkerCommand) {
    const auto position = std::ranges::find(kBackendNames, words[1]) - kBackendNames.begin();
    run_worker(static_cast<BackendKind>(position), words[2]);
  }
  if (!words.empty() && words[0] == "tune") become_relay_if_launched(words);
  if (words.size() > 2 && words[0] == kRankCommand) {
    if (!join_job(std::stoi(words[1]))) return 0;
    words.erase(words.begin(), words.begin() + 2);
  }
  return static_cast<int>(run_command_line(words));
}

int fail(ExitStatus status, const char* message) {
  std::fprintf(stderr, "error: %s\n", message);
  return static_cast<int>(status);
}

}  // namespace

bool is_internal_command(const std::vector<std::string>& words) {
  return !words.empty() && words[0].starts_with("internal-");
}

int run_program(const std::vector<std::string>& words) {
  try {
    return dispatch(words);
  } catch (const InputError& error) {
    return fail(ExitStatus::bad_input, error.what());
  } catch (const ExpressionError& error) {
    return fail(ExitStatus::bad_input, error.what());
  } catch (const Interrupted& interrupted) {
    std::fputs("Interrupted. All finished work is saved, and the same command resumes.\n", stderr);
    return 128 + interrupted.signal;
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::environment, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitStatus::environment, error.what());
  }
}

}  // namespace tunewright
