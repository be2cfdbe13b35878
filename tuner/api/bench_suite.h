// The entries of `bench` for any specs. They are compiled, checked and timed as in `tune`.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tuner/compile/context.h"
#include "tuner/judge/sampling_limit.h"

namespace tunewright::inline api {

struct BenchOptions {
  std::vector<std::filesystem::path> specs;
  std::vector<std::filesystem::path> caches;  // a later one's entries replace an earlier one's
  std::vector<std::string> workloads;         // AXIS=VALUE,...
  std::optional<std::string> device;          // an index or a UUID, for back ends that have several
  std::optional<std::size_t> jobs;
  bool ignore_stale = false;
  std::optional<std::filesystem::path> captured;  // calls to run in place of the specs' workloads
};

struct BenchResult {
  enum class Status { measured, skipped, failed };

  Status status = Status::measured;
  std::string message;  // why it was skipped, or has failed
  Measurement measurement;
  double copy_seconds = 0;                // of a copy that moves as many bytes
  std::map<std::string, double> amounts;  // the spec's metrics, for one launch
  std::string label;
};

class BenchSuite {
 public:
  // Specs whose back end has no device here are left out, with a warning. It compiles nothing,
  // unless the sources of a winner have changed.
  BenchSuite(const BenchOptions& options, const Context& context);
  BenchSuite(const BenchSuite&) = delete;
  BenchSuite& operator=(const BenchSuite&) = delete;
  ~BenchSuite();

  // Such as "axpy/f16/n:65536/tuned". An entry is known by its position here.
  std::vector<std::string> entry_names() const;

  // The devices, compilers and caches, by the keys that `track` reads.
  std::map<std::string, std::string> context() const;

  // Starts to compile all of these at once. A workload's chosen entries are also checked together,
  // so that its reference runs only once.
  void choose(const std::vector<std::size_t>& entries);

  // One repetition. Later ones take as many samples as the first.
  BenchResult run(std::size_t entry, const SamplingPlan& plan);

 private:
  class State;
  const StopRequest& stop_;
  std::unique_ptr<State> state_;
};

}  // namespace tunewright::inline api
