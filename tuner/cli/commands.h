// The subcommands, as plain options and a function each. Only main.cpp knows the option parser,
// whose header is slow to compile.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tuner/run/compile_only.h"
#include "tuner/run/tuner.h"

namespace tunewright {

enum class ExitStatus { success = 0, no = 1, bad_input = 2, environment = 3 };

struct TuneCommand {
  std::vector<std::filesystem::path> specs;
  std::vector<std::string> workloads;
  TuneOptions options;
  bool json = false;
};

struct SpaceCommand {
  std::filesystem::path spec;
  bool json = false;
};

struct CompileCommand {
  std::filesystem::path spec;
  std::vector<std::string> workloads;
  CompileOptions options;
  bool json = false;
};

struct DevicesCommand {
  bool json = false;
};

struct ExportCommand {
  std::vector<std::filesystem::path> databases;
  std::vector<std::filesystem::path> caches;
  std::vector<std::filesystem::path> specs;
  std::filesystem::path output;
  bool json = false;
};

struct CacheShowCommand {
  std::filesystem::path cache;
  bool json = false;
};

ExitStatus run(const TuneCommand& command);
ExitStatus run(const SpaceCommand& command);
ExitStatus run(const CompileCommand& command);
ExitStatus run(const DevicesCommand& command);
ExitStatus run(const ExportCommand& command);
ExitStatus run(const CacheShowCommand& command);

}  // namespace tunewright
