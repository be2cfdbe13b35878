#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tuner/compile/build.h"
#include "tuner/support/files.h"

namespace tunewright::inline compile {

struct CompileSettings {
  fs::path cache_folder;
  // With either of these, everything is compiled anew, so that there is something to show.
  std::optional<fs::path> keep_folder;              // gets a copy of each compilation's files
  std::function<void(const std::string&)> verbose;  // is told commands and logs, from any thread
};

// Builds by what was asked for. One is found only while every file that its compiler read still has
// the same content. Anything damaged counts as missing. Threads and processes may share it.
class CompileCache {
 public:
  explicit CompileCache(CompileSettings settings);

  const CompileSettings& settings() const { return settings_; }

  // For a compilation that has just ended in `scratch`.
  void show_work(const fs::path& scratch, const std::string& transcript) const;

  static std::string request_key(const Toolchain& toolchain, const EntryPoint& entry);

  std::optional<Build> find(const std::string& request);

  bool is_current(const InputFile& input) { return see(input.file).digest == input.digest; }

  struct Inputs {
    std::string list;     // names the stored list of files
    std::string content;  // a digest of their content alone, wherever they lie
    InputFiles files;
  };
  // Throws InputError if one of them has changed since this run first saw it, or since `started`.
  Inputs record_inputs(const std::vector<fs::path>& files, fs::file_time_type started);

  // Moves a compiler's product into the cache.
  fs::path keep(const fs::path& product);

  // These two are for a product of another machine's cache.
  std::optional<fs::path> find_copy(const fs::path& product) const;
  fs::path keep(const fs::path& product, std::string_view content) const;

  void store(const std::string& request, const Build& build, const Inputs& inputs);

  // For the rest of this run: a source, under some macros, compiles when it has no variant.
  void note_sound_source(const std::string& request);
  bool is_sound_source(const std::string& request);

  // On the cache's own file system.
  TemporaryFolder make_scratch() const;

  // Throws EnvironmentError if a compiler may have failed for lack of room.
  void require_room() const;

 private:
  struct Seen {
    std::string digest;
    fs::file_time_type modified;
  };

  Seen see(const fs::path& file);
  InputFiles unchanged_inputs(const std::string& list);

  CompileSettings settings_;
  fs::path folder_ = settings_.cache_folder;
  std::mutex mutex_;
  std::map<fs::path, Seen> seen_;
  std::map<std::string, InputFiles> unchanged_lists_;
  std::set<std::string> sound_sources_;
};

}  // namespace tunewright::inline compile
