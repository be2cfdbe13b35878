#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "tuner/run/compile_cache.h"

namespace tunewright {

using PendingBuild = std::shared_future<Build>;

// Compiles in batches on several threads, through the cache. One thread submits.
class CompilePool {
 public:
  CompilePool(const fs::path& cache_folder, std::size_t jobs);
  ~CompilePool();

  // The toolchain must outlive the pool. Asking twice for an entry compiles it once.
  std::vector<PendingBuild> submit(const Toolchain& toolchain, const std::vector<Entry>& entries);

  std::size_t jobs() const { return threads_.size(); }

  // Whether no compiler runs, after waiting at most `seconds` for that.
  bool wait_until_idle(double seconds);

  // Stops the compilers. What was pending never comes, and may be submitted again.
  void abandon();

 private:
  struct Job {
    std::string request;
    Entry entry;
    std::promise<Build> promise;
  };
  struct Batch {
    const Toolchain* toolchain;
    std::vector<Job> jobs;
  };

  void enqueue(const Toolchain& toolchain, std::vector<Job> alike);
  void work(const std::stop_token& shutdown);
  std::vector<Batch> compile(Batch& batch, const std::stop_token& stop);

  CompileCache cache_;
  std::map<std::string, PendingBuild> known_;  // by request
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> waiting_;
  std::size_t running_ = 0;
  std::stop_source stop_;
  std::vector<std::jthread> threads_;
};

bool is_ready(const PendingBuild& build, double wait_seconds = 0);

// Waits, but lets Ctrl-C through.
const Build& await(const PendingBuild& build);

}  // namespace tunewright
