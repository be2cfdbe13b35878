#pragma once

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

  Spec read_spec(const fs::path& file) const { return tunewright::read_spec(file, traits_); }
  std::vector<Spec> read_specs(const std::vector<fs::path>& files) const;

  fs::path compile_cache() const;

  Listener listener;
  StopRequest stop;                              // any thread may set it
  std::optional<fs::path> compile_cache_folder;  // in place of the user's

 private:
  std::vector<std::unique_ptr<Backend>> backends_;
  std::vector<const BackendTraits*> traits_;
};

}  // namespace tunewright::inline compile
