#include "tuner/interchange/sweep_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tuner/support/errors.h"
#include "tuner/support/json.h"
#include "tuner/support/lower_case.h"
#include "tuner/support/number_text.h"

namespace tunewright::inline interchange {
namespace {

// Spreadsheets and data frames write 16 as 16.0.
void restore_integers(RecordedSweep& sweep) {
  for (std::size_t i = 0; i < sweep.parameters.size(); ++i) {
    const auto is_whole = [&](const RecordedSweep::Row& row) {
      const auto* real = std::get_if<double>(&row.configuration[i]);
      return real == nullptr || (*real == std::floor(*real) && std::abs(*real) < 0x1p53);
    };
    if (!std::ranges::all_of(sweep.rows, is_whole)) continue;
    for (RecordedSweep::Row& row : sweep.rows) {
      Value& value = row.configuration[i];
      if (std::holds_alternative<double>(value)) value = to_integer(value);
    }
  }
}

}  // namespace

void SweepBuilder::add(const SweepSubject& subject, const NamedValues& configuration,
                       RecordedSweep::Row row) {
  std::vector<std::string> names;
  names.reserve(configuration.size());
  for (const auto& [name, value] : configuration) names.push_back(name);
  Key key{subject.kernel, subject.device, subject.workload, names};
  std::ranges::sort(std::get<3>(key));
  const auto [position, is_new] = positions_.emplace(std::move(key), file_.sweeps.size());
  if (is_new) file_.sweeps.push_back({names, {}, subject.kernel, subject.device, subject.workload});
  RecordedSweep& sweep = file_.sweeps[position->second];
  for (const std::string& name : sweep.parameters) {
    row.configuration.push_back(*find_value(configuration, name));
  }
  sweep.rows.push_back(std::move(row));
}

void SweepBuilder::warn(const std::string& warning) {
  if (!warning.empty()) file_.warnings.push_back(warning);
}

RecordedFile SweepBuilder::finish(const std::filesystem::path& file, std::string format) && {
  for (const auto& [which, count] : left_out_) {
    warn(fmt::format("{}: entries {} are left out: {}", file.string(), which, count));
  }
  if (file_.sweeps.empty()) {
    std::string message = file.string() + " holds no trials";
    for (const std::string& warning : file_.warnings) message += "; " + warning;
    throw InputError(message);
  }
  if (!types_are_exact_) std::ranges::for_each(file_.sweeps, restore_integers);
  file_.format = std::move(format);
  return std::move(file_);
}

void add_json_entry(SweepBuilder& builder, const SweepSubject& subject,
                    const NamedValues& configuration, const std::string& outcome,
                    RecordedSweep::Row row) {
  if (outcome == "constraints" || outcome == "InvalidConfig") {
    builder.leave_out("that break a constraint");
    return;
  }
  const std::optional<Status> status = status_from_word(outcome);
  if (!status) throw InputError("unknown outcome '" + outcome + "'");
  // Early versions of Kernel Tuner gave a failure this time, or a longer one.
  constexpr double kTimeOfFailure = 1e20;
  row.status =
      *status == Status::ok && row.time_ms >= kTimeOfFailure ? Status::launch_failed : *status;
  if (row.status != Status::ok) {
    row.time_ms.reset();
  } else if (!(row.time_ms > 0)) {
    builder.leave_out("with no positive time");
    return;
  }
  builder.add(subject, configuration, std::move(row));
}

std::optional<Status> status_from_word(std::string_view word) {
  static const std::map<std::string, Status> foreign{
      {"correct", Status::ok},
      {"compile", Status::compile_failed},
      {"compilationfailedconfig", Status::compile_failed},
      {"runtime", Status::launch_failed},
      {"runtime_failed", Status::launch_failed},
      {"runtimefailedconfig", Status::launch_failed},
      {"errorconfig", Status::launch_failed},
      {"timeout", Status::timed_out},
      {"correctness", Status::wrong_result}};
  const std::string lower = lower_case(word);
  if (const auto found = foreign.find(lower); found != foreign.end()) return found->second;
  const auto* ours = std::ranges::find(kStatusNames, lower);
  if (ours == kStatusNames.end()) return std::nullopt;
  return static_cast<Status>(ours - kStatusNames.begin());
}

Value recorded_value(const std::string& text) {
  if (const std::optional<Value> number = parse_number(text)) return *number;
  const std::string lower = lower_case(text);
  return lower == "true" || lower == "false" ? Value(lower == "true") : Value(text);
}

Value recorded_json_value(const Json::Value& json) {
  if (json.isString()) return recorded_value(json.asString());  // KTT quotes its numbers
  if (json.isBool()) return json.asBool();
  if (json.type() != Json::realValue && json.isInt64()) return json.asInt64();
  if (json.isNumeric() && std::isfinite(json.asDouble())) return json.asDouble();
  return compact_json(json);
}

std::vector<double> recorded_samples(const Json::Value& list, double scale) {
  std::vector<double> samples;
  for (const Json::Value& item : list) {
    const Value sample = recorded_json_value(item);
    if (is_name(sample) || to_double(sample) <= 0) return {};
    samples.push_back(to_double(sample) * scale);
  }
  return samples;
}

}  // namespace tunewright::inline interchange
