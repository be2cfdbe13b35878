#include "tuner/cli/console.h"

#include <fmt/format.h>

#include <cstdio>

#include "tuner/api/api.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright::inline cli {
namespace {

std::atomic<StopRequest*> signalled_stop = nullptr;

// A launcher sends its signal to every process, and the relay passes its own on as well.
void note_signal(int number) {
  static std::atomic<double> first_at;
  StopRequest* stop = signalled_stop;
  if (stop == nullptr) return;  // the command has ended
  if (stop->signal == 0) {
    first_at = now_seconds();
    stop->request(number);
  } else if (now_seconds() > first_at + 0.5) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

Console::Console()
    : context_(standard_backends(), own_executable(),
               {[this](const Progress& progress) {
                  const bool confirming = progress.phase == "confirming";
                  status_.show(progress.subject + (confirming ? "!" : ""),
                               describe_progress(progress));
                },
                [this](const std::string& message) { status_.warn(message); }}) {}

Console::~Console() { signalled_stop = nullptr; }

void Console::catch_interrupts() {
  signalled_stop = &context_.stop;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void Console::print(const Json::Value& json, const std::string& text) {
  status_.clear();
  const std::string results = json_ ? indented_json(json) + "\n" : text;
  if (std::fputs(results.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw_errno("cannot write the results");
  }
}

}  // namespace tunewright::inline cli
