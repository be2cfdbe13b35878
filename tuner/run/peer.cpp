#include "tuner/run/peer.h"

#include <sys/utsname.h>

namespace tunewright {
namespace {

class OwnPeer : public Peer {
 public:
  const Whereabouts& whereabouts() const override { return whereabouts_; }

  std::vector<DeviceInfo> devices(const Spec& spec) override { return devices_for(spec); }

  BatchResult compile(const Target& /*target*/, const Toolchain& toolchain,
                      std::span<const Entry> entries, CompileCache& cache,
                      const std::stop_token& stop) override {
    return compile_batch(toolchain, entries, cache, stop);
  }

  std::unique_ptr<Worker> worker(BackendKind backend, const std::string& uuid) override {
    return start_worker(backend, uuid);
  }

 private:
  Whereabouts whereabouts_ = own_whereabouts();
};

}  // namespace

Whereabouts own_whereabouts() {
  utsname system{};
  ::uname(&system);
  return {system.nodename, own_cores()};
}

std::unique_ptr<Peer> own_peer() { return std::make_unique<OwnPeer>(); }

}  // namespace tunewright
