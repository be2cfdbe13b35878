// Stopping a command early. The work unwinds from its next call of throw_if_interrupted().
#pragma once

#include <atomic>
#include <csignal>
#include <exception>
#include <stop_token>

namespace tunewright::inline support {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

// Unlike a std::stop_source, it may be set by a signal handler.
struct StopRequest {
  void request(int number = SIGINT) { signal = number; }

  std::atomic<int> signal = 0;
};

// While it lives, either of the two interrupts this thread.
class InterruptScope {
 public:
  explicit InterruptScope(const StopRequest& request, std::stop_token token = {});
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  friend void throw_if_interrupted();

  const StopRequest& request_;
  std::stop_token token_;
  const InterruptScope* outer_;
};

void throw_if_interrupted();

// How long a wait may last between calls of it.
inline constexpr double kInterruptSeconds = 0.05;

}  // namespace tunewright::inline support
