#include "tuner/compile/compile_cache.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <set>

#include "tuner/compile/wrapper.h"
#include "tuner/device/backend.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/support/shell.h"

namespace tunewright::inline compile {
namespace {

const std::string kCacheAdvice = "; set XDG_CACHE_HOME to a writable folder that has room";

struct Record {
  Build build;
  std::string inputs;

  friend auto fields(Record& x) { return std::tie(x.build, x.inputs); }
};

// A file is its content's digest, then the content.
void write_sealed(const fs::path& file, const std::string& content) {
  replace_file(file, digest(content) + content);
}

template <class T>
std::optional<T> read_sealed(const fs::path& file) {
  if (!fs::is_regular_file(file)) return std::nullopt;
  const std::string sealed = read_file(file);
  const std::string content = sealed.substr(std::min(digest({}).size(), sealed.size()));
  if (sealed != digest(content) + content) return std::nullopt;
  return deserialize<T>(content);
}

// What killed runs left behind.
void remove_old_scratch(const fs::path& folder) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::file_time_type modified = entry.last_write_time(ignored);
    if (!ignored && modified < long_ago) fs::remove_all(entry, ignored);
  }
}

}  // namespace

CompileCache::CompileCache(CompileSettings settings) : settings_(std::move(settings)) {
  for (const char* part : {"builds", "inputs", "objects", "scratch"}) {
    std::error_code error;
    fs::create_directories(folder_ / part, error);
    if (error) {
      throw EnvironmentError("cannot make the compile cache in " + folder_.string() + ": " +
                             error.message() + kCacheAdvice);
    }
  }
  remove_old_scratch(folder_ / "scratch");
}

void CompileCache::show_work(const fs::path& scratch, const std::string& transcript) const {
  std::string text = transcript;
  if (settings_.keep_folder) {
    const fs::path kept = *settings_.keep_folder / scratch.filename();
    fs::create_directories(kept);
    fs::copy(scratch, kept, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    replace_file(kept / "commands.log", transcript);
    text = "$ cd " + shell_line({kept}) + "\n" + text;
  }
  if (settings_.verbose) settings_.verbose(text);
}

TemporaryFolder CompileCache::make_scratch() const try {
  return TemporaryFolder(folder_ / "scratch");
} catch (const EnvironmentError& error) {
  throw EnvironmentError(error.what() + kCacheAdvice);
}

// By trying, since free space says nothing of a quota, or of the number of files.
void CompileCache::require_room() const {
  constexpr int kFiles = 8, kBytesEach = 2 << 20;
  const TemporaryFolder scratch = make_scratch();
  for (int i = 0; i < kFiles; ++i) {
    const fs::path name = scratch.path() / std::to_string(i);
    const FileDescriptor file(::open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    const int error = file.get() < 0 ? errno : ::posix_fallocate(file.get(), 0, kBytesEach);
    if (error != ENOSPC && error != EDQUOT) continue;
    throw EnvironmentError("cannot compile in " + scratch.path().string() + ": " +
                           std::generic_category().message(error) + kCacheAdvice);
  }
}

std::string CompileCache::request_key(const Toolchain& toolchain, const EntryPoint& entry) {
  return Hasher()
      .add(TUNEWRIGHT_VERSION)
      .add(wrapper_version())
      .add(backend_of(toolchain.spec()).prelude)
      .add(toolchain.description().version)
      .add_all(toolchain.description().settings)
      .add(serialize(toolchain.spec().include_dirs))
      .add_all(toolchain.spec().libraries)
      .add(entry.source.string())
      .add(serialize(entry))
      .finish();
}

CompileCache::Seen CompileCache::see(const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  const auto [seen, is_new] = seen_.try_emplace(file);
  if (is_new && fs::is_regular_file(file)) {
    seen->second.modified = fs::last_write_time(file);
    seen->second.digest = digest(read_file(file));
  }
  return seen->second;
}

InputFiles CompileCache::unchanged_inputs(const std::string& list) {
  {
    const std::scoped_lock lock(mutex_);
    if (unchanged_lists_.contains(list)) return unchanged_lists_.at(list);
  }
  const auto inputs = read_sealed<std::vector<InputFile>>(folder_ / "inputs" / list);
  if (!inputs) return nullptr;
  for (const InputFile& input : *inputs) {
    if (!is_current(input)) return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  return unchanged_lists_[list] = std::make_shared<std::vector<InputFile>>(*inputs);
}

std::optional<Build> CompileCache::find(const std::string& request) {
  if (settings_.keep_folder || settings_.verbose) return std::nullopt;
  std::optional<Record> record = read_sealed<Record>(folder_ / "builds" / request);
  if (record) record->build.inputs = unchanged_inputs(record->inputs);
  if (!record || !record->build.inputs) return std::nullopt;
  if (record->build.ok()) {
    fs::path& object = record->build.compiled.code.file;
    object = folder_ / "objects" / object.filename();
    if (see(object).digest != object.stem()) return std::nullopt;
  }
  return record->build;
}

CompileCache::Inputs CompileCache::record_inputs(const std::vector<fs::path>& files,
                                                 fs::file_time_type started) {
  std::vector<InputFile> inputs;
  std::multiset<std::string> digests;
  for (const fs::path& file : files) {
    const Seen seen = see(file);
    const fs::file_time_type modified = fs::last_write_time(file);
    const bool just_saved = modified > started && modified <= fs::file_time_type::clock::now();
    if (just_saved || (modified != seen.modified && digest(read_file(file)) != seen.digest)) {
      throw InputError(file.string() + " changed during the run, which would mix two versions of " +
                       "the code; run the command again");
    }
    inputs.push_back({file, seen.digest});
    digests.insert(seen.digest);
  }
  const std::string list = serialize(inputs);
  write_sealed(folder_ / "inputs" / digest(list), list);
  return {digest(list), Hasher().add_all(digests).finish(),
          std::make_shared<std::vector<InputFile>>(std::move(inputs))};
}

fs::path CompileCache::keep(const fs::path& product) {
  fs::path object =
      folder_ / "objects" / (digest(read_file(product)) + product.extension().string());
  fs::rename(product, object);
  return object;
}

std::optional<fs::path> CompileCache::find_copy(const fs::path& product) const {
  fs::path object = folder_ / "objects" / product.filename();
  if (!fs::is_regular_file(object) || digest(read_file(object)) != object.stem())
    return std::nullopt;
  return object;
}

fs::path CompileCache::keep(const fs::path& product, std::string_view content) const {
  fs::path object = folder_ / "objects" / (digest(content) + product.extension().string());
  if (!find_copy(object)) replace_file(object, content);
  return object;
}

void CompileCache::note_sound_source(const std::string& request) {
  const std::scoped_lock lock(mutex_);
  sound_sources_.insert(request);
}

bool CompileCache::is_sound_source(const std::string& request) {
  const std::scoped_lock lock(mutex_);
  return sound_sources_.contains(request);
}

void CompileCache::store(const std::string& request, const Build& build, const Inputs& inputs) {
  write_sealed(folder_ / "builds" / request, serialize(Record{build, inputs.list}));
}

}  // namespace tunewright::inline compile
