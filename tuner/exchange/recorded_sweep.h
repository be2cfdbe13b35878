// A sweep that was measured elsewhere.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tuner/expression/value.h"
#include "tuner/judge/status.h"

namespace tunewright {

struct RecordedSweep {
  struct Row {
    std::vector<Value> configuration;  // in the order of `parameters`
    Status status = Status::ok;
    std::optional<double> time_ms;  // positive; present if and only if ok
  };

  std::vector<std::string> parameters;
  std::vector<Row> rows;  // in the file's order
};

// Throws InputError, naming the file.
RecordedSweep read_recorded_sweep(const std::filesystem::path& file);

}  // namespace tunewright
