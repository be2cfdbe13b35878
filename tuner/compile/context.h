#pragma once

#include "tuner/compile/compile_cache.h"
#include "tuner/device/backend.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/progress.h"

namespace tunewright::inline compile {

// What commands work with. Two contexts share nothing, so one process can run several at once.
// It must outlive the specs that it reads.
class Context {
 public:
  // `program` must hand its `internal-` commands to run_helper(), as `tunewright` does.
  Context(std::vector<std::unique_ptr<Backend>> backends, const fs::path& program, Listener told);

  const std::vector<std::unique_ptr<Backend>>& backends() const { return backends_; }
  const Backend* find_backend(std::string_view name) const;
  // Throws InputError.
  const Backend& backend(std::string_view name) const;

  Spec read_spec(const fs::path& file) const {
    return tunewright::read_spec(file, traits_, data_folder_);
  }
  std::vector<Spec> read_specs(const std::vector<fs::path>& files) const;

  CompileSettings compile_settings() const;

  Listener listener;
  StopRequest stop;                              // any thread may set it
  std::optional<fs::path> compile_cache_folder;  // in place of the user's
  std::optional<fs::path> keep_folder;           // these two are as in CompileSettings
  std::function<void(const std::string&)> verbose;
  // Of the target that a cache is built into, each as NAME or NAME=VALUE. Launchers are compiled
  // with them, and a winner whose code they change is stale.
  std::vector<std::string> target_definitions;

 private:
  std::vector<std::unique_ptr<Backend>> backends_;
  std::vector<const BackendTraits*> traits_;
  fs::path data_folder_;
};

}  // namespace tunewright::inline compile
