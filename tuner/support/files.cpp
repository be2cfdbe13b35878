#include "tuner/support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>

#include "tuner/support/errors.h"

namespace tunewright {
namespace {

thread_local bool writes_are_disposable = false;

}  // namespace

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

std::string read_gzipped_or_plain(const fs::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(::gzopen(path.c_str(), "rbe"), ::gzclose);
  if (!file) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  std::string content;
  std::array<char, 1 << 16> chunk{};
  for (int count = 0; (count = ::gzread(file.get(), chunk.data(), chunk.size())) > 0;) {
    content.append(chunk.data(), count);
  }
  int code = Z_OK;
  const char* cause = ::gzerror(file.get(), &code);
  if (code != Z_OK) throw InputError(std::string("cannot read ") + cause);
  return content;
}

void make_thread_writes_disposable() { writes_are_disposable = true; }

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
  written = written && (writes_are_disposable || ::fsync(file.get()) == 0);
  if (written && ::rename(partial.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  ::unlink(partial.c_str());
  errno = cause;
  throw_errno("cannot write " + path.string());
}

}  // namespace tunewright
