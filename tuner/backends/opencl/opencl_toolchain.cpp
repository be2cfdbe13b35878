#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/opencl/build_job.h"
#include "tuner/backends/opencl/included_files.h"
#include "tuner/backends/opencl/opencl_api.h"
#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/compile/wrapper.h"
#include "tuner/support/codec.h"
#include "tuner/support/hash.h"

namespace tunewright::inline opencl_backend {
namespace {

// An entry spells its values as the host's C++ does, since a reference gets them too.
std::string in_opencl_c(const std::string& value) {
  // To C's preprocessor, `true` is an undefined name and so 0.
  if (value == "true" || value == "false") return value == "true" ? "1" : "0";
  if (value.starts_with("tunewright_vector") || value.starts_with("std::complex"))
    throw InputError(
        "an OpenCL macro cannot be a vector type; define the element type and the width apart");
  for (const ScalarTypeInfo& type : kScalarTypes) {
    if (value != BackendTraits().spell(*find_scalar_type(type.name))) continue;
    return tw_opencl_spelling(std::string(type.name).c_str());
  }
  return value;
}

class OpenclToolchain : public Toolchain {
 public:
  // Each entry is a program of its own. They share a process, since a driver's first build costs
  // several times as much as the next.
  OpenclToolchain(const Spec& spec, const DeviceInfo& target)
      : Toolchain(spec),
        job_{target.model.name,
             target.driver,
             fmt::format("{}", fmt::join(spec.compiler_flags(), " ")),
             {},
             target.uuid},
        description_{"OpenCL " + target.driver,
                     {target.model.name, target.model.architecture, job_.flags, TW_OPENCL_PREAMBLE},
                     8,
                     16} {
    for (const char* name : {"POCL_EXTRA_BUILD_FLAGS", "POCL_WORK_GROUP_METHOD",
                             "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
      if (const char* value = std::getenv(name))
        description_.settings.push_back(fmt::format("{}={}", name, value));
    }
  }

  const Description& description() const override { return description_; }

  bool can_share_file(const EntryPoint& a, const EntryPoint& b) const override {
    return a.source == b.source && a.flags == b.flags;
  }

  Plan prepare(const fs::path& folder, const EntryPoint& model,
               std::span<const EntryPoint> entries) const override {
    std::vector<fs::path> folders = spec().include_dirs;
    folders.insert(folders.begin(), model.source.parent_path());
    const IncludedFiles included = find_included_files(model.source, folders);
    OpenclJob job = job_;
    for (const std::string& flag : model.flags) job.flags += " " + flag;
    for (const fs::path& include : folders)
      job.include_flags += fmt::format(" -I {}", harmless_path(include, folder).string());
    // Some drivers cache a build by this text alone.
    Hasher contents;
    for (const fs::path& file : included.files) contents.add(read_file(file));
    for (const EntryPoint& entry : entries) {
      std::string text = fmt::format("// {}\n" TW_OPENCL_PREAMBLE, contents.finish());
      for (const auto& [name, value] : entry.macros)
        text += fmt::format("#define {} {}\n", name, in_opencl_c(value));
      job.entries.push_back(entry);
      job.sources.push_back(text + include_line(model.source, folder));
    }
    replace_file(folder / OpenclJob::kJobFile, serialize(job));
    replace_file(folder / kDependencyFile, "batch:");
    // A build that failed for want of a header must be tried again.
    return {{backend_of(spec()).compiler_job()},
            {"/bin/sh", "-c", included.lacks_any ? "false" : "true"},
            OpenclJob::kProductFile,
            included.files};
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const EntryPoint> /*entries*/,
                                const std::string& /*log*/) const override {
    if (fs::exists(folder / OpenclJob::kErrorFile))
      throw EnvironmentError(read_file(folder / OpenclJob::kErrorFile));
    std::vector<Compiled> compiled;
    for (const OpenclBinary& binary : read_opencl_binaries(folder / OpenclJob::kProductFile)) {
      compiled.push_back({{Executable::Form::kernel_image, {}, std::to_string(compiled.size())},
                          binary.code_hash,
                          Resources{.shared_bytes = static_cast<int>(binary.static_local_bytes)},
                          binary.code_hash});
    }
    return compiled;
  }

 private:
  // The log cites the source by this name, so it keeps its own wherever it can be written.
  static std::string include_line(const fs::path& source, const fs::path& folder) {
    const bool is_plain = source.native().find_first_of("\"\\\n") == std::string::npos;
    const fs::path name = is_plain ? source : folder / harmless_path(source, folder);
    return fmt::format("#include \"{}\"\n", name.string());
  }

  OpenclJob job_;
  Description description_;
};

}  // namespace

Toolchains opencl_toolchains(const Spec& spec, const DeviceInfo& target) {
  return {host_toolchains(spec, {}).host_code, std::make_unique<OpenclToolchain>(spec, target),
          true};
}

}  // namespace tunewright::inline opencl_backend
