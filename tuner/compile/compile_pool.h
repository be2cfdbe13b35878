#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "tuner/compile/batch.h"

namespace tunewright::inline compile {

using PendingBuild = std::shared_ptr<const std::shared_future<Build>>;

// The compilers of one process, which may be on another machine.
struct Compilers {
  std::size_t count = 1;
  std::string machine;
  std::function<bool(const Toolchain&)> serve = [](const Toolchain&) { return true; };
  std::function<decltype(compile_batch)> compile = compile_batch;
};

// Compiles in batches on several threads, through the cache. One thread at a time submits.
class CompilePool {
 public:
  // `on_change` is called, from any thread, when a batch has ended.
  CompilePool(const CompileSettings& settings, std::vector<Compilers> compilers,
              std::function<void()> on_change);
  CompilePool(const CompileSettings& settings, std::size_t jobs)
      : CompilePool(settings, {{.count = jobs}}, [] {}) {}

  const CompileSettings& settings() const { return cache_.settings(); }
  ~CompilePool();

  // The toolchain must outlive the pool. Asking twice for an entry compiles it once. Entries are
  // spread over the compilers, down to `fewest_per_file`, or else the toolchain's smallest batch.
  std::vector<PendingBuild> submit(const Toolchain& toolchain,
                                   const std::vector<EntryPoint>& entries,
                                   std::optional<std::size_t> fewest_per_file = {});

  std::size_t jobs() const { return threads_.size(); }

  // The compilers that could work for the toolchain, and have nothing to do.
  std::size_t idle(const Toolchain& toolchain);

  // Into how many an idle pool divides entries that could share a file.
  std::size_t batches_for(const Toolchain& toolchain, std::size_t alike,
                          std::size_t fewest_per_file) const;

  // Stops work on the builds that nobody holds any more. They may be submitted again.
  void drop_unwanted();

  // Whether the machine has nothing to compile.
  bool is_quiet(const std::string& machine);

  // Waits for that, and keeps it so. A machine has one at a time.
  class Silence {
   public:
    Silence(CompilePool& pool, std::string machine);
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence();

   private:
    CompilePool& pool_;
    std::string machine_;
  };

 private:
  struct Job {
    std::string request;
    EntryPoint entry;
    std::promise<Build> promise;
  };
  struct Batch {
    const Toolchain* toolchain;
    std::vector<Job> jobs;

    std::vector<std::string> requests() const;
  };
  struct Running {
    const Compilers* compilers;
    std::vector<std::string> requests;
    std::stop_source stop;
  };

  void enqueue(const Toolchain& toolchain, std::vector<Job> alike, std::size_t fewest_per_file);
  void work(const Compilers& compilers, const std::stop_token& shutdown);
  std::vector<Batch> compile(const Compilers& compilers, Batch& batch, const std::stop_token& stop);
  bool forget_if_unwanted(const std::vector<std::string>& requests);
  // These three need the lock.
  std::size_t unfinished_entries() const;
  std::deque<Batch>::iterator first_batch_for(const Compilers& compilers);
  bool has_work(const std::string& machine);

  CompileCache cache_;
  std::vector<Compilers> compilers_;
  std::function<void()> on_change_;
  std::map<std::string, PendingBuild> known_;  // by request
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> waiting_;
  std::list<Running> running_;
  std::set<std::string> silenced_;
  std::vector<std::jthread> threads_;
};

bool is_ready(const PendingBuild& build, double wait_seconds = 0);

// Waits, but lets Ctrl-C through, and other lanes take their turns.
const Build& await(const PendingBuild& build);
// For a build that was awaited before. The lane keeps its turn, so nothing that lanes share
// changes.
const Build& finished(const PendingBuild& build);

}  // namespace tunewright::inline compile
