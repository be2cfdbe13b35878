// This process's part in an MPI job.
#pragma once

#include <string>
#include <vector>

#include "tuner/evaluate/peer.h"

namespace tunewright {

inline constexpr const char* kNoMpiOption = "--no-mpi";

// Where a launcher has started several ranks, this process becomes the MPI relay, which starts the
// tool again as a rank with the same words. Else it returns.
void become_relay_if_launched(const std::vector<std::string>& words);

// For a process that the relay has started. True on rank 0, which goes on to run the command; the
// other ranks return when the job is over.
bool join_job(int socket);

// This process, and the other ranks if it leads a job.
Peers job_peers();

}  // namespace tunewright
