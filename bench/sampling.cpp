#include "bench/sampling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "tuner/support/errors.h"

namespace tunewright::bench {
namespace {

SamplingLimit parse_limit(const std::string& text, std::string_view source) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const std::string_view unit = end;
  if (end != text.c_str() && number >= 0 && number <= 1e9) {
    if (unit.empty() || unit == "s") return {number, 0};
    if (unit == "x" && number == std::floor(number)) return {0, static_cast<std::size_t>(number)};
  }
  throw InputError(fmt::format(
      "{}: expected seconds, such as 0.5, or a number of samples, such as 10x; not '{}'", source,
      text));
}

std::optional<SamplingLimit> take_flag(std::vector<std::string>& arguments, const std::string& flag,
                                       const char* variable) {
  std::optional<SamplingLimit> limit;
  if (const char* text = std::getenv(variable)) limit = parse_limit(text, variable);
  std::erase_if(arguments, [&](const std::string& argument) {
    if (!argument.starts_with(flag + "=")) return false;
    limit = parse_limit(argument.substr(flag.size() + 1), flag);
    return true;
  });
  // From version 1.8, Google Benchmark wants a unit on this flag; before, it refuses one.
  const bool needs_unit = TUNEWRIGHT_MIN_TIME_HAS_UNIT && flag == "--benchmark_min_time";
  // Before 1.7, it has no warm-up to turn off.
  if (TUNEWRIGHT_BENCHMARK_FROM_1_7 || flag == "--benchmark_min_time")
    arguments.push_back(flag + (needs_unit ? "=0s" : "=0"));
  return limit;
}

}  // namespace

SamplingPlan take_sampling_flags(std::vector<std::string>& arguments) {
  SamplingPlan plan;
  plan.warm_up = take_flag(arguments, "--benchmark_min_warmup_time", "BENCHMARK_MIN_WARMUP_TIME")
                     .value_or(plan.warm_up);
  plan.timed =
      take_flag(arguments, "--benchmark_min_time", "BENCHMARK_MIN_TIME").value_or(plan.timed);
  plan.timed.samples = std::max<std::size_t>(plan.timed.samples, 1);
  return plan;
}

}  // namespace tunewright::bench
