// The history of benchmark runs in a results database.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "tuner/store/benchmark_run.h"
#include "tuner/store/sqlite.h"

namespace tunewright::inline store {

// Runs so close together may be one night's programs.
inline constexpr std::int64_t kNightSeconds = std::int64_t{12} * 3600;

// Below, a `run` is a position in History::runs.
struct History {
  struct Run {
    std::int64_t id = 0;
    std::string date;  // ISO 8601, in UTC
    std::int64_t seconds = 0;
    std::string commit;
    RunSource source;
    std::optional<double> load;  // the machine's load average as it began
    std::map<std::string, DeviceSetup> devices;
  };

  struct Series {
    std::vector<std::uint32_t> runs;  // ascending
    std::vector<double> values;
  };

  // A run in which a benchmark failed or was skipped.
  struct Gap {
    std::size_t run = 0;
    bool failed = false;
    std::string message;
  };

  // Of a metric's level from a run on or, with no metric, of the benchmark's absence.
  struct Acceptance {
    std::optional<std::string> metric;
    std::size_t run = 0;
    double level = 0;
    std::string note;
  };

  // One benchmark of one program on one device model. Its values mean what they mean in its last
  // run.
  struct Benchmark {
    std::string device;
    std::string name;  // starts with the program's where another program has the same benchmark
    bool shares_name = false;
    std::vector<std::int64_t> ids;    // of the stored names that it has had, its present one first
    std::vector<std::uint32_t> runs;  // that hold it, measured or not; ascending
    std::map<std::string, Series> series;  // by metric
    std::vector<Gap> gaps;                 // ascending
    std::vector<Acceptance> acceptances;   // the oldest first
  };

  std::vector<Run> runs;              // by date
  std::vector<Benchmark> benchmarks;  // by device and name
};

// Nothing is written until commit(), and then all of it is.
class HistoryWriter {
 public:
  explicit HistoryWriter(const std::filesystem::path& file);

  // In UTC, or nothing if `text` is not ISO 8601. An empty text stands for now.
  std::optional<std::string> utc_date(const std::string& text);
  // By more than a time zone can explain.
  bool is_in_the_future(const std::string& date);

  // What a run was added with.
  struct KnownRun {
    std::string date;
    std::string commit;
  };
  std::optional<KnownRun> find_run(const std::string& key);
  // The run's date must be from utc_date().
  void add_run(const std::string& key, const BenchmarkRun& run);

  void accept(const History& history, const History::Benchmark& benchmark,
              const History::Acceptance& acceptance);
  // Makes the past of one benchmark that of another, and frees its name.
  void rename(const History& history, const History::Benchmark& from, const History::Benchmark& to);

  void commit() { sqlite_.execute("COMMIT"); }

 private:
  std::int64_t benchmark_id(const std::string& device, const std::string& name);

  Sqlite sqlite_;
};

// The runs of all `files` as one history, with the series of `metrics` and of real time. Throws
// InputError for a metric that no run has.
History read_history(const std::vector<std::filesystem::path>& files,
                     std::vector<std::string> metrics);

}  // namespace tunewright::inline store
