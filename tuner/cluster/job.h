// This process's part in an MPI job.
#pragma once

#include <string>
#include <vector>

#include "tuner/evaluate/peer.h"

namespace tunewright::inline cluster {

inline constexpr const char* kNoMpiOption = "--no-mpi";

// Where a launcher has started several ranks, this process becomes the MPI relay, which starts the
// tool again as a rank with the same words. Else it returns.
void become_relay_if_launched(const std::vector<std::string>& words);

struct LedJob {
  int socket;
  std::size_t ranks;
};

// For a process that the relay has started. Rank 0 gets the job, and goes on to run the command.
// The other ranks return nothing, when the job is over.
std::optional<LedJob> join_job(int socket, const Context& context);

// This process, and the other ranks if it leads a job.
Peers job_peers(const std::optional<LedJob>& led_job = {});

}  // namespace tunewright::inline cluster
