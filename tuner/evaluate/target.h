#pragma once

#include <map>
#include <string>

#include "tuner/compile/compile_pool.h"
#include "tuner/compile/context.h"
#include "tuner/space/space.h"
#include "tuner/support/progress.h"

namespace tunewright::inline evaluate {

// "scale_add T=f16 n=65536"
std::string describe_workload(const std::string& kernel, const NamedValues& workload);

// A spec on its device. It stays where it is made, since its toolchains refer to its spec.
struct Target {
  // The device may be just an architecture, for compiling.
  Target(Spec checked, DeviceInfo chosen);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  const Backend& backend() const { return backend_of(spec); }
  Bindings bind(const Configuration& configuration, const Workload& workload) const {
    return spec.bind(configuration, workload, device.attributes);
  }
  std::string describe(const NamedValues& workload) const {
    return describe_workload(spec.name, workload);
  }
  // Of the .npy files of the spec and of the captured calls, each of which is read again only once
  // it has changed.
  std::string data_digest(const WorkloadGroup& group) const;

  const Spec spec;
  const DeviceInfo device;
  const Toolchains toolchains;

 private:
  mutable std::map<std::pair<fs::path, fs::file_time_type>, std::string> digests_;
};

// Finds what can be found wrong in a spec before anything is compiled, by evaluating it for each
// workload's default. Throws InputError or ExpressionError.
void check_spec(const Spec& spec, const NamedValues& device, const Listener& listener);

}  // namespace tunewright::inline evaluate
