#include <sys/prctl.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>

#include "tuner/device/profiler_range.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/worker/case_runner.h"

namespace tunewright::inline worker {
namespace {

// A trial repeats one case, and a confirmation takes turns among a few.
const PackedCase& unpack(std::string_view text, std::deque<PackedCase>& recent) {
  constexpr std::size_t kRemembered = 32;
  const auto found = std::ranges::find(recent, text, &PackedCase::text);
  if (found != recent.end()) return *found;
  if (recent.size() == kRemembered) recent.pop_back();
  return recent.emplace_front(text);
}

// Code that ignores a null pointer from malloc crashes, though it may be right on a machine with
// more memory. The handler that was there before, or none, then gets the signal.
void note_crashes_for_memory(Heartbeat& heartbeat) {
  static Heartbeat* shared = &heartbeat;
  static std::array<struct sigaction, NSIG> before{};
  struct sigaction action{};
  action.sa_sigaction = [](int signal, siginfo_t* about, void* /*context*/) {
    shared->crashed_for_memory = errno == ENOMEM;
    ::sigaction(signal, &before[signal], nullptr);
    // A fault happens again by itself.
    if (about->si_code <= 0) ::raise(signal);
  };
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGABRT}) ::sigaction(signal, &action, &before[signal]);
}

}  // namespace

void run_worker(const Backend& backend, const std::string& uuid) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what a variant prints must survive its crash
  ::prctl(PR_SET_NAME, "tunewright");
  Channel channel(3);
  const std::shared_ptr<Heartbeat> heartbeat = map_heartbeat(4);
  note_crashes_for_memory(*heartbeat);
  std::unique_ptr<Device> device;
  std::optional<CaseRunner> runner;
  std::optional<ProfilerRange> range;
  std::string label;
  std::deque<PackedCase> recent;
  while (!channel.closed()) {
    const std::optional<std::string> line = channel.receive(-1);
    if (!line) continue;
    Reply reply;
    try {
      const Request request{Request::action_in(*line), unpack(Request::case_in(*line), recent)};
      if (request.packed.test.label != label) range.emplace(label = request.packed.test.label);
      if (!device) device = backend.open(uuid);
      if (!runner) runner.emplace(backend, *device, *heartbeat);
      reply = runner->serve(request);
    } catch (const InputError& error) {
      reply = {.message = error.what(), .error = Reply::Error::input};
    } catch (const std::exception& error) {
      reply = {.message = error.what(), .error = Reply::Error::environment};
    }
    channel.send(serialize(reply));
  }
  // An orderly exit lets profilers write their reports. The variants stay loaded until then.
  range.reset();
  std::exit(0);
}

}  // namespace tunewright::inline worker
