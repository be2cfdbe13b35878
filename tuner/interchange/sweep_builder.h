// What the readers of recorded sweeps have in common.
#pragma once

#include <json/value.h>

#include <map>
#include <tuple>

#include "tuner/interchange/recorded_sweep.h"
#include "tuner/support/csv.h"
#include "tuner/support/json_file.h"

namespace tunewright::inline interchange {

struct SweepSubject {
  std::string kernel;
  std::string device;
  NamedValues workload;
};

// Sorts a file's rows into sweeps.
class SweepBuilder {
 public:
  // Fills in the row's configuration.
  void add(const SweepSubject& subject, const NamedValues& configuration, RecordedSweep::Row row);

  // Counts an entry for a warning. `which` continues "entries ...".
  void leave_out(const std::string& which) { ++left_out_[which]; }
  void warn(const std::string& warning);

  // For our own exports, in which 2.0 is a float.
  void trust_types() { types_are_exact_ = true; }

  RecordedFile finish(const std::filesystem::path& file, std::string format) &&;

 private:
  using Key = std::tuple<std::string, std::string, NamedValues, std::vector<std::string>>;

  RecordedFile file_;
  bool types_are_exact_ = false;
  std::map<Key, std::size_t> positions_;
  std::map<std::string, std::size_t> left_out_;
};

void read_csv_sweeps(const CsvFile& csv, SweepBuilder& builder);
void read_t4_results(const JsonFile& json, SweepBuilder& builder);
void read_kernel_tuner_cache(const JsonFile& json, SweepBuilder& builder);

// Adds an entry of a JSON format, whose outcome is any word for status_from_word() and whose row
// may hold a time whatever the outcome. One that was never run, or has no true time, is left out.
void add_json_entry(SweepBuilder& builder, const SweepSubject& subject,
                    const NamedValues& configuration, const std::string& outcome,
                    RecordedSweep::Row row);

// Knows our words and those of T4 and Kernel Tuner, in any case.
std::optional<Status> status_from_word(std::string_view word);

// A number or a boolean where the text spells one, and else the text. Nothing is evaluated.
Value recorded_value(const std::string& text);
Value recorded_json_value(const Json::Value& json);

// Empty unless all are positive numbers.
std::vector<double> recorded_samples(const Json::Value& list, double scale = 1);

// Kernel Tuner's problem size becomes these axes.
inline constexpr std::array<const char*, 3> kProblemSizeAxes{"problem_size_x", "problem_size_y",
                                                             "problem_size_z"};

}  // namespace tunewright::inline interchange
