#include "tuner/support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "tuner/support/errors.h"

namespace tunewright {

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string pattern = parent / "tunewright-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw_errno("cannot write in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& path) {
  if (fs::is_directory(path)) throw InputError(path.string() + " is a folder, not a file");
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void replace_file(const fs::path& path, std::string_view content) {
  const std::string partial = fmt::format("{}.{}.partial", path.string(), ::gettid());
  const FileDescriptor file(
      ::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  bool written = file.get() >= 0;
  while (written && !content.empty()) {
    const ssize_t count = ::write(file.get(), content.data(), content.size());
    written = count > 0;
    if (written) content.remove_prefix(count);
  }
  if (written && ::fsync(file.get()) == 0 && ::rename(partial.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  ::unlink(partial.c_str());
  errno = cause;
  throw_errno("cannot write " + path.string());
}

}  // namespace tunewright
