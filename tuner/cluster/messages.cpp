#include "tuner/cluster/messages.h"

namespace tunewright::inline cluster {

std::string Message::pack() const { return serialize(*this) + '\n' + body + '\n' + bytes; }

Message Message::unpack(const std::string& payload) {
  const std::size_t body = payload.find('\n') + 1, bytes = payload.find('\n', body) + 1;
  auto message = deserialize<Message>(std::string_view(payload).substr(0, body));
  message.body = payload.substr(body, bytes - body - 1);
  message.bytes = payload.substr(bytes);
  return message;
}

}  // namespace tunewright::inline cluster
