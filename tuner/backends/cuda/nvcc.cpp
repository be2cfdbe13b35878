#include <fmt/format.h>

#include <set>

#include "tuner/backends/cuda/architectures.h"
#include "tuner/backends/cuda/cccl.h"
#include "tuner/backends/cuda/cubin.h"
#include "tuner/backends/cuda/toolkit.h"
#include "tuner/compile/elf.h"
#include "tuner/compile/wrapper.h"
#include "tuner/support/hash.h"

namespace tunewright::inline cuda_backend {
namespace {

// A kernel has a host stub of its own name, so the host code shows which kernels an entry launches.
std::vector<std::string> functions_reached(const ElfFile& object, const std::string& entry) {
  std::vector<std::string> functions;
  for (const std::size_t section : object.reach_from(entry).sections) {
    const std::string_view name = object.section_name(section);
    if (name.starts_with(".text.")) functions.emplace_back(name.substr(name.rfind('.') + 1));
  }
  return functions;
}

// Flags may ask for several, whose names then end as in batch.compute_90.cubin.
std::optional<Cubin> find_cubin(const fs::path& folder, const std::string& architecture,
                                const std::string& log) {
  std::set<std::pair<bool, fs::path>> by_fit;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    const bool is_for_target =
        file.stem().string().find(architecture.substr(2)) != std::string::npos;
    if (file.extension() == ".cubin") by_fit.emplace(is_for_target, file);
  }
  if (by_fit.empty()) return std::nullopt;
  return Cubin(by_fit.rbegin()->second, log);
}

class Nvcc : public Toolchain {
 public:
  Nvcc(const Spec& spec, Toolkit toolkit, const std::string& architecture)
      : Toolchain(spec),
        toolkit_(std::move(toolkit)),
        architecture_(architecture),
        flags_(without_implied_ptx(language_flags())) {
    flags_.emplace_back("-lineinfo");
    if (!names_architecture(spec.flags))
      flags_.push_back(machine_code_flag(with_all_features(architecture)));
    // Where the flags name several, the architecture decides whose code is described.
    description_ = {"nvcc " + toolkit_.version,
                    flags_ + environment_settings() + Command{architecture}, 24, 48};
    if (!toolkit_.cccl.empty()) description_.settings.push_back(toolkit_.cccl);
  }

  const Description& description() const override { return description_; }

  std::vector<fs::path> system_folders() const override {
    std::vector<fs::path> folders = Toolchain::system_folders();
    folders.push_back(fs::weakly_canonical(toolkit_.headers));
    if (!toolkit_.cccl.empty()) folders.push_back(toolkit_.cccl);
    return folders;
  }

  Command caller_flags(const fs::path& folder) const override {
    return library_flags(folder) + Command{"-O2",
                                           "-std=c++17",
                                           "-isystem",
                                           toolkit_.headers,
                                           "-isystem",
                                           toolkit_.headers / "cccl",
                                           "-L" + toolkit_.libraries.string(),
                                           fmt::format("-l:libcudart.so.{}", toolkit_.major),
                                           "-Xlinker",
                                           "-rpath=" + toolkit_.libraries.string()};
  }

  std::vector<std::pair<std::string, std::string>> versions() const override {
    return {{"cuda_toolkit", fmt::format("{}.{}", toolkit_.major, toolkit_.minor)},
            {"cuda_built_for", architecture_},
            {"cccl", cccl_version_text(cccl_version(toolkit_))}};
  }

  Plan prepare(const fs::path& folder, const EntryPoint& model,
               std::span<const EntryPoint> entries) const override {
    write_wrapper(folder / "batch.cu", nvcc_dialect(spec(), model, entries), model, entries,
                  spec());
    const Command nvcc = Command{toolkit_.nvcc} + flags_ + model.flags;
    const Command cccl = toolkit_.cccl.empty()
                             ? Command()
                             : Command{"-I" + harmless_path(toolkit_.cccl, folder).string()};
    const Command source =
        cccl + include_flags(folder) + Command{"-MF", kDependencyFile, "batch.cu"};
    // Hidden, or the batches in one worker would share CUB's caches and each other's templates.
    const Command compile{
        "-MD", "-c", "--keep", "-Xptxas=-v",
        "-Xcompiler=-fPIC,-fvisibility=hidden,-ffunction-sections,-fdata-sections"};
    // By its full name, since a toolkit from pip has no libcudart.so.
    const Command link{"-shared",
                       "-nodlink",
                       "-cudart=none",
                       "batch.o",
                       "-L" + toolkit_.libraries.string(),
                       fmt::format("-l:libcudart.so.{}", toolkit_.major),
                       "-o",
                       "batch.so",
                       "-Xlinker=--gc-sections,-z,lazy,-rpath=" + toolkit_.libraries.string()};
    return {{nvcc + source + compile, nvcc + link + library_flags(folder)},
            nvcc + source + Command{"-M"},
            "batch.so"};
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const EntryPoint> entries,
                                const std::string& log) const override {
    const ElfFile object(folder / "batch.o");
    const std::optional<Cubin> cubin = find_cubin(folder, architecture_, log);
    std::vector<std::vector<std::string>> reached;
    std::map<std::string, std::size_t> users;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      reached.push_back(functions_reached(object, entry_symbol(i)));
      for (const std::string& name : std::set(reached[i].begin(), reached[i].end())) ++users[name];
    }
    std::vector<Compiled> compiled(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      Executable& code = compiled[i].code;
      code.symbol = entry_symbol(i);
      if (entries[i].kind == EntryPoint::Kind::kernel) code.form = Executable::Form::kernel_library;
      code.packs_structs = entries[i].kind == EntryPoint::Kind::kernel && entries[i].has_structs();
      for (std::size_t j = 0; j < entries[i].formals.size(); ++j) {
        if (entries[i].formals[j].constant_symbol.empty()) continue;
        code.constant_symbols.push_back(constant_symbol(i, j));
      }
      if (!cubin) continue;
      cubin->describe(reached[i], compiled[i]);
      compiled[i].build_hash =
          digest(compiled[i].build_hash + object.behaviour_hash(entry_symbol(i)) +
                 object.behaviour_hash(pack_symbol(entry_symbol(i))));
      // A large kernel that every variant shares would hide what sets them apart.
      std::erase_if(reached[i],
                    [&](const std::string& name) { return users[name] == entries.size(); });
      Compiled own;
      cubin->describe(reached[i], own);
      if (own.resources) compiled[i].resources = own.resources;
    }
    return compiled;
  }

 private:
  Toolkit toolkit_;
  std::string architecture_;
  Command flags_;
  Description description_;
};

}  // namespace

std::unique_ptr<Toolchain> make_nvcc(const Spec& spec, const Toolkit& toolkit,
                                     const std::string& architecture) {
  return std::make_unique<Nvcc>(spec, toolkit, architecture);
}

}  // namespace tunewright::inline cuda_backend
