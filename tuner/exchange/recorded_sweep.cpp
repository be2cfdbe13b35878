#include "tuner/exchange/recorded_sweep.h"

#include "tuner/spec/scope.h"
#include "tuner/support/csv.h"

namespace tunewright {

RecordedSweep read_recorded_sweep(const std::filesystem::path& file) {
  const CsvFile csv(file);
  const std::size_t status = csv.column("status"), time = csv.column("time_ms");
  RecordedSweep sweep{{csv.header().data(), csv.header().data() + status}};
  for (const CsvFile::Row& line : csv.rows()) {
    RecordedSweep::Row& row = sweep.rows.emplace_back();
    for (std::size_t i = 0; i < status; ++i) {
      row.configuration.push_back(read_constant(line.cells[i], file.string()));
    }
    if (line.cells[status] == "ok") {
      row.time_ms = csv.number(line, time);
      if (row.time_ms <= 0) csv.fail(line, "'time_ms' must be positive");
    } else {
      row.status =
          line.cells[status] == "compile_failed" ? Status::compile_failed : Status::launch_failed;
    }
  }
  return sweep;
}

}  // namespace tunewright
