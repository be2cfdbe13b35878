// What the commands on caches print and write alike.
#pragma once

#include <json/value.h>

#include <filesystem>
#include <set>

#include "tuner/tunings/collect.h"

namespace tunewright {

// {kernel, device, workload}
Json::Value to_json(const EntryKey& key);

// A make rule whose target is the file itself, so that a build can use it as its stamp too.
void write_depfile(const std::filesystem::path& file,
                   const std::set<std::filesystem::path>& inputs);

// Throws InputError unless it ends in .d, which keeps a slip from overwriting an input.
void check_depfile(const std::filesystem::path& file);

}  // namespace tunewright
