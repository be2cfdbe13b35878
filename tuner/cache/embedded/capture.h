// With TUNEWRIGHT_CAPTURE=DIR, a launcher saves the arguments of its first call on each workload. A
// call becomes a folder KERNEL-HASH-BYTES.capture, with a call.json and a .npy file for each
// argument. Whatever goes wrong here only loses the capture: the program is neither told nor
// stopped.
#ifndef TUNEWRIGHT_CAPTURE_H
#define TUNEWRIGHT_CAPTURE_H

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>

#include "tuner/cache/embedded/launcher.h"

namespace tunewright::tunings::detail {

struct CapturedArgument {
  const char* name;
  const char* dtype;  // as NumPy writes it, such as "<f4"
  const void* address;
  std::size_t count;
  bool is_buffer;  // and so in the device's memory

  std::size_t bytes() const { return count * static_cast<std::size_t>(dtype[2] - '0'); }
};

// Null where capture is off. It is read once, so that a launch then pays for one test of a pointer.
inline const char* capture_folder() {
  static const char* const folder = [] {
    const char* name = ::secure_getenv("TUNEWRIGHT_CAPTURE");  // a privileged program ignores it
    return name != nullptr && *name != '\0' ? ::strdup(name) : nullptr;
  }();
  return folder;
}

// The kernel reads the memory, so a buffer that is shorter than the spec says is an error and no
// crash.
inline bool save_host_memory(int file, const void* address, std::size_t bytes) {
  for (const char* next = static_cast<const char*>(address); bytes != 0;) {
    const ssize_t written = ::write(file, next, bytes);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    next += written;
    bytes -= static_cast<std::size_t>(written);
  }
  return true;
}

// A folder under a temporary name, which is removed unless it is completed.
class CaptureWriter {
 public:
  explicit CaptureWriter(std::string name)
      : name_(std::move(name)),
        unfinished_(std::string(name_).append(".").append(std::to_string(::getpid()))) {
    is_sound_ = ::mkdir(unfinished_.c_str(), 0700) == 0;
  }
  CaptureWriter(const CaptureWriter&) = delete;
  CaptureWriter& operator=(const CaptureWriter&) = delete;

  ~CaptureWriter() {
    if (is_sound_ && ::rename(unfinished_.c_str(), name_.c_str()) == 0) return;
    for (const std::string& file : files_) ::unlink(file.c_str());
    ::rmdir(unfinished_.c_str());
  }

  template <class SaveRest>
  void add(const std::string& name, const std::string& start, const SaveRest& save_rest) {
    if (!is_sound_) return;
    const std::string& path =
        *files_.insert(std::string(unfinished_).append("/").append(name)).first;
    const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    is_sound_ = file >= 0 && save_host_memory(file, start.data(), start.size()) && save_rest(file);
    if (file >= 0 && ::close(file) != 0) is_sound_ = false;
  }

 private:
  std::string name_, unfinished_;
  std::set<std::string> files_;
  bool is_sound_ = false;
};

inline std::string npy_header(const CapturedArgument& argument) {
  constexpr std::size_t kBytes = 128;
  std::string header("\x93NUMPY\x01\x00\x76\x00", 10);
  header.append("{'descr': '")
      .append(argument.dtype)
      .append("', 'fortran_order': False, 'shape': (");
  header.append(std::to_string(argument.count)).append(",), }").resize(kBytes - 1, ' ');
  return header + '\n';
}

// What is left of TUNEWRIGHT_CAPTURE_MIB. Each folder's name has its size, so other runs' count
// too.
inline std::size_t capture_room(const char* folder) {
  const char* stated = std::getenv("TUNEWRIGHT_CAPTURE_MIB");
  const std::size_t mebibytes = stated != nullptr ? std::strtoull(stated, nullptr, 10) : 1024;
  std::size_t room = (mebibytes < (SIZE_MAX >> 20) ? mebibytes : SIZE_MAX >> 20) << 20;
  DIR* const listing = ::opendir(folder);
  if (listing == nullptr) return 0;
  while (const dirent* item = ::readdir(listing)) {
    const char* size = std::strrchr(item->d_name, '-');
    if (size == nullptr || std::strstr(size, ".capture") == nullptr) continue;
    const std::size_t used = std::strtoull(size + 1, nullptr, 10);
    room -= used < room ? used : room;
  }
  ::closedir(listing);
  // A write past this limit would raise a signal.
  rlimit largest_file{};
  if (::getrlimit(RLIMIT_FSIZE, &largest_file) == 0 && largest_file.rlim_cur < room)
    room = largest_file.rlim_cur;
  return room;
}

// Only once for each, and for no more than a few thousand in one process.
inline bool is_new_call(const std::string& call) {
  static std::mutex mutex;
  static auto* const seen =
      new std::set<std::string>();  // a launch may come after static destructors
  const std::lock_guard<std::mutex> lock(mutex);
  return seen->size() < 4096 && seen->insert(call).second;
}

// `file_name` is the kernel's, with nothing in it that a path would mind.
template <class SaveBuffer>
void capture(const SaveBuffer& save_buffer, const char* kernel, const char* file_name,
             const JsonObject& workload, std::initializer_list<CapturedArgument> arguments) {
  JsonObject call;
  call.add("kernel", Scalar::of(kernel)).add("workload", workload);
  if (!is_new_call(call.json())) return;
  const int callers_errno = errno;
  constexpr std::size_t kBytesOfAFile = 4096, kBytesOfANote = 2 * kBytesOfAFile;
  std::size_t bytes = kBytesOfANote;
  for (const CapturedArgument& argument : arguments) bytes += argument.bytes() + kBytesOfAFile;
  ::mkdir(capture_folder(), 0700);
  const std::string stem = std::string(capture_folder())
                               .append("/")
                               .append(file_name)
                               .append("-")
                               .append(std::to_string(std::hash<std::string>()(call.json())))
                               .append("-");
  const auto name_for = [&](std::size_t size) {
    return std::string(stem).append(std::to_string(size)).append(".capture");
  };
  const std::size_t room = capture_room(capture_folder());
  // A call that is too large leaves a note, so that `tune` can say why it is missing.
  const bool fits = bytes <= room;
  if (room >= kBytesOfANote && ::access(name_for(bytes).c_str(), F_OK) != 0) {
    CaptureWriter writer(name_for(fits ? bytes : kBytesOfANote));
    writer.add("call.json", call.add("saved", Scalar::of(fits)).json(), [](int) { return true; });
    for (const CapturedArgument& argument : arguments) {
      if (!fits) break;
      writer.add(std::string(argument.name).append(".npy"), npy_header(argument), [&](int file) {
        return argument.is_buffer ? save_buffer(file, argument.address, argument.bytes())
                                  : save_host_memory(file, argument.address, argument.bytes());
      });
    }
  }
  errno = callers_errno;
}

}  // namespace tunewright::tunings::detail

#endif
