#include "tuner/compile/context.h"

#include <algorithm>
#include <cstdlib>

#include "tuner/support/errors.h"
#include "tuner/support/process.h"

namespace tunewright::inline compile {
namespace {

fs::path users_cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::absolute(cache) / "tunewright";
  if (const char* home = std::getenv("HOME")) return fs::absolute(home) / ".cache/tunewright";
  throw EnvironmentError("set XDG_CACHE_HOME or HOME, under which the compile cache lives");
}

}  // namespace

Context::Context(std::vector<std::unique_ptr<Backend>> backends, const fs::path& program,
                 Listener told)
    : listener(std::move(told)),
      backends_(std::move(backends)),
      data_folder_(data_folder_of(program)) {
  if (!listener.progress) listener.progress = [](const Progress&) {};
  if (!listener.warn) listener.warn = [](const std::string&) {};
  for (const std::unique_ptr<Backend>& backend : backends_) {
    backend->program = program;
    traits_.push_back(backend.get());
  }
}

const Backend* Context::find_backend(std::string_view name) const {
  const auto found = std::ranges::find(backends_, name, &Backend::name);
  return found != backends_.end() ? found->get() : nullptr;
}

const Backend& Context::backend(std::string_view name) const {
  if (const Backend* found = find_backend(name)) return *found;
  throw InputError("this Tunewright has no back end '" + std::string(name) + "'");
}

std::vector<Spec> Context::read_specs(const std::vector<fs::path>& files) const {
  std::vector<Spec> specs;
  specs.reserve(files.size());
  for (const fs::path& file : files) specs.push_back(read_spec(file));
  return specs;
}

CompileSettings Context::compile_settings() const {
  return {compile_cache_folder ? *compile_cache_folder : users_cache_folder(), keep_folder,
          verbose};
}

}  // namespace tunewright::inline compile
