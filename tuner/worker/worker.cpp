#include "tuner/worker/worker.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "tuner/judge/stopping.h"
#include "tuner/spec/spec.h"
#include "tuner/support/clock.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/process.h"
#include "tuner/support/suspension.h"
#include "tuner/support/symbols.h"

namespace tunewright::inline worker {
namespace {

constexpr int kPollMilliseconds = 25;

bool is_sent_from_outside(int signal) {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT;
}

std::string last_words(const std::string& log) {
  constexpr std::size_t kLongest = 2000;
  const std::size_t end = log.find_last_not_of('\n') + 1;
  if (end == 0) return {};
  const std::size_t begin = end > kLongest ? end - kLongest : 0;
  return "\n" + log.substr(begin, end - begin);
}

PackedCase empty_case(const std::string& workload) {
  const Timeouts usual;
  return PackedCase(Case{.workload = workload,
                         .label = "release",
                         .run_seconds = usual.run_seconds,
                         .oracle_seconds = usual.reference_seconds});
}

class WorkerProcess : public Worker {
 public:
  WorkerProcess(const Backend& backend, std::string uuid)
      : backend_(backend), uuid_(std::move(uuid)) {}
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() override;

  Reply ask(Request::Action action, const PackedCase& packed) override;

 private:
  struct Connection {
    FileDescriptor socket;
    Channel channel;
    std::shared_ptr<Heartbeat> heartbeat;
    std::unique_ptr<Process> process;
  };

  void start();
  void stop();
  Reply exchange(const std::string& request, const Case& test);

  const Backend& backend_;
  std::string uuid_;
  std::optional<Connection> connection_;
};

WorkerProcess::~WorkerProcess() {
  if (std::uncaught_exceptions() == 0) stop();
}

// In good order, so that a profiler can write its report.
void WorkerProcess::stop() {
  if (!connection_) return;
  constexpr double kGraceSeconds = 5;
  connection_->socket = FileDescriptor();
  connection_->process->wait(kGraceSeconds);
  connection_.reset();
}

void WorkerProcess::start() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot open a socket for a worker");
  }
  FileDescriptor ours(ends[0]);
  const FileDescriptor theirs(ends[1]), page(::memfd_create("heartbeat", MFD_CLOEXEC));
  std::shared_ptr<Heartbeat> heartbeat = map_heartbeat(page.get());
  const Command command{backend_.program, kWorkerCommand, backend_.name, uuid_};
  connection_ = {
      std::move(ours), Channel(ends[0]), std::move(heartbeat),
      std::make_unique<Process>(command, fs::path(), std::vector{theirs.get(), page.get()})};
}

Reply WorkerProcess::exchange(const std::string& request, const Case& test) {
  if (!connection_) start();
  connection_->channel.send(request);
  auto& [socket, channel, heartbeat, process] = *connection_;
  // For a worker that a variant has left unable to do its own work.
  const double last_resort = now_seconds() + 2 * test.oracle_seconds + 20 * test.run_seconds;
  Suspensions suspended;
  while (true) {
    if (const auto line = channel.receive(kPollMilliseconds)) return deserialize<Reply>(*line);
    throw_if_interrupted();
    if (const auto exit = process->wait(channel.closed() ? kPollMilliseconds * 1e-3 : 0)) {
      // SIGKILL is how Linux ends a process when memory runs out.
      return {.status = Status::crashed,
              .message = "it ended with " + exit->describe(),
              .oracle_failed = heartbeat->in_oracle,
              .machine_failed = heartbeat->crashed_for_memory || exit->signal == SIGKILL};
    }
    const double now = now_seconds() - suspended.seconds(), deadline = heartbeat->deadline;
    if (now > (deadline != 0 ? deadline : last_resort)) {
      return {Status::timed_out,
              heartbeat->in_host_function
                  ? fmt::format("it ran past reference_seconds ({})", test.oracle_seconds)
                  : fmt::format("it ran past run_seconds ({})", test.run_seconds),
              heartbeat->in_oracle};
    }
  }
}

Reply WorkerProcess::ask(Request::Action action, const PackedCase& packed) {
  throw_if_interrupted();
  if (action == Request::Action::restart) stop();
  if ((action == Request::Action::release || action == Request::Action::restart) && !connection_)
    return {};
  const Case& test = packed.test;
  const std::string request = Request{action, packed}.line();
  Reply reply = exchange(request, test);
  // An operator or a batch system did that, unless it happens again.
  if (const auto exit = connection_->process->wait(0); exit && is_sent_from_outside(exit->signal)) {
    connection_.reset();
    reply = exchange(request, test);
  }
  // Much may be in the way: other workloads, the tuner's copies, and what other variants have
  // loaded or leaked. A new process is rid of all that it can be.
  const bool saves_memory = reply.machine_failed;
  if (saves_memory) {
    connection_.reset();
    exchange(Request{Request::Action::save_memory, packed}.line(), test);
    reply = exchange(request, test);
  }
  const std::string log = connection_->process->take_log();
  if (reply.status == Status::crashed || reply.status == Status::timed_out ||
      (saves_memory && reply.status != Status::ok)) {
    connection_.reset();  // where saving memory was no help, it would only slow the next trials
  }
  if (reply.error == Reply::Error::input) throw InputError(reply.message);
  if (reply.error == Reply::Error::environment && reply.machine_failed)
    throw WorkloadTooLarge(reply.message + last_words(log));
  if (reply.error == Reply::Error::environment)
    throw EnvironmentError(reply.message + last_words(log));
  if (const auto cause =
          reply.status == Status::crashed ? explain_undefined_symbol(log) : std::nullopt)
    return {Status::launch_failed, *cause, reply.oracle_failed};
  if (reply.status != Status::ok) reply.message += last_words(log);
  return reply;
}

}  // namespace

std::unique_ptr<Worker> start_worker(const Backend& backend, std::string uuid) {
  return std::make_unique<WorkerProcess>(backend, std::move(uuid));
}

// Code may go wrong, or skip its work, on later launches only: hence the second check.
TrialRuns Worker::run_trial(const PackedCase& packed, std::optional<double> best_seconds) {
  TrialRuns runs{ask(Request::Action::check, packed)};
  const double started = now_seconds();
  while (runs.reply.status == Status::ok && best_seconds &&
         !has_enough_samples(runs.seconds, runs.sampling_seconds, *best_seconds)) {
    runs.reply = ask(Request::Action::sample, packed);
    if (runs.reply.status == Status::ok) runs.seconds.push_back(runs.reply.seconds);
    runs.conditions.merge(runs.reply.conditions);
    runs.sampling_seconds = now_seconds() - started;
  }
  if (runs.reply.status == Status::ok) runs.reply = ask(Request::Action::check, packed);
  return runs;
}

void Worker::release(const std::string& workload) {
  ask(Request::Action::release, empty_case(workload));
}

void Worker::restart() { ask(Request::Action::restart, empty_case({})); }

}  // namespace tunewright::inline worker
