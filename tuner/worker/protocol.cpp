#include "tuner/worker/protocol.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "tuner/support/codec.h"
#include "tuner/support/errors.h"

namespace tunewright::inline worker {

PackedCase::PackedCase(Case unpacked) : test(std::move(unpacked)), text(serialize(test)) {}

PackedCase::PackedCase(std::string_view packed) : test(deserialize<Case>(packed)), text(packed) {}

std::shared_ptr<Heartbeat> map_heartbeat(int descriptor) {
  void* memory = MAP_FAILED;
  if (::ftruncate(descriptor, sizeof(Heartbeat)) == 0) {
    memory = ::mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  }
  if (memory == MAP_FAILED) throw_errno("cannot share memory with a worker");
  return {static_cast<Heartbeat*>(memory), [](Heartbeat* page) { ::munmap(page, sizeof *page); }};
}

void Channel::send(const std::string& line) const {
  const std::string message = line + '\n';
  for (std::string_view rest = message; !rest.empty();) {
    const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) rest.remove_prefix(count);
  }
}

std::optional<std::string> Channel::receive(int milliseconds) {
  while (pending_.find('\n') == std::string::npos) {
    pollfd watched{socket_, POLLIN, 0};
    if (closed_ || ::poll(&watched, 1, milliseconds) <= 0) return std::nullopt;
    std::array<char, 16384> chunk;
    const ssize_t count = ::read(socket_, chunk.data(), chunk.size());
    closed_ = count <= 0;
    if (count > 0) pending_.append(chunk.data(), count);
  }
  std::string line = pending_.substr(0, pending_.find('\n'));
  pending_.erase(0, line.size() + 1);
  return line;
}

}  // namespace tunewright::inline worker
