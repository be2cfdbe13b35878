#include "tuner/evaluate/peer.h"

#include <sys/utsname.h>

namespace tunewright::inline evaluate {
namespace {

class OwnPeer : public Peer {
 public:
  const HostInfo& host_info() const override { return host_info_; }

  std::vector<DeviceInfo> devices(const Spec& spec) override { return devices_for(spec); }

  BatchResult compile(const Target& /*target*/, const Toolchain& toolchain,
                      std::span<const EntryPoint> entries, CompileCache& cache,
                      const std::stop_token& stop) override {
    return compile_batch(toolchain, entries, cache, stop);
  }

  std::unique_ptr<Worker> worker(const Backend& backend, const std::string& uuid) override {
    return start_worker(backend, uuid);
  }

 private:
  HostInfo host_info_ = own_host_info();
};

}  // namespace

HostInfo own_host_info() {
  utsname system{};
  ::uname(&system);
  return {system.nodename, own_cores()};
}

std::unique_ptr<Peer> own_peer() { return std::make_unique<OwnPeer>(); }

}  // namespace tunewright::inline evaluate
