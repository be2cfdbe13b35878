// The specs that are installed with the tool.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tunewright::inline api {

std::filesystem::path shipped_folder();

// In the order of their names. None if the folder is missing.
std::vector<std::filesystem::path> shipped_specs();

// A shipped spec's file for its bare name, such as `axpy`, unless a file has that name. Else
// `word`.
std::string resolve_spec(const std::string& word);

}  // namespace tunewright::inline api
