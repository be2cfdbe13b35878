// All that the tuner knows of a kind of device. docs/extending.md says how to add one.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "tuner/device/attribute.h"
#include "tuner/device/device.h"
#include "tuner/device/device_info.h"
#include "tuner/device/header_text.h"
#include "tuner/device/toolchain.h"
#include "tuner/judge/stopping.h"

namespace tunewright::inline device {

struct Toolchains {
  std::unique_ptr<Toolchain> host_code;  // functions and references
  // NVRTC or copies of a macro kernel, which may serve just the search; or OpenCL's compiler.
  std::unique_ptr<Toolchain> variant_code;
  bool ships_variant_code = false;

  // What production builds the spec's variants with.
  const Toolchain& shipping() const { return ships_variant_code ? *variant_code : *host_code; }
};

// The flags that choose what a launcher's variant is compiled for, beside the spec's own.
struct VariantTargets {
  std::set<std::string> required;
  // These make the default run on further cards. Each is left out if the source does not compile
  // for it, as a wgmma kernel does for nothing but sm_90a.
  std::set<std::string> optional;
  // Tried in place of the only required one, if that gives other machine code than was timed.
  std::optional<std::string> alternative;
};

// The hashes of machine code, by architecture.
using MachineCode = std::map<std::string, std::set<std::string>>;

// `PROGRAM internal-compile BACKEND` calls run_compiler_job().
inline constexpr const char* kCompilerCommand = "internal-compile";

// What is missing on this machine is thrown as an EnvironmentError.
class Backend : public BackendTraits {
 public:
  virtual ~Backend() = default;

  // Never empty.
  virtual std::vector<DeviceInfo> describe() const = 0;
  virtual Attribute query(const std::string& /*uuid*/, std::uint32_t /*number*/) const {
    return {"the " + name + " numbers no attributes"};
  }

  // The target need not be present, unless `compiles_on_device`.
  virtual Toolchains toolchains(const Spec& spec, const DeviceInfo& target) const = 0;

  // A compiler that is a library runs in a process of its own, where it can be stopped and cannot
  // crash the sweep. This compiles the job in the working directory, and returns an exit status.
  virtual int run_compiler_job() const { return 1; }
  Command compiler_job() const { return {program, kCompilerCommand, name}; }

  virtual std::unique_ptr<Device> open(const std::string& uuid) const = 0;
  // The device that runs references, setups and verifiers.
  virtual std::unique_ptr<Device> open_host() const = 0;

  // A winner is chosen only on the architectures that it `won_on`, and a fallback also on those
  // that the build has `asked` for. Throws InputError.
  virtual VariantTargets variant_targets(const Spec& /*spec*/,
                                         const std::set<std::string>& /*won_on*/,
                                         bool /*is_fallback*/,
                                         const std::vector<std::string>& /*asked*/) const {
    return {};
  }

  // In a program or a library. Nothing where linking changes the code that was timed.
  virtual std::optional<MachineCode> machine_code_in(std::string_view /*binary*/) const {
    return std::nullopt;
  }

  std::filesystem::path program;  // starts workers and compiler jobs; its Context sets it
  Margin margin;                  // by which a winner must beat the default

  bool is_usually_present = true;  // so that `devices` warns where it is not
  bool has_one_device = false;
  bool compiles_on_device = false;  // the compiler is part of a device's driver
  bool cross_compiles = false;      // for any architecture, by its name

  // What a winner's checks can vary.
  bool takes_any_address = false;
  bool has_unmapped_pages = false;
  bool has_streams = false;

  const char* copy_name = "copy";  // of the entry of `bench` that times a plain copy
  const char* prelude = "";        // fixed text in its wrappers, which the compile cache watches
  HeaderText header;
};

// Specs are read by a Context, whose traits are all those of a Backend.
inline const Backend& backend_of(const Spec& spec) {
  return static_cast<const Backend&>(*spec.backend);  // NOLINT(*-static-cast-downcast)
}

// Does nothing unless `name` is such as attribute_97, and the device has that integer.
void add_numbered_attribute(const Backend& backend, const std::string& name, DeviceInfo& device);

// This process's devices of the spec's back end, with the attributes that the spec reads.
std::vector<DeviceInfo> devices_for(const Spec& spec);

// What toolchains() needs in order to compile for a model. Throws EnvironmentError.
DeviceInfo compile_target(const Spec& spec, const DeviceModel& model,
                          const NamedValues& attributes);

}  // namespace tunewright::inline device
