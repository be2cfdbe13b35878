#pragma once

#include <algorithm>

#include "tuner/cache/version_1.h"

namespace tunewright {

inline Value integer(std::int64_t value) { return value; }

inline const DeviceModel kExampleGpu{"cuda", "Example GPU", "sm_90", 132, std::int64_t{80} << 30};

// What tests/golden holds for format version 1.
inline TuningCache golden_cache() {
  const KernelDefinition definition{
      .name = "scale",
      .backend = "cuda",
      .has_baseline = true,
      .parameters = {"block", "mode", "fast", "ratio"},
      .axes = {{"T", "exact", "name", true}, {"n", "nearest", "integer", false}},
      .defaults = {{"block", "64"}, {"mode", "'plain'"}, {"fast", "false"}, {"ratio", "0.5"}},
      .derived = {{"tile", "4 * block"}},
      .launch = {{"block.x", "block"}, {"grid.x", "ceil_div(n, tile)"}, {"shared_bytes", "0"}},
      .requirements = {"n % 4 == 0"},
      .constraints = {"tile <= n"}};
  const CacheEntry baseline{.device = kExampleGpu,
                            .workload = {{"T", "f16"}, {"n", integer(1024)}},
                            .best_ms = 2,
                            .default_ms = 2,
                            .span = {{{"n", {1024, 1024}}}},
                            .cold_cache = false,
                            .fingerprint = "a",
                            .code_hash = "b",
                            .toolkit = "c"};
  const CacheEntry winner{
      .device = kExampleGpu,
      .workload = {{"T", "f16"}, {"n", integer(4096)}},
      .parameters =
          NamedValues{{"block", integer(128)}, {"mode", "packed"}, {"fast", true}, {"ratio", 2.0}},
      .best_ms = 0.25,
      .span = {{{"n", {1, 4097}}}},
      .fingerprint = "d",
      .code_hash = "e",
      .toolkit = "f",
      .sources = {{"scale.cu", "g"}, {"tile.cuh", "h"}},
      .static_shared_bytes = 256};
  return {{{kExampleGpu, {{"warp_size", integer(32)}}}},
          {{definition, {baseline, winner}, {default_failure_of_version_1(winner)}}}};
}

// What it holds for version 2: the same, with a value in every new field.
inline TuningCache golden_cache_2() {
  TuningCache cache = golden_cache();
  auto& [definition, entries, failures] = cache.kernels[0];
  definition.limits = {"0 <= (n) <= 2147483647"};
  entries[0].doubt = "scale.cu has changed";
  CacheEntry& winner = entries[1];
  winner.span = {{{"n", {0, 16388}}}, 4.5};
  winner.build_hash = "i";
  winner.alignments = {{"x", integer(16)}};
  winner.no_reference = true;
  failures[0].record.span = {{{"n", {.low = 2048}}}};
  failures.push_back({{.device = kExampleGpu,
                       .workload = {{"T", "f16"}, {"n", integer(65540)}},
                       .parameters = winner.parameters,
                       .span = {{{"n", {.low = 16389}}}},
                       .fingerprint = "d"},
                      "it failed",
                      false,
                      true});
  return cache;
}

// The kernel `f`, with one parameter `id` whose default is 0, and one axis `n`.
inline KernelDefinition id_kernel() {
  return {.name = "f",
          .backend = "cuda",
          .parameters = {"id"},
          .axes = {{"n", "nearest", "integer", false}},
          .defaults = {{"id", "0"}}};
}

inline CacheEntry id_entry(std::int64_t n, std::int64_t id, double best_ms = 1,
                           const DeviceModel& device = kExampleGpu) {
  return {.device = device,
          .workload = {{"n", n}},
          .parameters = NamedValues{{"id", id}},
          .best_ms = best_ms,
          .default_ms = 10};
}

inline TuningCache id_cache(const std::vector<CacheEntry>& entries) {
  TuningCache cache{{}, {{id_kernel(), entries}}};
  for (const CacheEntry& entry : entries) {
    if (std::ranges::count(cache.devices, entry.device, &CachedDevice::model) == 0)
      cache.devices.push_back({entry.device});
  }
  return cache;
}

}  // namespace tunewright
