#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "tuner/cluster/messages.h"

namespace tunewright::inline cluster {

// What a rank other than 0 does for each message, on any number of threads.
class RankWork {
 public:
  explicit RankWork(const Context& context) : context_(context) {}

  // To a request that needs no worker.
  Message answer(const Message& request, const std::stop_token& stop);
  Message run(const RunOrder& order, const std::string& packed, Worker& worker);

 private:
  Message compile(const Message& request, const std::stop_token& stop);
  Message keep_product(const Message& request);
  CompileCache& cache();
  const Target& target_for(const CompileOrder& order);
  std::optional<fs::path> own_copy(const fs::path& product);

  const Context& context_;
  std::mutex mutex_;
  std::optional<CompileCache> cache_;  // made when asked for, so that its errors have an answer
  std::map<std::pair<fs::path, DeviceModel>, Target> targets_;
  std::map<fs::path, fs::path> products_;  // by the coordinator's path
};

}  // namespace tunewright::inline cluster
