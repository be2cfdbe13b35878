// T1, the tuning input that Kernel Tuner and KTT read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tuner/spec/spec.h"
#include "tuner/support/json_file.h"

namespace tunewright::inline interchange {

bool is_t1_file(const std::filesystem::path& file);

// A spec that has only a name, parameters, constraints, warnings and one workload without axes.
// Throws InputError or ExpressionError, with file, line and cause.
Spec read_t1_space(const std::filesystem::path& file);
Spec read_t1_space(const std::filesystem::path& file, const JsonFile& json);

// Reads only the parameters of `spec`.
Expression t1_expression(const std::string& text, const Spec& spec, const std::string& origin = {});

struct ConvertedSpec {
  std::string yaml;
  std::vector<std::string> to_do;  // what the user must fill in before it can be tuned
  std::vector<std::string> notes;  // where it differs from the T1 file
};

// Paths are made relative to `folder`, where the spec is to lie.
ConvertedSpec convert_t1(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace tunewright::inline interchange
