#include "tuner/cluster/job.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "tuner/cluster/rank_service.h"
#include "tuner/cluster/remote_peer.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cluster {
namespace {

// Slurm's comes last, since mpirun may itself have been started through srun.
std::string launched_ranks() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(variable)) return count;
  }
  // Some launchers, such as HPE's PALS, give only a rank. MPI itself then knows the number.
  for (const char* variable :
       {"PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID", "OMPI_COMM_WORLD_RANK"}) {
    if (const char* rank = std::getenv(variable)) return std::string(kAboveRank) + rank;
  }
  return "1";
}

}  // namespace

void become_relay_if_launched(const std::vector<std::string>& words) {
  const std::string ranks = launched_ranks();
  // mpirun cannot end its ranks when it is killed itself, and only those that use MPI notice.
  if (std::getenv("OMPI_COMM_WORLD_RANK") != nullptr) ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (ranks == "1" || std::ranges::count(words, kNoMpiOption) != 0) return;
  const fs::path tool = fs::canonical(own_executable()),
                 relay = tool.parent_path() / "tunewright-mpi";
  Command command = Command{relay, ranks, tool} + words;
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  ::execv(arguments[0], arguments.data());
  throw_errno(
      fmt::format("a launcher started {} ranks. Build tunewright where there is an MPI, or give {} "
                  "for a search of this process's own. Cannot run {}",
                  ranks, kNoMpiOption, relay.string()));
}

std::optional<LedJob> join_job(int socket, const Context& context) {
  const std::optional<Frame> greeting = read_frame(socket);
  if (!greeting) return std::nullopt;
  if (greeting->peer != 0) {
    serve_coordinator(socket, context);
    return std::nullopt;
  }
  return LedJob{socket, std::stoul(greeting->payload)};
}

Peers job_peers(const std::optional<LedJob>& led_job) {
  Peers peers;
  peers.push_back(own_peer());
  if (!led_job) return peers;
  const auto link = std::make_shared<Link>(led_job->socket, led_job->ranks);
  for (std::size_t rank = 1; rank < led_job->ranks; ++rank)
    peers.push_back(remote_peer(link, rank));
  return peers;
}

}  // namespace tunewright::inline cluster
