// How long the compilers of a sweep will take.
#pragma once

#include <map>
#include <set>
#include <string>

#include "tuner/tune/tasks.h"

namespace tunewright::inline tune {

// For the tasks of one device group, which share their variants. Times are on the clock, for all
// compilers.
class CompileForecast {
 public:
  CompileForecast(const DeviceGroup& device_group, Peer& peer, const CompilePool& pool)
      : device_group_(device_group), peer_(peer), pool_(pool) {}

  // Plays the search through with made-up times, to see what batches it will ask for. `share` is
  // the part of its trials that is not stored yet.
  void add_search(const Task& task, const SweepPlan& plan, const Toolchain& toolchain,
                  double share);

  // The time to build these anew, as production would.
  double seconds_for_finalists(const Task& task, const std::vector<Configuration>& finalists);

  double variants() const { return variants_; }
  double seconds() const { return seconds_; }
  // No device has anything to do before that.
  double first_batch_seconds() const { return first_batch_seconds_; }

 private:
  // A file costs its headers once, and then a little for each variant.
  struct Cost {
    double file_seconds = 0;
    double variant_seconds = 0;
    bool is_of_one = false;  // measured with no second variant at hand
  };

  Cost measure(const Toolchain& toolchain, std::span<const EntryPoint> alike) const;
  double seconds_for(const Toolchain& toolchain, std::vector<EntryPoint> entries,
                     std::size_t fewest_per_file);

  const DeviceGroup& device_group_;
  Peer& peer_;
  const CompilePool& pool_;
  std::map<const Toolchain*, Cost> costs_;
  std::set<std::string> compiled_;
  std::uint64_t searches_ = 0;
  double variants_ = 0;
  double seconds_ = 0;
  double first_batch_seconds_ = 0;
};

}  // namespace tunewright::inline tune
