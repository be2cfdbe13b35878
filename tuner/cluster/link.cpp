#include "tuner/cluster/link.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"

namespace tunewright::inline cluster {
namespace {

double rank_timeout_seconds() {
  const char* text = std::getenv("TUNEWRIGHT_RANK_TIMEOUT");
  if (text == nullptr) return 120;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (*end == '\0' && seconds >= 2) return seconds;
  throw InputError(
      fmt::format("TUNEWRIGHT_RANK_TIMEOUT must be 2 or more seconds, not '{}'", text));
}

}  // namespace

Link::Link(int socket, std::size_t ranks)
    : socket_(socket), patience_seconds_(rank_timeout_seconds()), silent_seconds_(ranks) {
  for (std::size_t rank = 0; rank < ranks; ++rank) names_.push_back(fmt::format("rank {}", rank));
  listener_ = std::jthread([this](const std::stop_token& shutdown) { listen(shutdown); });
}

void Link::throw_if_failed() {
  const std::scoped_lock lock(mutex_);
  if (!failure_.empty()) throw EnvironmentError(failure_);
}

void Link::name_machine(std::size_t rank, const std::string& machine) {
  const std::scoped_lock lock(mutex_);
  names_[rank] += " on " + machine;
}

std::string Link::name_of(std::size_t rank) {
  const std::scoped_lock lock(mutex_);
  return names_[rank];
}

void Link::send(std::size_t rank, const Message& message) {
  const Frame frame{Frame::Kind::message, static_cast<std::int32_t>(rank), message.pack()};
  const std::scoped_lock lock(sending_);
  write_frame(socket_, frame);
}

std::optional<Message> Link::call(std::size_t rank, Message message, const std::stop_token& stop) {
  std::future<Message> pending;
  {
    const std::scoped_lock lock(mutex_);
    if (!failure_.empty()) throw EnvironmentError(failure_);
    message.id = ++last_id_;
    pending = awaited_[message.id].get_future();
  }
  send(rank, message);
  // Workers and compilers have deadlines of their own, but a driver that hangs has none.
  const double deadline = now_seconds() + patience_seconds_;
  bool cancelled = false;
  const std::chrono::duration<double> nap(kInterruptSeconds);
  while (pending.wait_for(nap) != std::future_status::ready) {
    throw_if_interrupted();
    if (stop.stop_requested() && !std::exchange(cancelled, true))
      send(rank, {.kind = Message::Kind::cancel, .id = message.id});
    if (message.kind == Message::Kind::devices && now_seconds() > deadline)
      fail(fmt::format("{} has not listed its devices in {} s", name_of(rank), patience_seconds_));
  }
  Message answer = pending.get();
  if (cancelled) return std::nullopt;
  if (answer.error == Reply::Error::none) return answer;
  const std::string what = name_of(rank) + ": " + answer.bytes;
  if (answer.error == Reply::Error::input) throw InputError(what);
  throw EnvironmentError(what);
}

void Link::listen(const std::stop_token& shutdown) {
  constexpr double kTickSeconds = 0.5;
  double ticked = now_seconds();
  while (!shutdown.stop_requested()) {
    if (has_frame(socket_, kInterruptSeconds)) {
      const std::optional<Frame> frame = read_frame(socket_);
      if (!frame) return fail("the MPI relay has ended");
      take(*frame);
    }
    // Counted in ticks, since a batch system may suspend the whole job for hours.
    if (now_seconds() < ticked + kTickSeconds) continue;
    ticked = now_seconds();
    for (std::size_t rank = 1; rank < silent_seconds_.size(); ++rank) {
      silent_seconds_[rank] += kTickSeconds;
      if (silent_seconds_[rank] > patience_seconds_)
        fail(fmt::format("{} has been silent for {} s", name_of(rank), patience_seconds_));
    }
  }
}

void Link::take(const Frame& frame) {
  if (frame.kind == Frame::Kind::ended)
    return fail(name_of(frame.peer) + " has ended with " + frame.payload);
  silent_seconds_[frame.peer] = 0;
  Message message = Message::unpack(frame.payload);
  const std::scoped_lock lock(mutex_);
  if (auto caller = awaited_.extract(message.id)) caller.mapped().set_value(std::move(message));
}

void Link::fail(const std::string& why) {
  const std::scoped_lock lock(mutex_);
  if (failure_.empty())
    failure_ = why + ". All finished trials are saved, and the same command resumes";
  for (auto& [id, caller] : std::exchange(awaited_, {})) {
    caller.set_exception(std::make_exception_ptr(EnvironmentError(failure_)));
  }
}

}  // namespace tunewright::inline cluster
