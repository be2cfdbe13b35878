#include "tuner/evaluate/lane.h"

#include "tuner/compile/turns.h"

namespace tunewright::inline evaluate {

template <class Work>
auto Lane::occupy(const PackedCase& packed, Work work) {
  workloads_.insert(packed.test.workload);
  const Turns::Pause pause;
  std::optional<CompilePool::Silence> silence;
  if (is_cpu_) silence.emplace(pool_, machine_);
  return work();
}

Reply Lane::ask(Request::Action action, const PackedCase& packed) {
  return occupy(packed, [&] { return worker_->ask(action, packed); });
}

TrialRuns Lane::run_trial(const PackedCase& packed, std::optional<double> best_seconds) {
  return occupy(packed, [&] { return worker_->run_trial(packed, best_seconds); });
}

void Lane::release(const std::string& workload) {
  if (workloads_.erase(workload) == 0) return;
  const Turns::Pause pause;
  worker_->release(workload);
}

void Lane::restart() {
  workloads_.clear();
  const Turns::Pause pause;
  worker_->restart();
}

void Lane::turn_to(const void* task) {
  if (std::exchange(task_, task) == task) return;
  for (const std::string& workload : std::set(workloads_)) release(workload);
}

}  // namespace tunewright::inline evaluate
