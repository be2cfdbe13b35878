#pragma once

#include <memory>
#include <string>
#include <tuple>

#include "tuner/device/toolchain.h"
#include "tuner/judge/status.h"

namespace tunewright::inline compile {

struct InputFile {
  std::filesystem::path file;
  std::string digest;

  friend auto fields(InputFile& x) { return std::tie(x.file, x.digest); }
};
using InputFiles = std::shared_ptr<const std::vector<InputFile>>;

// How the compilation of one entry ended.
struct Build {
  Status status = Status::ok;  // or compile_failed, or timed_out
  std::string message;
  Compiled compiled;
  // Of the entry, the content of every file read, the flags, the target and the compiler's version.
  std::string fingerprint;
  double cpu_seconds = 0;  // its share of its batch's
  double limit_seconds = 0;
  bool source_at_fault = false;  // it fails with no variant too, so nothing in it can be tuned
  bool machine_failed = false;   // the compiler was killed or had no memory; never stored
  InputFiles inputs;             // all that the compiler read; the compile cache keeps them apart

  bool ok() const { return status == Status::ok; }
};

inline auto fields(Build& x) {
  return std::tie(x.status, x.message, x.compiled, x.fingerprint, x.cpu_seconds, x.limit_seconds,
                  x.source_at_fault, x.machine_failed);
}

}  // namespace tunewright::inline compile
