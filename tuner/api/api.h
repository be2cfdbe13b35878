// The tool as a library. Each command is a call that takes a Context and returns a value:
//
//   Context context(standard_backends(), "/usr/bin/tunewright", {});
//   TuneSummary tuned = tune_specs(context.read_specs({"scale.yaml"}), job_peers(),
//                                  {.database = "results.db"}, context);
//   export_results({.databases = {"results.db"}, .output = "tunings.twc"}, context);
//
// Each command's file in tuner/cli shows its call.
#pragma once

#include "tuner/compile/context.h"

namespace tunewright::inline api {

// The one place that knows which back ends there are.
std::vector<std::unique_ptr<Backend>> standard_backends();

// Workers and some compilers run as the context's program, started again with words of their own.
// This does that process's work and gives its exit status, or nothing if the words are not such.
std::optional<int> run_helper(const std::vector<std::string>& words, const Context& context);

}  // namespace tunewright::inline api
