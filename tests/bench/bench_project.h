#pragma once

#include <map>
#include <string>

#include "tests/support/project.h"
#include "tuner/spec/spec.h"

namespace tunewright {

struct BenchRun {
  Outcome outcome;
  Json::Value context;
  std::map<std::string, Json::Value> entries;  // by name, less Google Benchmark's suffix
};

class BenchProject : public Project {
 protected:
  static std::string program(const std::string& name);
  static fs::path spec_file(const std::string& kernel);
  static std::vector<Spec> specs_of(std::string_view backend);

  // With one sample of each entry, unless `flags` say otherwise.
  BenchRun run_bench(const std::string& filter, const Command& flags = {}) const;

  // `bench` has a default, a winner and a copy for each workload of the spec, and no other
  // workload.
  void expect_entries_of(const Spec& spec, const std::string& copy_name) const;

  // Runs all entries of the spec's first workload, which must pass their checks and count the bytes
  // and items that the spec does. Returns their last names.
  std::vector<std::string> run_first_workload(const Spec& spec) const;

  std::string compile_cache_ = "XDG_CACHE_HOME=" + path("cache").string();
};

}  // namespace tunewright
