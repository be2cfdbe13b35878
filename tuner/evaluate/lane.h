#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "tuner/compile/compile_pool.h"
#include "tuner/worker/worker.h"

namespace tunewright::inline evaluate {

// One card at work on one spec. While it runs something, other lanes take their turns; and where
// the card is a processor, no compiler runs on its machine.
class Lane {
 public:
  // `run` is the database's record of this card and spec.
  Lane(std::unique_ptr<Worker> worker, CompilePool& pool, std::string machine, bool is_cpu,
       std::int64_t run)
      : worker_(std::move(worker)),
        pool_(pool),
        machine_(std::move(machine)),
        is_cpu_(is_cpu),
        run_(run) {}

  std::int64_t run() const { return run_; }
  bool would_start_at_once() const { return !is_cpu_ || pool_.is_quiet(machine_); }

  Reply ask(Request::Action action, const PackedCase& packed);
  TrialRuns run_trial(const PackedCase& packed, std::optional<double> best_seconds);

  // Frees a workload's buffers.
  void release(const std::string& workload);

  // The next case runs in a new process.
  void restart();

  // The buffers of one task can fill a device, so those of the last are freed first.
  void turn_to(const void* task);

 private:
  template <class Work>
  auto occupy(const PackedCase& packed, Work work);

  std::unique_ptr<Worker> worker_;
  CompilePool& pool_;
  std::string machine_;
  bool is_cpu_;
  std::int64_t run_;
  const void* task_ = nullptr;
  std::set<std::string> workloads_;  // that have buffers
};

}  // namespace tunewright::inline evaluate
