#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tuner/device/call.h"
#include "tuner/device/entry_point.h"
#include "tuner/support/process.h"

namespace tunewright::inline device {

// The most that any of a variant's kernels needs.
struct Resources {
  int registers = 0;  // 0 where the compiler tells neither these nor the spills
  int spill_bytes = 0;
  int shared_bytes = 0;
};

struct Compiled {
  Executable code;
  std::string code_hash;  // of its kernels' machine code; on the host, of its functions'
  std::optional<Resources> resources;
  // Also of the host code that launches them, and of all data that they read. Two builds with the
  // same one behave alike. It does not depend on what else was compiled in the same file.
  std::string build_hash;
};

// How one compiler builds the entries of one spec. The commands run in the folder.
class Toolchain {
 public:
  // Where the commands leave the files that were read, in the form of a make rule.
  static constexpr const char* kDependencyFile = "batch.d";

  struct Description {
    std::string version;
    std::vector<std::string> settings;  // all else that shapes the code, but for the files read
    // Fewer entries in a file waste time on headers; more leave cores idle.
    std::size_t smallest_batch;
    std::size_t largest_batch;
  };

  struct Plan {
    std::vector<Command> steps;
    Command list_dependencies;  // for when the steps left no list
    std::filesystem::path product;
    std::set<std::filesystem::path> copied_files;  // which the compiler does not know that it reads
  };

  explicit Toolchain(const Spec& spec) : spec_(spec) {}
  virtual ~Toolchain() = default;

  const Spec& spec() const { return spec_; }
  virtual const Description& description() const = 0;

  virtual bool can_share_file(const EntryPoint& a, const EntryPoint& b) const {
    return a.source == b.source && a.macros == b.macros && a.flags == b.flags;
  }

  // Writes the sources. `model` gives the source file and the macros.
  virtual Plan prepare(const std::filesystem::path& folder, const EntryPoint& model,
                       std::span<const EntryPoint> entries) const = 0;

  // After all steps succeeded. The caller fills in `code.file`.
  virtual std::vector<Compiled> inspect(const std::filesystem::path& folder,
                                        std::span<const EntryPoint> entries,
                                        const std::string& log) const = 0;

  // Where the system's and the toolkit's headers are. It may ask the compiler.
  virtual std::vector<std::filesystem::path> system_folders() const;

  // What the host's compiler needs in order to build and link a caller of a generated launcher in
  // `folder`.
  virtual Command caller_flags(const std::filesystem::path& folder) const;

  // The versions of the compiler and of the libraries that come with it, for a benchmark's context.
  virtual std::vector<std::pair<std::string, std::string>> versions() const;

 protected:
  bool has_flag(std::string_view prefix) const;
  // The project's and the spec's flags, after -O3 and -std=c++20 unless it has its own.
  Command language_flags() const;
  // The variables through which compilers take further flags.
  static Command environment_settings();
  Command include_flags(const std::filesystem::path& folder) const;
  Command library_flags(const std::filesystem::path& folder) const;

 private:
  const Spec& spec_;
};

// `path`, or else a link to it in `folder`: nvcc passes its options through a shell, and `#include`
// has no escapes.
std::filesystem::path harmless_path(const std::filesystem::path& path,
                                    const std::filesystem::path& folder);

// For a question that a compiler answers at once.
Completion ask_compiler(const Command& command);

// The line of `PROGRAM --version` that holds `marker`. Throws EnvironmentError.
std::string version_of(const Command& program, std::string_view marker = {});

// $CXX, which may be several words, or else c++. Throws EnvironmentError.
Command find_host_compiler();

Command operator+(Command left, const Command& right);

inline auto fields(Resources& x) { return std::tie(x.registers, x.spill_bytes, x.shared_bytes); }
inline auto fields(Compiled& x) { return std::tie(x.code, x.code_hash, x.resources, x.build_hash); }

}  // namespace tunewright::inline device
