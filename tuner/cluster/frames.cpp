#include "tuner/cluster/frames.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cmath>
#include <span>

namespace tunewright::inline cluster {
namespace {

struct FrameHeader {
  Frame::Kind kind;
  std::int32_t peer;
  std::uint64_t size;
};

template <class Byte, class Transfer>
bool transfer_all(std::span<Byte> bytes, Transfer transfer) {
  while (!bytes.empty()) {
    const ssize_t count = transfer(bytes.data(), bytes.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return true;
}

}  // namespace

void write_frame(int socket, const Frame& frame) {
  const auto send = [=](const void* from, std::size_t size) {
    return ::send(socket, from, size, MSG_NOSIGNAL);
  };
  const FrameHeader header{frame.kind, frame.peer, frame.payload.size()};
  if (transfer_all(std::as_bytes(std::span(&header, 1)), send))
    transfer_all(std::span(frame.payload), send);
}

std::optional<Frame> read_frame(int socket) {
  const auto receive = [=](void* to, std::size_t size) { return ::recv(socket, to, size, 0); };
  FrameHeader header{};
  if (!transfer_all(std::as_writable_bytes(std::span(&header, 1)), receive)) return std::nullopt;
  Frame frame{header.kind, header.peer, std::string(header.size, '\0')};
  if (!transfer_all(std::span(frame.payload), receive)) return std::nullopt;
  return frame;
}

bool has_frame(int socket, double seconds) {
  pollfd watched{socket, POLLIN, 0};
  const timespec limit{static_cast<time_t>(seconds), std::lround(std::fmod(seconds, 1) * 1e9)};
  return ::ppoll(&watched, 1, &limit, nullptr) > 0;
}

}  // namespace tunewright::inline cluster
