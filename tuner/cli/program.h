#pragma once

#include <string>
#include <vector>

namespace tunewright::inline cli {

// The tool starts itself with these as a worker, a compiler or a rank.
bool is_internal_command(const std::vector<std::string>& words);

// Runs a command line, prints any error, and returns the exit status.
int run_program(const std::vector<std::string>& words);

}  // namespace tunewright::inline cli
