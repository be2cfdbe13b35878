#include "tuner/backends/elf.h"
#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/wrapper.h"

namespace tunewright {
namespace {

class HostToolchain : public Toolchain {
 public:
  // The processor is among the settings because of -march=native.
  HostToolchain(const Spec& spec, const DeviceModel& target)
      : Toolchain(spec),
        compiler_(find_host_compiler()),
        description_{version_of(compiler_),
                     Command(compiler_.begin() + 1, compiler_.end()) + language_flags() +
                         environment_settings() + Command{target.name},
                     4, 32} {}

  const Description& description() const override { return description_; }

  Plan prepare(const fs::path& folder, const Entry& model,
               std::span<const Entry> entries) const override {
    write_wrapper(folder / "batch.cpp", Dialect::host, model, entries, spec());
    // Equal code then lies alike in cache lines, and so runs equally fast.
    const Command compile = compiler_ +
                            Command{"-falign-functions=64", "-fPIC", "-fvisibility=hidden"} +
                            language_flags();
    const Command source = include_flags(folder) + Command{"-MF", kDependencyFile, "batch.cpp"};
    return {{compile + source + Command{"-MD", "-c", "-ffunction-sections", "-fdata-sections"},
             compile + Command{"-shared", "-Wl,--no-undefined", "batch.o", "-o", "batch.so"} +
                 library_flags(folder)},
            compile + source + Command{"-M"},
            "batch.so"};
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const Entry> entries,
                                const std::string& /*log*/) const override {
    const ElfFile object(folder / "batch.o");
    std::vector<Compiled> compiled;
    compiled.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      compiled.push_back({{.symbol = entry_symbol(i)}, object.reach_from(entry_symbol(i)).hash});
    }
    return compiled;
  }

 private:
  Command compiler_;
  Description description_;
};

}  // namespace

Toolchains host_toolchains(const Spec& spec, const DeviceModel& target) {
  return {std::make_unique<HostToolchain>(spec, target)};
}

}  // namespace tunewright
