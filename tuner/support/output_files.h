// What every command checks of a file that it is told to write. The checks throw InputError.
#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <vector>

namespace tunewright::inline support {

// That `file` can be made, and is none of `inputs`.
void check_output(const std::filesystem::path& file,
                  const std::vector<std::filesystem::path>& inputs);

// For a file that people edit: also that there is none yet.
void check_new_output(const std::filesystem::path& file);

void write_output(const std::filesystem::path& file, std::string_view content,
                  const std::vector<std::filesystem::path>& inputs);

// A make rule whose target is the file itself, so that a build can use it as its stamp too.
void write_depfile(const std::filesystem::path& file,
                   const std::set<std::filesystem::path>& inputs);

// Throws InputError unless it ends in .d, which keeps a slip from overwriting an input.
void check_depfile(const std::filesystem::path& file);

}  // namespace tunewright::inline support
