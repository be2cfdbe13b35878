#pragma once

#include <sys/types.h>

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "tuner/support/files.h"

namespace tunewright::inline support {

using Command = std::vector<std::string>;

struct Exit {
  int code = 0;  // meaningful where no signal ended the process
  int signal = 0;
  double cpu_seconds = 0;

  bool succeeded() const { return code == 0 && signal == 0; }
  std::string describe() const;
};

// A child process. It and all that it starts die with this object, and with the thread that made
// it, even by SIGKILL. Its standard output and error go to a log.
class Process {
 public:
  // No shell is involved. `shared` become the child's descriptors 3, 4, ... A `folder` is its
  // working directory and its TMPDIR.
  explicit Process(const Command& command, const fs::path& folder = {},
                   const std::vector<int>& shared = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();  // waits until it is gone

  // Nothing if it still runs after `seconds`.
  std::optional<Exit> wait(double seconds);

  // What it printed since the last call.
  std::string take_log();

 private:
  Exit reap();

  FileDescriptor log_;
  FileDescriptor alive_;  // a pipe whose other end closes when the process has ended
  pid_t leader_ = -1;
  std::optional<Exit> exit_;
};

struct Completion {
  std::optional<Exit> exit;  // nothing: stopped, or out of time
  std::string log;
};

Completion run_command(const Command& command, const fs::path& folder, double deadline,
                       const std::stop_token& stop = {});

// Looks a bare name up in PATH.
std::optional<fs::path> find_program(const std::string& name);

fs::path own_executable();

// share/tunewright beside the program's bin/, in an install and in a build folder.
inline fs::path data_folder_of(const fs::path& program) {
  return fs::weakly_canonical(program).parent_path().parent_path() / "share/tunewright";
}

// Not all of the machine's: a batch system may have given this job only some.
std::vector<int> own_cores();
inline std::size_t usable_cores() { return own_cores().size(); }

}  // namespace tunewright::inline support
