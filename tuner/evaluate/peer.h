#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tuner/compile/batch.h"
#include "tuner/evaluate/target.h"
#include "tuner/worker/worker.h"

namespace tunewright::inline evaluate {

struct HostInfo {
  std::string machine;
  std::vector<int> cores;  // that the process may use

  friend auto fields(HostInfo& x) { return std::tie(x.machine, x.cores); }
};

HostInfo own_host_info();

// A process that compiles and runs variants for the coordinator: its own, or another MPI rank.
class Peer {
 public:
  virtual ~Peer() = default;

  virtual const HostInfo& host_info() const = 0;

  // For when nothing is being asked of it.
  virtual void throw_if_lost() {}

  virtual std::vector<DeviceInfo> devices(const Spec& spec) = 0;

  // As compile_batch(), for one of the target's toolchains. Several threads may call it at once.
  virtual BatchResult compile(const Target& target, const Toolchain& toolchain,
                              std::span<const EntryPoint> entries, CompileCache& cache,
                              const std::stop_token& stop) = 0;

  virtual std::unique_ptr<Worker> worker(const Backend& backend, const std::string& uuid) = 0;
};

// By rank.
using Peers = std::vector<std::unique_ptr<Peer>>;

std::unique_ptr<Peer> own_peer();

}  // namespace tunewright::inline evaluate
