// The only program that links MPI. It starts the tool as its child and carries messages for it, so
// the tool runs where there is no MPI, and MPI meets none of its threads, forks and signal
// handlers.
//   tunewright-mpi RANKS TOOL WORDS...
#include <mpi.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <list>
#include <string>
#include <vector>

#include "tuner/cluster/frames.h"
#include "tuner/support/clock.h"

namespace tunewright::inline mpi {
namespace {

constexpr int kEnvironmentFailure = 3;
// MPI's tags are the kinds of frames, and this one: nothing more will come from the sender.
constexpr int kFarewell = 100;
constexpr int kPatienceSeconds = 15;

volatile std::sig_atomic_t tool_process = 0;

void on_signal(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
  ::sigaction(number, &action, nullptr);
}

// Blocking calls would spin, on cores that the compilers need. So the relay polls, and sleeps for a
// small part of the time that it has been idle.
class Relay {
 public:
  explicit Relay(int socket) : socket_(socket) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  int rank() const { return rank_; }
  int ranks() const { return ranks_; }

  // Returns the exit status, which only rank 0 has.
  int run() {
    write_frame(socket_, {Frame::Kind::greeting, rank_, std::to_string(ranks_)});
    return rank_ == 0 ? lead() : follow();
  }

 private:
  struct Sending {
    std::string payload;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int lead() {
    // For when even a receive hangs, because its sender has frozen halfway.
    on_signal(SIGCHLD, [](int) { ::alarm(2 * kPatienceSeconds); });
    while (socket_ >= 0) pump();
    const int ending = reap();
    const int status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    for (int rank = 1; rank < ranks_; ++rank) send(rank, kFarewell, {});

    const double deadline = now_seconds() + kPatienceSeconds;
    while (farewells_ < ranks_ - 1 || !sending_.empty()) {
      // MPI_Finalize would wait for ever for a rank that hangs.
      if (now_seconds() > deadline) MPI_Abort(MPI_COMM_WORLD, status);
      pump();
    }
    return status;
  }

  int follow() {
    while (socket_ >= 0 && farewells_ == 0) pump();
    close_socket();
    const int ending = reap();
    send(0, static_cast<int>(Frame::Kind::ended),
         WIFEXITED(ending) ? "exit status " + std::to_string(WEXITSTATUS(ending))
                           : "signal " + std::to_string(WTERMSIG(ending)));
    send(0, kFarewell, {});
    while (farewells_ == 0 || !sending_.empty()) pump();
    return 0;
  }

  void pump() {
    constexpr double kShortestNap = 100e-6, kLongestNap = 4e-3, kShareOfIdleTime = 1. / 32;
    sending_.remove_if([](Sending& sending) {
      int done = 0;
      MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    });
    const bool received = receive();
    if (received || !sending_.empty()) busy_at_ = now_seconds();
    const double nap =
        std::clamp((now_seconds() - busy_at_) * kShareOfIdleTime, kShortestNap, kLongestNap);
    if (!has_frame(socket_, received ? 0 : nap)) return;
    if (std::optional<Frame> frame = read_frame(socket_)) {
      send(frame->peer, static_cast<int>(frame->kind), std::move(frame->payload));
      busy_at_ = now_seconds();
    } else {
      close_socket();
    }
  }

  bool receive() {
    int found = 0, size = 0;
    MPI_Status status;
    // A probe that finds nothing may itself fetch a message, which the next one then sees.
    for (int probes = 0; probes < 2 && found == 0; ++probes) {
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    }
    if (found == 0) return false;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string payload(size, '\0');
    MPI_Recv(payload.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    if (status.MPI_TAG == kFarewell) {
      ++farewells_;
    } else if (socket_ >= 0) {
      write_frame(socket_, {static_cast<Frame::Kind>(status.MPI_TAG), status.MPI_SOURCE,
                            std::move(payload)});
    }
    return true;
  }

  // Without waiting: two ranks may be sending large messages to each other.
  void send(int rank, int tag, std::string payload) {
    Sending& sending = sending_.emplace_back(Sending{std::move(payload)});
    MPI_Isend(sending.payload.data(), static_cast<int>(sending.payload.size()), MPI_BYTE, rank, tag,
              MPI_COMM_WORLD, &sending.request);
  }  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): pump() tests it

  void close_socket() {
    if (socket_ >= 0) ::close(socket_);
    socket_ = -1;
  }

  int reap() {
    int ending = 0;
    while (::waitpid(tool_process, &ending, WNOHANG) == 0) pump();
    tool_process = 0;
    return ending;
  }

  int socket_;

  int rank_ = 0;
  int ranks_ = 0;
  int farewells_ = 0;
  double busy_at_ = now_seconds();
  std::list<Sending> sending_;
};

// Before MPI_Init, after which some networks forbid a fork.
pid_t start_tool(char* tool, char** words, int socket, int relay_socket) {
  const pid_t parent = ::getpid(), child = ::fork();
  if (child != 0) return child;
  ::close(relay_socket);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::string command = kRankCommand, descriptor = std::to_string(socket);
  std::vector<char*> arguments{tool, command.data(), descriptor.data()};
  while (*words != nullptr) arguments.push_back(*words++);
  arguments.push_back(nullptr);
  if (::getppid() == parent) ::execv(tool, arguments.data());
  std::perror(tool);
  ::_exit(kEnvironmentFailure);
}

int run_relay(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("error: `mpirun -n N tunewright tune ...` starts this program by itself\n", stderr);
    return 2;
  }
  std::array<int, 2> ends{};
  tool_process = ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0
                     ? start_tool(argv[2], argv + 3, ends[1], ends[0])
                     : -1;
  if (tool_process < 0) {
    std::perror("error: cannot start a rank");
    return kEnvironmentFailure;
  }
  ::close(ends[1]);

  MPI_Init(nullptr, nullptr);
  // The tool then stops in good order, and the relay after it.
  for (const int number : {SIGINT, SIGTERM}) {
    on_signal(number, [](int received) {
      if (tool_process > 0) ::kill(tool_process, received);
    });
  }
  Relay relay(ends[0]);
  int status = kEnvironmentFailure;
  const std::string_view launched = argv[1];
  // Where the launcher gave only a rank, an MPI that does not know the launcher makes all ranks 0.
  if (launched == std::to_string(relay.ranks()) ||
      launched == kAboveRank + std::to_string(relay.rank())) {
    status = relay.run();
  } else {
    std::fprintf(stderr,
                 "error: the launcher started %s tasks, but MPI counts %d. Use the mpirun of the "
                 "MPI that tunewright was built with, or `srun --mpi=pmix`; or give --no-mpi\n",
                 argv[1], relay.ranks());
  }
  MPI_Finalize();
  return status;
}

}  // namespace
}  // namespace tunewright::inline mpi

#ifdef __SANITIZE_ADDRESS__
// Open MPI does not free what MPI_Init takes.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }
#endif

int main(int argc, char** argv) { return tunewright::run_relay(argc, argv); }
