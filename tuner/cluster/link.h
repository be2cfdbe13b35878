#pragma once

#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "tuner/cluster/frames.h"
#include "tuner/cluster/messages.h"

namespace tunewright::inline cluster {

// The coordinator's way to the other ranks, for any number of threads. Once one rank has ended or
// fallen silent, every call throws an EnvironmentError that names it.
class Link {
 public:
  Link(int socket, std::size_t ranks);

  // Waits for the answer, and throws the error that it holds. Nothing if `stop` came first.
  std::optional<Message> call(std::size_t rank, Message message, const std::stop_token& stop);
  Message call(std::size_t rank, Message message) { return *call(rank, std::move(message), {}); }

  void throw_if_failed();

  void name_machine(std::size_t rank, const std::string& machine);
  std::string name_of(std::size_t rank);

 private:
  void send(std::size_t rank, const Message& message);
  void listen(const std::stop_token& shutdown);
  void take(const Frame& frame);
  void fail(const std::string& why);

  int socket_;
  double patience_seconds_;
  std::vector<double> silent_seconds_;  // the listener's own
  std::mutex sending_;
  std::mutex mutex_;
  std::vector<std::string> names_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, std::promise<Message>> awaited_;
  std::string failure_;
  std::jthread listener_;
};

}  // namespace tunewright::inline cluster
