#pragma once

#include <filesystem>

#include "tuner/spec/spec.h"
#include "tuner/spec/yaml_node.h"

namespace tunewright::inline spec {

// The file's keys, with those that it takes from the spec that it `extends`. Sets `spec.bases`.
YamlNode load_with_bases(const std::filesystem::path& file,
                         const std::filesystem::path& data_folder, Spec& spec);

}  // namespace tunewright::inline spec
