#include "tuner/device/toolchain.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright::inline device {

Command operator+(Command left, const Command& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::vector<std::pair<std::string, std::string>> Toolchain::versions() const {
  return {{spec_.backend->name + "_compiler", description().version}};
}

bool Toolchain::has_flag(std::string_view prefix) const {
  return std::ranges::any_of(spec_.compiler_flags(),
                             [&](const std::string& flag) { return flag.starts_with(prefix); });
}

std::vector<fs::path> Toolchain::system_folders() const {
  static const std::vector<fs::path> folders = [] {
    const Command list = find_host_compiler() + Command{"-x", "c++", "-E", "-Wp,-v", "/dev/null"};
    std::istringstream lines(ask_compiler(list).log);
    std::vector<fs::path> found;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(" /")) found.push_back(fs::weakly_canonical(line.substr(1)));
    }
    return found;
  }();
  return folders;
}

Command Toolchain::caller_flags(const fs::path& folder) const {
  return language_flags() + library_flags(folder);
}

Command Toolchain::language_flags() const {
  // An OpenCL spec's flags are for its driver, and its reference takes only their macros.
  if (spec_.backend->source_is_opencl_c) {
    Command flags{"-O3", "-std=c++20"};
    for (const std::string& flag : spec_.compiler_flags()) {
      if (flags.back() == "-D") {
        flags.back() += flag;
      } else if (flag.starts_with("-D")) {
        flags.emplace_back("-D") +=
            flag.substr(std::min(flag.find_first_not_of(' ', 2), flag.size()));
      }
    }
    return flags;
  }
  Command flags;
  if (!has_flag("-O")) flags.emplace_back("-O3");
  if (!has_flag("-std") && !has_flag("--std")) flags.emplace_back("-std=c++20");
  return flags + spec_.compiler_flags();
}

Command Toolchain::environment_settings() {
  Command settings;
  for (const char* name :
       {"CPATH", "CPLUS_INCLUDE_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    if (const char* value = std::getenv(name)) settings.push_back(std::string(name) + "=" + value);
  }
  return settings;
}

Command Toolchain::include_flags(const fs::path& folder) const {
  Command flags;
  for (const fs::path& include : spec_.include_dirs) {
    flags.push_back("-I" + harmless_path(include, folder).string());
  }
  return flags;
}

Command Toolchain::library_flags(const fs::path& folder) const {
  Command flags;
  for (const std::string& library : spec_.libraries) {
    if (!library.starts_with('/')) {
      flags.push_back(library.starts_with('-') ? library : "-l" + library);
      continue;
    }
    const std::string home = fs::path(library).parent_path();
    flags = flags + Command{"-Xlinker", harmless_path(library, folder)};
    if (harmless_path(home, folder) == home) flags = flags + Command{"-Xlinker", "-rpath=" + home};
  }
  return flags;
}

fs::path harmless_path(const fs::path& path, const fs::path& folder) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("/._+-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(path.native(), plain)) return path;
  const fs::path name = path.filename();
  if (std::ranges::all_of(name.native(), plain))
    return harmless_path(path.parent_path(), folder) / name;
  fs::path link = "link_" + digest(path.native()).substr(0, 8) + path.extension().string();
  if (!std::ranges::all_of(link.native(), plain)) link.replace_extension();
  if (!fs::is_symlink(folder / link)) fs::create_symlink(path, folder / link);
  return link;
}

Completion ask_compiler(const Command& command) {
  constexpr double kPatienceSeconds = 60;
  return run_command(command, {}, now_seconds() + kPatienceSeconds);
}

std::string version_of(const Command& program, std::string_view marker) {
  const Completion done = ask_compiler(program + Command{"--version"});
  std::istringstream lines(done.log);
  for (std::string line; done.exit && done.exit->succeeded() && std::getline(lines, line);) {
    if (line.find(marker) != std::string::npos) return line;
  }
  throw EnvironmentError("`" + program[0] + " --version` failed: " + done.log);
}

Command find_host_compiler() {
  const char* variable = std::getenv("CXX");
  std::istringstream words(variable != nullptr ? variable : "");
  Command command{std::istream_iterator<std::string>(words), {}};
  if (command.empty()) command = {"c++"};
  const std::optional<fs::path> found = find_program(command[0]);
  if (!found) {
    throw EnvironmentError("no C++ compiler: '" + command[0] +
                           "' was not found; install one, or set CXX");
  }
  command[0] = *found;
  return command;
}

}  // namespace tunewright::inline device
