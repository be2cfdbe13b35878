#include <algorithm>

#include "tuner/backends/host/host_backend.h"
#include "tuner/compile/elf.h"
#include "tuner/compile/wrapper.h"

namespace tunewright::inline host_backend {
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

  Plan prepare(const fs::path& folder, const EntryPoint& model,
               std::span<const EntryPoint> entries) const override {
    write_wrapper(folder / "batch.cpp", function_dialect(*spec().backend), model, entries, spec());
    return plan_in(folder, model);
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const EntryPoint> entries,
                                const std::string& /*log*/) const override {
    const ElfFile object(folder / "batch.o");
    std::vector<Compiled> compiled;
    compiled.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      compiled.push_back({{.symbol = entry_symbol(i)},
                          object.reach_from(entry_symbol(i)).hash,
                          {},
                          object.behaviour_hash(entry_symbol(i))});
    }
    return compiled;
  }

 protected:
  Plan plan_in(const fs::path& folder, const EntryPoint& model) const {
    // Equal code then lies alike in cache lines, and so runs equally fast.
    const Command compile = compiler_ +
                            Command{"-falign-functions=64", "-fPIC", "-fvisibility=hidden"} +
                            language_flags() + model.flags;
    const Command source = include_flags(folder) + Command{"-MF", kDependencyFile, "batch.cpp"};
    return {
        {compile + source + Command{"-MD", "-c", "-ffunction-sections", "-fdata-sections"},
         compile + Command{"-shared", "-Wl,--gc-sections,-z,lazy", "batch.o", "-o", "batch.so"} +
             library_flags(folder)},
        compile + source + Command{"-M"},
        "batch.so"};
  }

  Command compiler_;
  Description description_;
};

// Starting the compiler costs more than a small kernel. A namespace may change what a name means,
// so this serves only the search, and a variant is blamed only once it has failed as it is written.
class CopyingToolchain : public HostToolchain {
 public:
  CopyingToolchain(const Spec& spec, const DeviceModel& target, FlatSource source)
      : HostToolchain(spec, target), source_(std::move(source)) {
    description_.settings.emplace_back("in copies");
  }

  bool can_share_file(const EntryPoint& a, const EntryPoint& b) const override {
    return a.source == b.source && a.flags == b.flags;
  }

  Plan prepare(const fs::path& folder, const EntryPoint& model,
               std::span<const EntryPoint> entries) const override {
    // Also for no entries: a fault under the model's macros says nothing of the other variants.
    const bool in_copies = entries.size() != 1;
    if (in_copies)
      write_copies(folder / "batch.cpp", function_dialect(*spec().backend), source_, entries);
    Plan plan = in_copies ? plan_in(folder, model) : HostToolchain::prepare(folder, model, entries);
    plan.copied_files = source_.files;
    return plan;
  }

 private:
  FlatSource source_;
};

}  // namespace

Toolchains host_toolchains(const Spec& spec, const DeviceModel& target) {
  Toolchains toolchains{std::make_unique<HostToolchain>(spec, target)};
  const auto is_tuned = [&](const NamedExpression& macro) {
    return macro.value.reads(0, spec.parameters.size());
  };
  // A library's or a project's functions would be looked for in the namespace.
  if (std::ranges::none_of(spec.defines, is_tuned) || !spec.libraries.empty() ||
      !spec.project.file.empty())
    return toolchains;
  if (std::optional<FlatSource> source = flatten_source(spec))
    toolchains.variant_code = std::make_unique<CopyingToolchain>(spec, target, std::move(*source));
  return toolchains;
}

}  // namespace tunewright::inline host_backend
