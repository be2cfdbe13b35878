#include "tuner/cli/program.h"

#include <algorithm>
#include <cstdio>

#include "tuner/api/api.h"
#include "tuner/cli/subcommand.h"
#include "tuner/cluster/frames.h"
#include "tuner/cluster/job.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"

namespace tunewright::inline cli {
namespace {

int dispatch(std::vector<std::string> words) {
  Console console;
  if (const std::optional<int> status = run_helper(words, console.context())) return *status;
  if (!words.empty() && words[0] == "tune") become_relay_if_launched(words);
  if (words.size() > 2 && words[0] == kRankCommand) {
    console.led_job = join_job(std::stoi(words[1]), console.context());
    if (!console.led_job) return 0;
    words.erase(words.begin(), words.begin() + 2);
  }
  return static_cast<int>(run_command_line(words, console));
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

}  // namespace tunewright::inline cli
