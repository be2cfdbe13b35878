#include "tuner/api/load.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <set>
#include <thread>

#include "tuner/api/export.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/support/interrupt.h"
#include "tuner/tunings/cache_records.h"
#include "tuner/tunings/collect.h"

namespace tunewright::inline api {
namespace {

// The ranks of a training job all load at once.
FileDescriptor lock_folder(const fs::path& folder) {
  fs::create_directories(folder);
  FileDescriptor lock(::open((folder / "lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  while (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_errno("cannot lock " + folder.string());
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::duration<double>(kInterruptSeconds));
  }
  return lock;
}

// As CMake writes them, such as 90.
std::vector<std::string> architectures_of(const Backend& backend,
                                          const std::vector<DeviceInfo>& devices) {
  std::set<std::string> found;
  for (const DeviceInfo& device : devices) {
    const std::string& name = device.model.architecture;
    if (backend.cross_compiles) found.insert(name.substr(name.find('_') + 1));
  }
  return {found.begin(), found.end()};
}

fs::path link_library(const fs::path& folder, const std::string& entries,
                      const Toolchain& toolchain) {
  const Command command =
      find_host_compiler() +
      Command{"-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-z,defs", "entries.cpp", "variants.o",
              "-o",      "new.so"} +
      toolchain.caller_flags(folder);
  // A process loads each name only once, so a new build needs a new one.
  Hasher hasher;
  hasher.add_all(command)
      .add(entries)
      .add(read_file(folder / "tunings.hpp"))
      .add(read_file(folder / "variants.o"));
  for (const std::string& linked : toolchain.spec().libraries) {
    if (linked.starts_with('/')) hasher.add(read_file(linked));
  }
  fs::path library = folder / (hasher.finish() + ".so");
  if (fs::exists(library)) return library;

  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".so") fs::remove(file);
  }
  replace_file(folder / "entries.cpp", entries);
  const Completion done =
      run_command(command, folder, now_seconds() + toolchain.spec().timeouts.compile_seconds);
  if (!done.exit || !done.exit->succeeded())
    throw InputError(toolchain.spec().file.string() + ": its launcher cannot be built:\n" +
                     done.log);
  fs::rename(folder / "new.so", library);
  return library;
}

}  // namespace

LoadedKernel load_kernel_library(const fs::path& spec_file, const std::optional<fs::path>& cache,
                                 const Context& context) {
  const InterruptScope interruptible(context.stop);
  const Spec spec = context.read_spec(spec_file);
  const std::vector<DeviceInfo> devices = devices_for(spec);
  ExportRequest request{.spec_files = {spec_file},
                        .kernels = {spec.name},
                        .architectures = architectures_of(backend_of(spec), devices)};
  if (cache) {
    if (find_kernel(read_cache(*cache), spec.name) == nullptr)
      context.listener.warn(cache->string() + " has no entries for " + spec.name +
                            ", so its default runs");
    request.caches = {*cache};
  }

  const fs::path folder = context.compile_settings().cache_folder / "loaded" /
                          Hasher()
                              .add(fs::absolute(spec_file).native())
                              .add(cache ? fs::absolute(*cache).native() : "")
                              .add_all(request.architectures)
                              .finish();
  const FileDescriptor lock = lock_folder(folder);
  request.output = folder / "tunings.hpp";
  request.object = folder / "variants.o";
  LoadedKernel loaded{{spec, *find_kernel(export_results(request, context).cache, spec.name)}};
  const fs::path file = link_library(folder, call_entries_text(spec, loaded.signature),
                                     *backend_of(spec).toolchains(spec, devices[0]).host_code);

  // It is never closed, since a stream or a graph may still hold its kernels.
  void* library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw EnvironmentError(::dlerror());
  for (std::size_t i = 0; i < loaded.signature.overloads.size(); ++i)
    loaded.entries.push_back(
        reinterpret_cast<CallEntry*>(::dlsym(library, call_entry_symbol(i).c_str())));
  return loaded;
}

}  // namespace tunewright::inline api
