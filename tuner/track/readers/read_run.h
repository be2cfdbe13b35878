#pragma once

#include <json/value.h>

#include <filesystem>

#include "tuner/store/benchmark_run.h"
#include "tuner/support/json_file.h"

namespace tunewright::track {

// The JSON of Google Benchmark or NVBench. Throws an InputError that names the file.
BenchmarkRun read_benchmark_run(const std::filesystem::path& file);

// These throw InputError or Json::Exception.
BenchmarkRun google_benchmark_run(const JsonFile& file);
BenchmarkRun nvbench_run(const Json::Value& json);

}  // namespace tunewright::track
