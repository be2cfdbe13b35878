#include "tuner/run/compile_pool.h"

#include <algorithm>

#include "tuner/run/batch.h"
#include "tuner/support/interrupt.h"

namespace tunewright {

bool is_ready(const PendingBuild& build, double wait_seconds) {
  return build.wait_for(std::chrono::duration<double>(wait_seconds)) == std::future_status::ready;
}

const Build& await(const PendingBuild& build) {
  while (!is_ready(build, 0.05)) throw_if_interrupted();
  return build.get();
}

CompilePool::CompilePool(const fs::path& cache_folder, std::size_t jobs) : cache_(cache_folder) {
  for (std::size_t i = 0; i < jobs; ++i) {
    threads_.emplace_back([this](const std::stop_token& shutdown) { work(shutdown); });
  }
}

CompilePool::~CompilePool() { abandon(); }

std::vector<PendingBuild> CompilePool::submit(const Toolchain& toolchain,
                                              const std::vector<Entry>& entries) {
  const double limit = toolchain.spec().timeouts.compile_seconds;
  std::vector<PendingBuild> pending;
  std::vector<std::vector<Job>> groups;
  for (const Entry& entry : entries) {
    Job job{CompileCache::request_key(toolchain, entry), entry};
    const auto [known, is_new] = known_.try_emplace(job.request, job.promise.get_future());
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
  for (std::vector<Job>& group : groups) enqueue(toolchain, std::move(group));
  return pending;
}

void CompilePool::enqueue(const Toolchain& toolchain, std::vector<Job> alike) {
  const Toolchain::Description& limits = toolchain.description();
  const std::size_t count = alike.size();
  const std::size_t batches = std::max((count + limits.largest_batch - 1) / limits.largest_batch,
                                       std::min(jobs(), count / limits.smallest_batch));
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < batches; ++i) {
    Batch& batch = waiting_.emplace_back(Batch{&toolchain});
    for (std::size_t j = count * i / batches; j < count * (i + 1) / batches; ++j) {
      batch.jobs.push_back(std::move(alike[j]));
    }
  }
  changed_.notify_all();
}

// Returns the parts of a batch that failed as a whole.
std::vector<CompilePool::Batch> CompilePool::compile(Batch& batch, const std::stop_token& stop) {
  std::vector<Entry> entries;
  entries.reserve(batch.jobs.size());
  for (const Job& job : batch.jobs) entries.push_back(job.entry);
  BatchResult result;
  try {
    result = compile_batch(*batch.toolchain, entries, cache_, stop);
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

void CompilePool::work(const std::stop_token& shutdown) {
  make_thread_writes_disposable();
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, shutdown, [&] { return !waiting_.empty(); })) {
    Batch batch = std::move(waiting_.front());
    waiting_.pop_front();
    const std::stop_token stop = stop_.get_token();
    ++running_;
    lock.unlock();
    std::vector<Batch> parts = compile(batch, stop);
    lock.lock();
    --running_;
    if (stop.stop_requested()) parts.clear();
    for (Batch& part : parts) waiting_.push_front(std::move(part));
    changed_.notify_all();
  }
}

bool CompilePool::wait_until_idle(double seconds) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                           [&] { return running_ == 0 && waiting_.empty(); });
}

void CompilePool::abandon() {
  std::unique_lock lock(mutex_);
  std::erase_if(known_, [](const auto& known) { return !is_ready(known.second); });
  waiting_.clear();
  std::exchange(stop_, {}).request_stop();
  changed_.wait(lock, [&] { return running_ == 0; });
}

}  // namespace tunewright
