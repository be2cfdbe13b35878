#include <fmt/format.h>

#include "tuner/backends/cuda/architectures.h"
#include "tuner/backends/cuda/cubin.h"
#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/backends/cuda/nvrtc_job.h"
#include "tuner/backends/cuda/toolkit.h"
#include "tuner/compile/wrapper.h"
#include "tuner/support/codec.h"

extern "C" const char tunewright_prelude_nvrtc_integers[];

namespace tunewright::inline cuda_backend {
namespace {

// The kernel, then its constant symbols.
std::vector<std::string> names_of(const EntryPoint& entry) {
  std::vector<std::string> names{entry.callee};
  for (const Formal& formal : entry.formals) {
    if (!formal.constant_symbol.empty()) names.push_back("&" + formal.constant_symbol);
  }
  return names;
}

void write_standard_headers(const fs::path& folder) {
  fs::create_directory(folder);
  replace_file(folder / "stdint.h", tunewright_prelude_nvrtc_integers);
  for (const char* name : {"cstdint", "cstddef", "stddef.h"}) {
    fs::create_symlink("stdint.h", folder / name);
  }
}

class Nvrtc : public Toolchain {
 public:
  Nvrtc(const Spec& spec, Toolkit toolkit, const std::string& architecture)
      : Toolchain(spec),
        toolkit_(std::move(toolkit)),
        capability_(std::stoi(architecture.substr(3))),
        options_{"-lineinfo", "-default-device"} {
    // It has no host compiler, and always optimises.
    for (const std::string& flag : language_flags()) {
      if (!flag.starts_with("-O") && !flag.starts_with("-Xcompiler")) options_.push_back(flag);
    }
    if (!has_flag("-arch") && !has_flag("--gpu-architecture")) {
      options_.push_back("-arch=" + with_all_features(architecture));
    }
    description_ = {"NVRTC " + toolkit_.version, options_, 2, 16};
    if (!toolkit_.cccl.empty()) description_.settings.push_back(toolkit_.cccl);
  }

  const Description& description() const override { return description_; }

  Plan prepare(const fs::path& folder, const EntryPoint& model,
               std::span<const EntryPoint> entries) const override {
    write_wrapper(folder / NvrtcJob::kSourceFile, nvrtc_dialect(spec(), model, entries), model,
                  entries, spec());
    write_standard_headers(folder / "standard");
    const Command cccl = toolkit_.cccl.empty() ? Command() : Command{"-I" + toolkit_.cccl.string()};
    const Command includes = cccl + include_flags(folder) +
                             Command{"-I.", "-Istandard", "-I" + toolkit_.headers.string(),
                                     "-I" + (toolkit_.headers / "cccl").string()};
    NvrtcJob job{toolkit_.libraries / fmt::format("libnvrtc.so.{}", toolkit_.major),
                 toolkit_.libraries /
                     fmt::format("libnvrtc-builtins.so.{}.{}", toolkit_.major, toolkit_.minor),
                 options_ + model.flags + includes};
    // Its own cache would start the driver.
    if (std::pair(toolkit_.major, toolkit_.minor) >= std::pair(12, 9))
      job.options.emplace_back("-no-cache");
    for (const EntryPoint& entry : entries) job.names = job.names + names_of(entry);
    replace_file(folder / NvrtcJob::kJobFile, serialize(job));
    return {
        {backend_of(spec()).compiler_job()}, preprocessor(model) + includes, NvrtcJob::kCubinFile};
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const EntryPoint> entries,
                                const std::string& log) const override {
    const Cubin cubin(folder / NvrtcJob::kCubinFile, log);
    const auto symbols =
        deserialize<std::vector<std::string>>(read_file(folder / NvrtcJob::kSymbolsFile));
    std::vector<Compiled> compiled;
    std::span<const std::string> rest = symbols;
    for (const EntryPoint& entry : entries) {
      const auto own = rest.first(names_of(entry).size());
      rest = rest.subspan(own.size());
      compiled.push_back(
          {{Executable::Form::kernel_image, {}, own[0], {own.begin() + 1, own.end()}}});
      cubin.describe(own.first(1), compiled.back());
    }
    return compiled;
  }

 private:
  // NVRTC cannot list the files that it reads, so the host's preprocessor stands in for it.
  Command preprocessor(const EntryPoint& model) const {
    Command command =
        find_host_compiler() + Command{"-M",
                                       "-MF",
                                       kDependencyFile,
                                       "-nostdinc",
                                       "-undef",
                                       "-D__CUDACC__",
                                       "-D__CUDACC_RTC__",
                                       "-D__NVCC__",
                                       "-D__LP64__",
                                       "-D__CUDA_ARCH__=" + std::to_string(10 * capability_),
                                       "-D__CUDACC_VER_MAJOR__=" + std::to_string(toolkit_.major),
                                       "-xc++",
                                       NvrtcJob::kSourceFile};
    for (const std::string& option : options_ + model.flags) {
      if (option.starts_with("-D") || option.starts_with("-I") || option.starts_with("-std=")) {
        command.push_back(option);
      }
      if (option.ends_with(fmt::format("sm_{}a", capability_))) {
        command =
            command + Command{fmt::format("-D__CUDA_ARCH_FEAT_SM{}_ALL", capability_),
                              fmt::format("-D__CUDA_ARCH_SPECIFIC__={}0", capability_),
                              fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}0", capability_)};
      }
    }
    return command;
  }

  Toolkit toolkit_;
  int capability_;
  Command options_;
  Description description_;
};

}  // namespace

std::unique_ptr<Toolchain> make_nvrtc(const Spec& spec, const Toolkit& toolkit,
                                      const std::string& architecture) {
  return std::make_unique<Nvrtc>(spec, toolkit, architecture);
}

}  // namespace tunewright::inline cuda_backend
