#include "tuner/backends/host/host_backend.h"

#include "tuner/cache/this_host.h"

namespace tunewright::inline host_backend {
namespace {

class HostBackend : public Backend {
 public:
  HostBackend() {
    name = title = "host";
    margin = {.relative = 0.02, .seconds = 0.25e-6};
    has_one_device = takes_any_address = has_unmapped_pages = true;
    copy_name = "memcpy";
    header = {.macro = "TUNEWRIGHT_THIS_HOST_H", .device = "host_device()"};
  }

  std::vector<DeviceInfo> describe() const override {
    const auto& [model, attributes] = tunings::host_device();
    DeviceInfo host{.model = model, .attributes = model_attributes(model), .is_cpu = true};
    host.attributes.insert(host.attributes.end(), attributes.begin(), attributes.end());
    return {host};
  }

  Toolchains toolchains(const Spec& spec, const DeviceInfo& target) const override {
    return host_toolchains(spec, target.model);
  }
  std::unique_ptr<Device> open(const std::string& /*uuid*/) const override { return open_host(); }
  std::unique_ptr<Device> open_host() const override { return open_host_device(); }
};

}  // namespace

std::unique_ptr<Backend> make_host_backend() { return std::make_unique<HostBackend>(); }

}  // namespace tunewright::inline host_backend
