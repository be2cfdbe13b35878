#include "tuner/compile/compile_pool.h"

#include <algorithm>

#include "tuner/compile/turns.h"
#include "tuner/support/interrupt.h"

namespace tunewright::inline compile {

bool is_ready(const PendingBuild& build, double wait_seconds) {
  return build->wait_for(std::chrono::duration<double>(wait_seconds)) == std::future_status::ready;
}

const Build& finished(const PendingBuild& build) {
  while (!is_ready(build, kInterruptSeconds)) throw_if_interrupted();
  return build->get();
}

const Build& await(const PendingBuild& build) {
  if (is_ready(build)) return build->get();
  const Turns::Pause pause;
  return finished(build);
}

CompilePool::CompilePool(const CompileSettings& settings, std::vector<Compilers> compilers,
                         std::function<void()> on_change)
    : cache_(settings), compilers_(std::move(compilers)), on_change_(std::move(on_change)) {
  for (const Compilers& group : compilers_) {
    for (std::size_t i = 0; i < group.count; ++i) {
      threads_.emplace_back([&](const std::stop_token& shutdown) { work(group, shutdown); });
    }
  }
}

CompilePool::~CompilePool() {
  const std::scoped_lock lock(mutex_);
  waiting_.clear();
  for (const Running& running : running_) running.stop.request_stop();
}

std::vector<PendingBuild> CompilePool::submit(const Toolchain& toolchain,
                                              const std::vector<EntryPoint>& entries,
                                              std::optional<std::size_t> fewest_per_file) {
  const double limit = toolchain.spec().timeouts.compile_seconds;
  std::vector<PendingBuild> pending;
  std::vector<std::vector<Job>> groups;
  for (const EntryPoint& entry : entries) {
    Job job{CompileCache::request_key(toolchain, entry), entry};
    const auto [known, is_new] = known_.try_emplace(
        job.request, std::make_shared<std::shared_future<Build>>(job.promise.get_future()));
    pending.push_back(known->second);
    if (!is_new) continue;
    const std::optional<Build> cached = cache_.find(job.request);
    if (cached && (cached->status != Status::timed_out || cached->limit_seconds >= limit)) {
      job.promise.set_value(*cached);
      continue;
    }
    const auto group = std::ranges::find_if(
        groups, [&](const auto& jobs) { return toolchain.can_share_file(jobs[0].entry, entry); });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(std::move(job));
  }
  for (std::vector<Job>& group : groups) {
    enqueue(toolchain, std::move(group),
            fewest_per_file.value_or(toolchain.description().smallest_batch));
  }
  return pending;
}

std::size_t CompilePool::idle(const Toolchain& toolchain) {
  const std::scoped_lock lock(mutex_);
  std::size_t free = 0;
  for (const Compilers& compilers : compilers_) {
    if (compilers.serve(toolchain))
      free += compilers.count - std::ranges::count(running_, &compilers, &Running::compilers);
  }
  return free - std::min(free, waiting_.size());
}

std::size_t CompilePool::batches_for(const Toolchain& toolchain, std::size_t alike,
                                     std::size_t fewest_per_file) const {
  const std::size_t most_per_file = toolchain.description().largest_batch;
  return std::max((alike + most_per_file - 1) / most_per_file,
                  std::min(jobs(), alike / fewest_per_file));
}

std::size_t CompilePool::unfinished_entries() const {
  std::size_t count = 0;
  for (const Batch& batch : waiting_) count += batch.jobs.size();
  for (const Running& running : running_) count += running.requests.size();
  return count;
}

// A file gets one compiler's share of all the work at hand. Smaller ones would only queue up, and
// each would parse the headers again.
void CompilePool::enqueue(const Toolchain& toolchain, std::vector<Job> alike,
                          std::size_t fewest_per_file) {
  const std::scoped_lock lock(mutex_);
  const std::size_t count = alike.size(), share = (unfinished_entries() + count) / jobs();
  const std::size_t batches = batches_for(toolchain, count, std::max(fewest_per_file, share));
  for (std::size_t i = 0; i < batches; ++i) {
    Batch& batch = waiting_.emplace_back(Batch{&toolchain});
    for (std::size_t j = count * i / batches; j < count * (i + 1) / batches; ++j) {
      batch.jobs.push_back(std::move(alike[j]));
    }
  }
  changed_.notify_all();
}

// Returns the parts of a batch that failed as a whole.
std::vector<CompilePool::Batch> CompilePool::compile(const Compilers& compilers, Batch& batch,
                                                     const std::stop_token& stop) {
  std::vector<EntryPoint> entries;
  entries.reserve(batch.jobs.size());
  for (const Job& job : batch.jobs) entries.push_back(job.entry);
  BatchResult result;
  try {
    result = compilers.compile(*batch.toolchain, entries, cache_, stop);
  } catch (const std::exception&) {
    for (Job& job : batch.jobs) job.promise.set_exception(std::current_exception());
    return {};
  }
  if (stop.stop_requested()) return {};
  for (std::size_t i = 0; i < result.builds.size(); ++i) {
    batch.jobs[i].promise.set_value(std::move(result.builds[i]));
  }
  if (!result.builds.empty()) return {};

  std::vector<Batch> parts;
  for (const std::vector<std::size_t>& positions : split_batch(result, entries.size())) {
    Batch& part = parts.emplace_back(Batch{batch.toolchain});
    for (const std::size_t position : positions)
      part.jobs.push_back(std::move(batch.jobs[position]));
  }
  return parts;
}

std::vector<std::string> CompilePool::Batch::requests() const {
  std::vector<std::string> all;
  all.reserve(jobs.size());
  for (const Job& job : jobs) all.push_back(job.request);
  return all;
}

std::deque<CompilePool::Batch>::iterator CompilePool::first_batch_for(const Compilers& compilers) {
  return std::ranges::find_if(
      waiting_, [&](const Batch& batch) { return compilers.serve(*batch.toolchain); });
}

void CompilePool::work(const Compilers& compilers, const std::stop_token& shutdown) {
  make_thread_writes_disposable();
  const auto may_start = [&] {
    return !silenced_.contains(compilers.machine) && first_batch_for(compilers) != waiting_.end();
  };
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, shutdown, may_start)) {
    const auto first = first_batch_for(compilers);
    Batch batch = std::move(*first);
    waiting_.erase(first);
    const auto running = running_.insert(running_.end(), {&compilers, batch.requests()});
    const std::stop_token stop = running->stop.get_token();
    lock.unlock();
    std::vector<Batch> parts = compile(compilers, batch, stop);
    lock.lock();
    running_.erase(running);
    if (stop.stop_requested()) parts.clear();
    for (Batch& part : parts) waiting_.push_front(std::move(part));
    changed_.notify_all();
    on_change_();
  }
}

bool CompilePool::forget_if_unwanted(const std::vector<std::string>& requests) {
  const auto is_wanted = [&](const std::string& request) {
    return known_.at(request).use_count() > 1;
  };
  if (std::ranges::any_of(requests, is_wanted)) return false;
  for (const std::string& request : requests) known_.erase(request);
  return true;
}

void CompilePool::drop_unwanted() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(waiting_, [&](const Batch& batch) { return forget_if_unwanted(batch.requests()); });
  for (const Running& running : running_) {
    if (!running.stop.stop_requested() && forget_if_unwanted(running.requests)) {
      running.stop.request_stop();
    }
  }
  changed_.notify_all();
}

bool CompilePool::has_work(const std::string& machine) {
  const auto runs_there = [&](const Running& running) {
    return running.compilers->machine == machine;
  };
  return std::ranges::any_of(running_, runs_there) ||
         std::ranges::any_of(compilers_, [&](const Compilers& compilers) {
           return compilers.machine == machine && first_batch_for(compilers) != waiting_.end();
         });
}

bool CompilePool::is_quiet(const std::string& machine) {
  const std::scoped_lock lock(mutex_);
  return !has_work(machine);
}

CompilePool::Silence::Silence(CompilePool& pool, std::string machine)
    : pool_(pool), machine_(std::move(machine)) {
  const auto may_begin = [&] {
    return !pool.silenced_.contains(machine_) && !pool.has_work(machine_);
  };
  std::unique_lock lock(pool.mutex_);
  const std::chrono::duration<double> patience(kInterruptSeconds);
  while (!pool.changed_.wait_for(lock, patience, may_begin)) throw_if_interrupted();
  pool.silenced_.insert(machine_);
}

CompilePool::Silence::~Silence() {
  const std::scoped_lock lock(pool_.mutex_);
  pool_.silenced_.erase(machine_);
  // Waking every compiler's thread after every sample would itself disturb the next.
  if (!pool_.waiting_.empty()) pool_.changed_.notify_all();
}

}  // namespace tunewright::inline compile
