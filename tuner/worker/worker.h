#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tuner/support/process.h"
#include "tuner/worker/protocol.h"

namespace tunewright {

// The coordinator's end of a worker process, which it replaces after a crash or a missed deadline.
class Worker {
 public:
  Worker(BackendKind backend, std::string uuid) : backend_(backend), uuid_(std::move(uuid)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // A variant's failure comes back as the reply's status. Throws what is no variant's fault.
  Reply ask(Request::Action action, const PackedCase& packed);

  // Frees a workload's buffers.
  void release(const std::string& workload);

 private:
  struct Connection {
    FileDescriptor socket;
    Channel channel;
    std::shared_ptr<Heartbeat> heartbeat;
    std::unique_ptr<Process> process;
  };

  void start();
  Reply exchange(const std::string& request, const Case& test);

  BackendKind backend_;
  std::string uuid_;
  std::optional<Connection> connection_;
};

}  // namespace tunewright
