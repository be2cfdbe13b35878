#include "tuner/support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <sstream>

#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/suspension.h"

namespace tunewright::inline support {
namespace {

constexpr int kCannotStart = 127;

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Killed compilers leave their temporary files in the folder, which is removed after them.
std::vector<std::string> environment_for(const fs::path& folder) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (folder.empty() || !std::string_view(*variable).starts_with("TMPDIR=")) {
      variables.emplace_back(*variable);
    }
  }
  if (!folder.empty()) variables.emplace_back("TMPDIR=.");
  return variables;
}

// The two functions below run between fork and exec, so they allocate nothing.

// Makes descriptors[i] descriptor i, and closes all others.
void renumber(std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  for (int& descriptor : descriptors) descriptor = ::fcntl(descriptor, F_DUPFD, count);
  for (int i = 0; i < count; ++i) ::dup2(descriptors[i], i);
  ::closefrom(count);
}

// The kernel's parent-death signal reaches one process, and nvcc starts several. So a group leader
// stands between: it kills its whole group on that signal, and else ends as its child does. It
// starts with all signals blocked, and always outlives its child.
[[noreturn]] void lead_group(pid_t parent, const char* folder, std::vector<int>& descriptors,
                             char* const* arguments, char* const* environment) {
  sigset_t all, none;
  ::sigfillset(&all);
  ::sigemptyset(&none);
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGHUP);
  if (::getppid() != parent) ::_exit(kCannotStart);
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  renumber(descriptors);

  const pid_t child = ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::close(static_cast<int>(descriptors.size()) - 1);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    if (*folder == '\0' || ::chdir(folder) == 0) ::execve(arguments[0], arguments, environment);
  }
  if (child <= 0) ::_exit(kCannotStart);

  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (::sigwaitinfo(&all, nullptr) != SIGHUP) continue;
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    ::kill(0, SIGKILL);
  }
  if (WIFSIGNALED(status)) {
    ::signal(WTERMSIG(status), SIG_DFL);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::kill(::getpid(), WTERMSIG(status));
  }
  ::_exit(WEXITSTATUS(status));
}

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

std::string Exit::describe() const {
  if (signal != 0) return fmt::format("signal {} ({})", signal, ::strsignal(signal));
  return fmt::format("exit status {}", code);
}

Process::Process(const Command& command, const fs::path& folder, const std::vector<int>& shared)
    : log_(::memfd_create("log", MFD_CLOEXEC)) {
  std::array<int, 2> pipe{};
  if (log_.get() < 0 || ::pipe2(pipe.data(), O_CLOEXEC) != 0) throw_errno("cannot open a log");
  alive_ = FileDescriptor(pipe[0]);
  const FileDescriptor held_by_leader(pipe[1]);
  const FileDescriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  ::fcntl(log_.get(), F_SETFL, O_APPEND);

  std::vector<int> descriptors{nothing.get(), log_.get(), log_.get()};
  descriptors.insert(descriptors.end(), shared.begin(), shared.end());
  descriptors.push_back(held_by_leader.get());
  Command words = command;
  std::vector<std::string> variables = environment_for(folder);
  const std::vector<char*> arguments = pointers_to(words), environment = pointers_to(variables);

  ::signal(SIGCHLD, SIG_DFL);  // if our own parent ignored it, exit statuses would be lost
  const pid_t parent = ::getpid();
  sigset_t all, before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  leader_ = ::fork();
  if (leader_ == 0) {
    lead_group(parent, folder.c_str(), descriptors, arguments.data(), environment.data());
  }
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (leader_ < 0) throw_errno("cannot start " + command[0]);
  ::setpgid(leader_, leader_);  // here too, or a kill could come before the group exists
}

// A killed process keeps its device, and the memory on it, until the driver has cleaned up after
// it. One that took its place sooner would find the device full or, in exclusive mode, taken.
Process::~Process() {
  constexpr double kPatienceSeconds = 30;
  if (exit_) return;
  ::kill(leader_, SIGHUP);
  if (!wait(kPatienceSeconds)) reap();
}

Exit Process::reap() {
  ::kill(-leader_, SIGKILL);
  int status = 0;
  rusage usage{};
  ::wait4(leader_, &status, 0, &usage);
  return {.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)};
}

std::optional<Exit> Process::wait(double seconds) {
  pollfd watched{alive_.get(), POLLIN, 0};
  if (!exit_ && ::poll(&watched, 1, static_cast<int>(seconds * 1000)) > 0) exit_ = reap();
  return exit_;
}

std::string Process::take_log() {
  constexpr off_t kLongestLog = off_t{16} << 20;
  std::string text(std::clamp<off_t>(::lseek(log_.get(), 0, SEEK_END), 0, kLongestLog), '\0');
  if (::pread(log_.get(), text.data(), text.size(), 0) < 0 || ::ftruncate(log_.get(), 0) != 0) {
    throw_errno("cannot read a log");
  }
  return text;
}

Completion run_command(const Command& command, const fs::path& folder, double deadline,
                       const std::stop_token& stop) {
  constexpr double kPollSeconds = 0.05;
  Process process(command, folder);
  std::optional<Exit> exit;
  Suspensions suspended;
  while (!exit && !stop.stop_requested() && now_seconds() < deadline + suspended.seconds()) {
    exit = process.wait(kPollSeconds);
  }
  return {exit, process.take_log()};
}

std::optional<fs::path> find_program(const std::string& name) {
  const auto runnable = [](const fs::path& path) {
    return ::access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
  };
  if (name.find('/') != std::string::npos) {
    return runnable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  }
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runnable(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
  }
  return std::nullopt;
}

fs::path own_executable() {
  // Not the file's name: a rebuild or upgrade may replace that in the middle of a sweep.
  return "/proc/self/exe";
}

std::vector<int> own_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return {0};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

}  // namespace tunewright::inline support
