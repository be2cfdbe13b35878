#include "tuner/store/run_source.h"

#include <json/value.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "tuner/store/benchmark_run.h"

namespace tunewright::inline store {
namespace {

// Whether the library reported this metric divided by the number of threads, unlike version 1.9.5.
bool is_divided_by_threads(std::array<int, 3> version, const std::string& benchmark,
                           const std::string& metric) {
  const auto has = [&](const char* part) { return benchmark.find(part) != std::string::npos; };
  const bool before_1_9 = version < std::array{1, 9, 0};
  if (metric == kRealTime) return before_1_9;
  if (metric == "cpu_time") return before_1_9 && has("/process_time/");
  if (!metric.ends_with("_per_second") || version >= std::array{1, 9, 5}) return false;
  return !before_1_9 || !(has("/real_time/") || has("/manual_time/") || has("/process_time/"));
}

}  // namespace

RunSource RunSource::of_context(const Json::Value& context) {
  const auto text_at = [&](const char* path) {
    const Json::Value value = Json::Path(path).resolve(context, {});
    return value.isString() ? value.asString() : "";
  };
  RunSource source{text_at("argv[0]"), false, text_at("library_version")};
  source.is_nvbench = !source.program.empty();
  if (!source.is_nvbench) source.program = text_at("executable");
  return source;
}

std::optional<std::array<int, 3>> RunSource::library_version() const {
  if (library.empty()) return std::array{1, 8, 3};
  std::array<int, 3> version{};
  char dot = 0;
  std::istringstream text(library.substr(library.starts_with('v') ? 1 : 0));
  if (!(text >> version[0] >> dot >> version[1] >> dot >> version[2]) || version[0] != 1)
    return std::nullopt;
  return version;
}

double conversion_factor(const RunSource& from, const RunSource& to, const std::string& benchmark,
                         const std::string& metric) {
  if (from.library == to.library) return 1;
  constexpr std::string_view kThreads = "/threads:";
  const std::size_t at = benchmark.rfind(kThreads);
  const auto old_version = from.library_version(), new_version = to.library_version();
  if (at == std::string::npos || !old_version || !new_version) return 1;
  const double threads = std::max(std::strtod(&benchmark[at + kThreads.size()], nullptr), 1.0);
  return (is_divided_by_threads(*old_version, benchmark, metric) ? threads : 1) /
         (is_divided_by_threads(*new_version, benchmark, metric) ? threads : 1);
}

std::string without_device_index(const std::string& benchmark) {
  constexpr std::string_view kDevice = "/Device=";
  const std::size_t at = benchmark.find(kDevice);
  if (at == std::string::npos) return benchmark;
  const std::size_t end = benchmark.find_first_not_of("0123456789", at + kDevice.size());
  if (end == std::string::npos) return benchmark.substr(0, at);
  if (benchmark[end] != ' ') return benchmark;
  const bool has_axes = benchmark[end + 1] != '#';
  return benchmark.substr(0, at) + (has_axes ? "/" : " ") + benchmark.substr(end + 1);
}

bool is_time(const std::string& metric) {
  return metric == kRealTime || metric == kMeanTime || metric == "cpu_time" ||
         metric == "batch_time";
}

}  // namespace tunewright::inline store
