#include "tuner/support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "tuner/support/errors.h"

namespace tunewright::inline support {
namespace {

thread_local bool writes_are_disposable = false;

using Chunk = std::array<char, 1 << 16>;

[[noreturn]] void refuse_unreadable(const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

// Calls `read(chunk, bytes so far)` until it gives none.
template <class Read>
std::string read_chunks(const fs::path& path, std::size_t most_mebibytes, const Read& read) {
  const auto check_size = [&](std::size_t bytes) {
    if (bytes <= most_mebibytes << 20) return;
    throw InputError(fmt::format("{} is over the limit of {} MiB", path.string(), most_mebibytes));
  };
  std::string content;
  std::error_code no_size;
  if (const std::size_t size = fs::file_size(path, no_size); !no_size) {
    check_size(size);
    content.reserve(size);
  } else if (no_size == std::errc::is_a_directory) {
    throw InputError(path.string() + " is a folder, not a file");
  }
  Chunk chunk;
  while (const std::size_t count = read(chunk, content.size())) {
    check_size(content.size() + count);
    content.append(chunk.data(), count);
  }
  return content;
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string pattern = fs::absolute(parent) / "tunewright-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw_errno("cannot write in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& path, std::size_t most_mebibytes) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) refuse_unreadable(path);
  return read_chunks(path, most_mebibytes, [&](Chunk& chunk, std::size_t /*so_far*/) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), chunk.data(), chunk.size()));
    if (count < 0) refuse_unreadable(path);
    return count;
  });
}

std::string read_gzipped_or_plain(const fs::path& path) {
  constexpr std::size_t kMostMebibytes = 2048;
  // Recorded sweeps shrink about tenfold. A small file cannot do harm, however it expands.
  constexpr std::size_t kMostExpansion = 200, kHarmlessBytes = 32 << 20;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(::gzopen(path.c_str(), "rbe"), ::gzclose);
  if (!file) refuse_unreadable(path);
  return read_chunks(path, kMostMebibytes, [&](Chunk& chunk, std::size_t so_far) {
    const int count = ::gzread(file.get(), chunk.data(), chunk.size());
    int code = Z_OK;
    const char* cause = ::gzerror(file.get(), &code);
    if (code != Z_OK) throw InputError(std::string("cannot read ") + cause);
    const std::size_t packed = ::gzoffset(file.get());  // the largest number for a pipe
    if (so_far > kHarmlessBytes && so_far / kMostExpansion > packed) {
      throw InputError(fmt::format("{} expands past the limit of {} times its size", path.string(),
                                   kMostExpansion));
    }
    return count;
  });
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

}  // namespace tunewright::inline support
