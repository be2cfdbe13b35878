#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/spec/scope.h"
#include "tuner/support/csv.h"
#include "tuner/support/files.h"
#include "tuner/support/lower_case.h"
#include "tuner/support/number_text.h"

namespace tunewright::inline interchange {
namespace {

// A size as people type it in a table: 2^20 or 2**20.
std::optional<Value> power_in(std::string cell, const std::string& origin) {
  const std::size_t mark = cell.find_first_of("^*");
  if (mark == std::string::npos || cell.find_first_not_of("0123456789^* ") != std::string::npos)
    return std::nullopt;
  if (cell[mark] == '^') cell.replace(mark, 1, "**");
  if (cell.compare(mark, 2, "**") != 0) return std::nullopt;
  return read_constant(cell, origin);
}

Value value_in(const CsvFile& csv, const CsvFile::Row& line, std::size_t column,
               const std::string& name) {
  const std::string& cell = line.cells[column];
  if (cell.empty()) csv.fail(line, "'" + name + "' has no value");
  Value value = power_in(cell, fmt::format("{}:{}", csv.file().string(), line.line))
                    .value_or(recorded_value(text_of_csv_cell(cell)));
  if (is_name(value) && cell.find_first_not_of("0123456789 ,.'") == std::string::npos) {
    csv.fail(line,
             fmt::format("write '{}' of '{}' as a plain number, such as 1024 or 0.5", cell, name));
  }
  return value;
}

// Reads a plain table, whose other columns are parameters, or one that `export` wrote, which marks
// them with a prefix.
class CsvSweepReader {
 public:
  CsvSweepReader(const CsvFile& csv, SweepBuilder& builder)
      : csv_(csv), builder_(builder), time_(csv.column("time_ms")) {
    std::vector<Column> unmarked;
    for (std::size_t i = 0; i < csv.header().size(); ++i) {
      const std::string &name = csv.header()[i], lower = lower_case(name);
      if (lower.starts_with("parameter.")) {
        parameters_.push_back({name.substr(name.find('.') + 1), i});
      } else if (lower.starts_with("workload.")) {
        axes_.push_back({name.substr(name.find('.') + 1), i});
        subjects_.push_back(axes_.back());
      } else if (lower == "kernel" || lower == "device") {
        subjects_.push_back({name, i});
      } else if (!name.empty() && !lower.ends_with("_ms") && lower != "status") {
        unmarked.push_back({name, i});
      }
    }
    marked_ = !parameters_.empty();
    if (marked_) builder.trust_types();
    if (!marked_) parameters_ = without_results(std::move(unmarked));
    if (parameters_.empty()) csv.fail({1}, "no column holds a parameter");
  }

  void read(const CsvFile::Row& line) {
    RecordedSweep::Row row{.status = status_of(line)};
    if (row.status == Status::ok) {
      row.time_ms = csv_.number(line, time_);
      if (row.time_ms <= 0) csv_.fail(line, "'time_ms' must be positive");
    }
    if (marked_) {
      row.message = text_of(line, "message");
      row.cold_cache = lower_case(text_of(line, "cache")) == "cold";
      row.throttled = lower_case(text_of(line, "throttled")) == "true";
      if (!text_of(line, "clock_ratio").empty())
        row.conditions.clock_ratio = csv_.number(line, csv_.column("clock_ratio"));
      row.conditions.gate_dropped = lower_case(text_of(line, "gate_dropped")) == "true";
    }
    builder_.add({text_of(line, "kernel"), text_of(line, "device"), values_of(line, axes_)},
                 values_of(line, parameters_), std::move(row));
  }

 private:
  static constexpr std::size_t kRowsForAPattern = 8;

  struct Column {
    std::string name;
    std::size_t index;
  };

  std::size_t distinct_rows(const std::vector<Column>& columns) const {
    std::set<std::vector<std::string_view>> rows;
    for (const CsvFile::Row& line : csv_.rows()) {
      std::vector<std::string_view> cells;
      cells.reserve(columns.size());
      for (const Column& column : columns) cells.emplace_back(line.cells[column.index]);
      rows.insert(std::move(cells));
    }
    return rows.size();
  }

  bool rises_or_falls_with_time(const Column& column) const {
    std::vector<std::pair<double, double>> points;
    for (const CsvFile::Row& line : csv_.rows()) {
      const auto time = parse_number(line.cells[time_]),
                 cell = parse_number(line.cells[column.index]);
      if (time && cell) points.emplace_back(to_double(*time), to_double(*cell));
    }
    std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
    const auto cell = &std::pair<double, double>::second;
    return points.size() >= kRowsForAPattern &&
           (std::ranges::is_sorted(points, std::less(), cell) ||
            std::ranges::is_sorted(points, std::greater(), cell));
  }

  bool stands_after_time(const Column& column, const Column& first) const {
    return first.index < time_ && time_ < column.index;
  }

  // It has gaps or prose, or the same word in every row.
  bool looks_like_note(const Column& column) const {
    const bool is_constant = csv_.rows().size() > 1 && distinct_rows({column}) == 1;
    return std::ranges::any_of(csv_.rows(), [&](const CsvFile::Row& line) {
      const std::string& cell = line.cells[column.index];
      return is_name(recorded_value(cell)) && cell.find_first_of("0123456789") != 0 &&
             (is_constant || !is_identifier(cell, true));
    });
  }

  // A rate or a count seldom repeats, which in a small sample is also true of parameters; so whole
  // numbers must also follow the time, in their place or in their order.
  bool looks_like_result(const Column& column, const Column& first) const {
    const auto is_fraction = [&](const CsvFile::Row& line) {
      const Value value = recorded_value(line.cells[column.index]);
      return !is_name(value) && to_double(value) != std::floor(to_double(value));
    };

    const std::size_t rows = csv_.rows().size();
    if (distinct_rows({column}) <= std::max<std::size_t>(rows * 3 / 4, 1)) return false;

    return std::ranges::any_of(csv_.rows(), is_fraction) ||
           (stands_after_time(column, first) && rows >= kRowsForAPattern) ||
           rises_or_falls_with_time(column);
  }

  std::size_t distinct_trials(std::vector<Column> parameters) const {
    parameters.insert(parameters.end(), subjects_.begin(), subjects_.end());
    return distinct_rows(parameters);
  }

  void warn_of(const Column& column, std::string_view fate) {
    builder_.warn(
        fmt::format("{}: the column '{}' looks like a result or a note, and {}; to choose "
                    "yourself, put 'parameter.' before the name of each parameter",
                    csv_.file().string(), column.name, fate));
  }

  // As a parameter, a result would give a strategy the answer.
  std::vector<Column> without_results(std::vector<Column> columns) {
    for (std::size_t i = columns.size(); i-- > 0 && columns.size() > 1;) {
      if (!looks_like_note(columns[i]) && !looks_like_result(columns[i], columns[0])) continue;
      std::vector<Column> others = columns;
      std::erase_if(others, [&](const Column& c) { return c.index == columns[i].index; });
      if (distinct_trials(others) < distinct_trials(columns)) {
        if (stands_after_time(columns[i], columns[0]))
          warn_of(columns[i], "is taken for a parameter, since some rows differ in nothing else");
        continue;
      }
      warn_of(columns[i], "is left out");
      columns = std::move(others);
    }
    return columns;
  }

  std::string text_of(const CsvFile::Row& line, std::string_view name) const {
    const std::optional<std::size_t> column = csv_.find_column(name);
    return column ? text_of_csv_cell(line.cells[*column]) : "";
  }

  Status status_of(const CsvFile::Row& line) const {
    if (!csv_.find_column("status"))
      return line.cells[time_].empty() ? Status::launch_failed : Status::ok;
    const std::string word = text_of(line, "status");
    if (const std::optional<Status> status = status_from_word(word)) return *status;
    csv_.fail(line, fmt::format("unknown status '{}'; the choices are {} and runtime_failed", word,
                                fmt::join(kStatusNames, ", ")));
  }

  NamedValues values_of(const CsvFile::Row& line, const std::vector<Column>& columns) const {
    NamedValues values;
    for (const auto& [name, index] : columns) {
      // An empty cell is in another kernel's column.
      if (!line.cells[index].empty() || !marked_)
        values.emplace_back(name, value_in(csv_, line, index, name));
    }
    return values;
  }

  const CsvFile& csv_;
  SweepBuilder& builder_;
  std::size_t time_;
  bool marked_ = false;
  std::vector<Column> parameters_;
  std::vector<Column> axes_;
  std::vector<Column> subjects_;  // that part one sweep from another
};

}  // namespace

std::vector<NamedValues> read_workload_table(const std::filesystem::path& file,
                                             const std::vector<std::string>& axes) {
  const CsvFile csv(file, read_gzipped_or_plain(file), "workload." + axes.back());
  std::vector<NamedValues> workloads(csv.rows().size());
  for (const std::string& axis : axes) {
    const std::size_t column = csv.column("workload." + axis);
    for (std::size_t i = 0; i < workloads.size(); ++i)
      workloads[i].emplace_back(axis, value_in(csv, csv.rows()[i], column, axis));
  }
  return workloads;
}

void read_csv_sweeps(const CsvFile& csv, SweepBuilder& builder) {
  CsvSweepReader reader(csv, builder);
  for (const CsvFile::Row& line : csv.rows()) reader.read(line);
}

}  // namespace tunewright::inline interchange
