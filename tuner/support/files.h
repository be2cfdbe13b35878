#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace tunewright::inline support {

namespace fs = std::filesystem;

class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// A new folder under `parent`, removed with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// These throw InputError.
std::string read_file(const fs::path& path, std::size_t most_mebibytes = SIZE_MAX >> 20);
// For other programs' data, within the limits of docs/limits.md.
std::string read_gzipped_or_plain(const fs::path& path);

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Readers see the old content or the new, never a part. Throws EnvironmentError.
void replace_file(const fs::path& path, std::string_view content);

// For a thread that writes only what is checked when it is read, and can be made again: from now on
// its replace_file() does not wait for the disk.
void make_thread_writes_disposable();

}  // namespace tunewright::inline support
