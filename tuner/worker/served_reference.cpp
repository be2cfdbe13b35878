#include "tuner/worker/served_reference.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>

#include "tuner/judge/status.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"

namespace tunewright::inline worker {
namespace {

// Calls `move` with how far it has got, until that is `size` bytes.
void move_all(std::size_t size, const std::function<ssize_t(std::size_t)>& move) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = move(done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) throw EnvironmentError("the connection to the reference has ended");
    done += count;
  }
}

void send_bytes(int socket, std::span<const std::byte> bytes) {
  move_all(bytes.size(), [&](std::size_t done) {
    return ::send(socket, &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
  });
}

void receive_bytes(int socket, Region bytes) {
  move_all(bytes.size(),
           [&](std::size_t done) { return ::recv(socket, &bytes[done], bytes.size() - done, 0); });
}

void send_text(int socket, const std::string& text) {
  const std::size_t size = text.size();
  send_bytes(socket, std::as_bytes(std::span(&size, 1)));
  send_bytes(socket, std::as_bytes(std::span(text)));
}

std::string receive_text(int socket) {
  std::size_t size = 0;
  receive_bytes(socket, std::as_writable_bytes(std::span(&size, 1)));
  std::string text(size, '\0');
  receive_bytes(socket, std::as_writable_bytes(std::span(text)));
  return text;
}

// `attach` is bind or connect.
FileDescriptor open_socket(const fs::path& path, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().size() >= sizeof address.sun_path)
    throw EnvironmentError(path.string() +
                           " is too long for a socket; set TMPDIR to a shorter folder");
  path.native().copy(address.sun_path, sizeof address.sun_path);
  FileDescriptor opened(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (attach(opened.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw_errno("cannot open the reference's socket " + path.string());
  return opened;
}

std::size_t bytes_of(const BoundArgument& argument) {
  return argument.count.value_or(1 + argument.more_bits.size()) * info(argument.type).bytes;
}

class ServedProgram : public Program {
 public:
  void launch(const Call& call, std::span<void*> slots) override {
    const auto region = [&](std::size_t i) {
      const BoundArgument& argument = call.arguments[i];
      void* address = argument.count ? *static_cast<void**>(slots[i]) : slots[i];
      return Region(static_cast<std::byte*>(address), bytes_of(argument));
    };
    const FileDescriptor connection = open_socket(call.code.file, ::connect);
    send_text(connection.get(), serialize(call.arguments));
    for (std::size_t i = 0; i < call.arguments.size(); ++i) send_bytes(connection.get(), region(i));
    if (const std::string error = receive_text(connection.get()); !error.empty())
      throw VariantFailure(Status::launch_failed, error);
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      if (is_output(call.arguments[i].role)) receive_bytes(connection.get(), region(i));
    }
  }
};

}  // namespace

std::unique_ptr<Program> served_program() { return std::make_unique<ServedProgram>(); }

ReferenceServer::ReferenceServer(Function function)
    : function_(std::move(function)), socket_(open_socket(path(), ::bind)) {
  if (::listen(socket_.get(), SOMAXCONN) != 0) throw_errno("cannot serve the reference");
  thread_ = std::jthread([this] {
    while (true) {
      const FileDescriptor connection(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (connection.get() >= 0) {
        answer(connection.get());
      } else if (errno != EINTR && errno != ECONNABORTED) {
        return;
      }
    }
  });
}

ReferenceServer::~ReferenceServer() { ::shutdown(socket_.get(), SHUT_RDWR); }

void ReferenceServer::answer(int connection) const try {
  std::vector<ServedArgument> arguments;
  for (const BoundArgument& about :
       deserialize<std::vector<BoundArgument>>(receive_text(connection)))
    receive_bytes(
        connection,
        arguments.emplace_back(ServedArgument{about, std::vector<std::byte>(bytes_of(about))})
            .bytes);
  try {
    function_(arguments);
  } catch (const std::exception& error) {
    return send_text(connection, error.what());
  }
  send_text(connection, "");
  for (const auto& [about, bytes] : arguments) {
    if (is_output(about.role)) send_bytes(connection, bytes);
  }
} catch (const std::exception&) {
  return;  // the worker has gone, or sees the connection end and says so
}

void ReferenceServer::serve(Spec& spec, const std::string& version) const {
  HostFunction& reference = spec.reference.emplace();
  reference.name = version;
  reference.socket = path();
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (argument.role != Role::scratch && !argument.struct_type)
      reference.arguments.emplace_back(i);
  }
}

}  // namespace tunewright::inline worker
