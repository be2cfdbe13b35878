#include <fmt/format.h>

#include <cmath>
#include <set>

#include "tuner/cache/device_model.h"
#include "tuner/judge/statistics.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"
#include "tuner/support/json_file.h"
#include "tuner/track/readers/read_run.h"

namespace tunewright::track {
namespace {

using RowMetrics = std::map<std::string, double>;

// The rows of one benchmark.
struct BenchmarkRows {
  BenchmarkResult result;
  std::map<std::string, std::vector<double>> repetitions;
  std::map<std::string, RowMetrics> aggregates;
};

// Zero if it is absent.
std::int64_t whole_number(const Json::Value& object, const char* field) {
  const Json::Value& value = object[field];
  const Json::Value number = value.isNull() ? 0 : number_in(value).value_or(NAN);
  if (number.isInt64()) return number.asInt64();
  throw InputError(fmt::format("'{}' must be a whole number, not {}", field, compact_json(value)));
}

double nanoseconds_in(const Json::Value& row) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const std::string unit = row.get("time_unit", "ns").asString();
  if (units.contains(unit)) return units.at(unit);
  throw InputError(
      fmt::format("'{}' has the unknown time_unit '{}'", row["name"].asString(), unit));
}

// A row's own fields, and the user's counters beside them.
struct Row {
  Json::Value fields;
  Json::Value counters;
};

// The library writes its fields up to the time unit, and then the counters. One that is called
// `threads` or `real_time` repeats a key, and a JSON parser keeps only the last of those.
Row split_row(const Json::Value& row, std::string_view file_text) {
  static const std::set<std::string> own_numbers{"family_index", "per_family_instance_index",
                                                 "repetitions",  "repetition_index",
                                                 "threads",      "iterations",
                                                 kRealTime,      "cpu_time"};
  static const std::set<std::string> own_texts{"name",           "run_name",      "label",
                                               "aggregate_name", "error_message", "skip_message"};
  Row split{row, Json::objectValue};
  for (const std::string& name : row.getMemberNames()) {
    if (!own_numbers.contains(name) && !(own_texts.contains(name) && row[name].isString()))
      split.counters[name] = row[name];
  }
  const std::string_view text =
      file_text.substr(row.getOffsetStart(), row.getOffsetLimit() - row.getOffsetStart());
  const std::size_t unit = text.find("\"time_unit\": \""), end = text.find(',', unit);
  if (unit == std::string_view::npos || end == std::string_view::npos) return split;
  const Json::Value head = parse_json(std::string(text.substr(0, end)) + "}");
  for (const std::string& name : head.getMemberNames()) {
    if (row[name].getOffsetStart() < row.getOffsetStart() + static_cast<std::ptrdiff_t>(end))
      continue;
    split.fields[name] = head[name];
    split.counters[name] = row[name];
  }
  return split;
}

RowMetrics metrics_in(const Row& row) {
  RowMetrics metrics;
  for (const std::string& name : row.counters.getMemberNames()) {
    const double value = number_in(row.counters[name]).value_or(NAN);
    if (std::isfinite(value)) metrics[is_time(name) ? "counter." + name : name] = value;
  }
  for (const std::string& time : {kRealTime, std::string("cpu_time")}) {
    if (time != kRealTime && row.fields[time].isNull()) continue;
    const std::optional<double> number = number_in(row.fields[time]);
    if (!number)
      throw InputError(
          fmt::format("'{}' has no number for {}", row.fields["name"].asString(), time));
    // The library stops at a billion iterations or more if the clock has not moved.
    const bool below_clock = *number == 0 && number_in(row.fields["iterations"]) >= 1e9;
    const double value = below_clock ? kLeastNanoseconds : *number * nanoseconds_in(row.fields);
    if (std::isfinite(value)) metrics[time] = value;
  }
  return metrics;
}

// The benchmark that a row belongs to, and which aggregate it is, if any.
std::pair<std::string, std::string> identify(const Json::Value& row) {
  const std::string name = row["name"].asString();
  if (name.empty()) throw InputError("a benchmark has no name");
  const std::string type = text_member(row, "run_type");
  if (!type.empty() && type != "iteration" && type != "aggregate") {
    throw InputError(fmt::format("'{}' has the unknown run_type '{}'", name, type));
  }
  if (row["run_name"].isString())
    return {row["run_name"].asString(), text_member(row, "aggregate_name")};
  // Before version 1.5, only its name marks an aggregate.
  if (type == "iteration") return {name, ""};
  for (const std::string aggregate : {"mean", "median", "stddev", "BigO", "RMS"}) {
    if (name.ends_with("_" + aggregate)) {
      return {name.substr(0, name.size() - aggregate.size() - 1), aggregate};
    }
  }
  return {name, ""};
}

void add_row(BenchmarkRows& rows, const Row& split, const std::string& aggregate) {
  const Json::Value& row = split.fields;
  BenchmarkResult& result = rows.result;
  if (result.status == BenchmarkResult::Status::failed) return;
  if (result.label.empty()) result.label = text_member(row, "label");
  // Before version 1.8, a skip could only be told as an error.
  constexpr std::string_view kSkipped = "skipped: ";
  const std::string error = text_member(row, "error_message");
  if (row["skipped"] == true || error.starts_with(kSkipped)) {
    result.status = BenchmarkResult::Status::skipped;
    result.message = error.empty() ? row["skip_message"].asString() : error.substr(kSkipped.size());
  } else if (row["error_occurred"] == true) {
    result.status = BenchmarkResult::Status::failed;
    result.message = error;
  } else if (aggregate.empty()) {
    for (const auto& [name, value] : metrics_in(split)) rows.repetitions[name].push_back(value);
  } else {
    rows.aggregates[aggregate] = metrics_in(split);
    result.summarised_count = std::max<std::int64_t>(whole_number(row, "repetitions"), 0);
  }
}

BenchmarkResult summarise(BenchmarkRows rows) {
  BenchmarkResult& result = rows.result;
  if (result.status != BenchmarkResult::Status::measured) return result;
  for (const auto& [name, values] : rows.repetitions) result.metrics[name] = median(values);
  result.times_ns = rows.repetitions[kRealTime];
  if (result.metrics.empty()) {
    result.metrics = rows.aggregates[rows.aggregates.contains("median") ? "median" : "mean"];
  }
  const double time = result.metrics[kRealTime];
  if (time <= 0) {
    return {result.name, result.device, BenchmarkResult::Status::failed,
            "its time is not a positive number"};
  }
  if (!rows.aggregates.contains("stddev")) result.summarised_count = 0;
  result.relative_deviation = rows.aggregates["stddev"][kRealTime] / time;
  return result;
}

// `bench` says which back end each kernel has, and names each back end's device. In version 0.1,
// the kernels of the host were known by their names.
std::string backend_of(const std::string& benchmark, const Json::Value& context) {
  for (std::size_t end = benchmark.find('/'); end != std::string::npos;
       end = benchmark.find('/', end + 1)) {
    const std::string backend = text_member(context, "backend_of " + benchmark.substr(0, end));
    if (!backend.empty()) return backend;
  }
  const bool on_host = benchmark.starts_with("host_") || benchmark.starts_with("cache/");
  return context.isMember("cuda_device") && !(on_host && context.isMember("host_device")) ? "cuda"
                                                                                          : "host";
}

DeviceSetup setup_of(const std::string& backend, const Json::Value& context) {
  std::string toolkit =
      context.get(backend + "_toolkit", context[backend + "_compiler"]).asString();
  if (backend == "cuda" && context.isMember("cccl"))
    toolkit += " with CCCL " + context["cccl"].asString();
  return {toolkit, context[backend + "_driver"].asString(), context["tuning_cache"].asString()};
}

// A hosted runner has a new host name and clock rate every time, but the same cores and caches.
std::string describe_machine(const Json::Value& context) {
  std::string text = context.isMember("num_cpus")
                         ? fmt::format("{} CPUs", whole_number(context, "num_cpus"))
                         : "unnamed";
  for (const Json::Value& cache : context["caches"]) {
    if (whole_number(cache, "level") < 2) continue;
    text += fmt::format(", L{} {} KiB", whole_number(cache, "level"),
                        whole_number(cache, "size") / 1024);
  }
  return text;
}

}  // namespace

BenchmarkRun google_benchmark_run(const JsonFile& file) {
  const Json::Value& context = file.root()["context"];
  if (const std::int64_t version = whole_number(context, "json_schema_version"); version > 1) {
    throw InputError(fmt::format("its json_schema_version is {}, and only 1 is known", version));
  }
  BenchmarkRun run{.date = context["date"].asString(),
                   .commit = context["commit"].asString(),
                   .context = compact_json(context),
                   .source = RunSource::of_context(context),
                   .machine = describe_machine(context)};
  std::vector<BenchmarkRows> benchmarks;
  std::map<std::string, std::size_t> places;
  std::vector<Row> split_rows;
  for (const Json::Value& row : file.root()["benchmarks"])
    split_rows.push_back(split_row(row, file.text()));
  // Benchmarks may share a name, and are then numbered in the order of their families.
  std::map<std::string, std::set<std::int64_t>> families;
  for (const Row& row : split_rows)
    families[identify(row.fields).first].insert(whole_number(row.fields, "family_index"));
  for (const Row& row : split_rows) {
    const auto [run_name, aggregate] = identify(row.fields);
    if (!aggregate.empty() && aggregate != "mean" && aggregate != "median" &&
        aggregate != "stddev") {
      continue;
    }
    const std::set<std::int64_t>& namesakes = families.at(run_name);
    const auto before =
        std::distance(namesakes.begin(), namesakes.find(whole_number(row.fields, "family_index")));
    const std::string name = before == 0 ? run_name : fmt::format("{} #{}", run_name, before + 1);
    const auto [place, is_new] = places.emplace(name, benchmarks.size());
    if (is_new) {
      const std::string backend = backend_of(name, context);
      std::string device(hardware_name(backend, context[backend + "_device"].asString()));
      // An OpenCL driver may name a device just as another back end does.
      if (backend == "opencl") device += " (OpenCL)";
      benchmarks.push_back({{name, device}});
      run.devices[device] = setup_of(backend, context);
    }
    add_row(benchmarks[place->second], row, aggregate);
  }
  for (BenchmarkRows& rows : benchmarks) run.results.push_back(summarise(std::move(rows)));
  return run;
}

}  // namespace tunewright::track
