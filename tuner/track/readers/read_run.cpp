#include "tuner/track/readers/read_run.h"

#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json_file.h"

namespace tunewright::track {

BenchmarkRun read_benchmark_run(const std::filesystem::path& file) {
  const JsonFile content(file, read_gzipped_or_plain(file));
  const Json::Value& json = content.root();
  if (!json.isObject() || !json["benchmarks"].isArray()) {
    throw InputError(file.string() +
                     " has no list 'benchmarks', so neither Google Benchmark nor NVBench wrote it");
  }
  try {
    const Json::Value& first = json["benchmarks"][0];
    const bool is_nvbench =
        !first.isMember(kRealTime) && (first.isMember("states") || first.isMember("axes"));
    BenchmarkRun run = is_nvbench ? nvbench_run(json) : google_benchmark_run(content);
    if (run.results.empty()) throw InputError("it holds no benchmarks");
    return run;
  } catch (const InputError& error) {
    throw InputError(file.string() + ": " + error.what());
  } catch (const Json::Exception& error) {
    throw InputError(file.string() + ": a field has the wrong type: " + error.what());
  }
}

}  // namespace tunewright::track
