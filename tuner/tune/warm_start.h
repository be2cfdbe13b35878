// Earlier results that may guide a search: other devices', other sizes', and stale ones.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "tuner/search/timings.h"
#include "tuner/spec/spec.h"
#include "tuner/store/database.h"

namespace tunewright::inline tune {

// One kernel on one device and workload. What its file does not say is empty.
struct Circumstances {
  std::string kernel;
  std::string device;
  NamedValues workload;
};

struct PastSweep {
  Circumstances of;
  std::size_t trials = 0;
  std::function<Timings()> load;
  std::string context;  // of its trials, if they are in a database
};

// The sweeps of one file.
struct Archive {
  std::string name;
  std::vector<PastSweep> sweeps;
};

// The database must outlive them.
std::vector<PastSweep> past_sweeps(Database& database,
                                   const std::optional<std::string>& kernel = {});
PastSweep past_sweep(Database& database, const Database::Context& context);

// With the parameters of the last, whose time also counts where a configuration has several.
Timings timings_of(const std::vector<Database::Outcome>& outcomes);

// The few sweeps that are closest to `wanted`, and say something about its parameters. Another
// kernel's name is overlooked where it is the only one, or the parameters are just the same.
std::vector<Timings> closest_sources(const std::vector<PastSweep>& sweeps,
                                     const Circumstances& wanted,
                                     const std::vector<Parameter>& parameters,
                                     const std::set<std::string>& skipped_contexts = {});

// Says why nothing in the archive is of use, as an InputError.
[[noreturn]] void reject_archive(const Archive& archive, const std::vector<Parameter>& parameters);

}  // namespace tunewright::inline tune
