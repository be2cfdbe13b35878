#include "tuner/support/interrupt.h"

#include <utility>

namespace tunewright::inline support {
namespace {

thread_local const InterruptScope* innermost_scope = nullptr;

}  // namespace

InterruptScope::InterruptScope(const StopRequest& request, std::stop_token token)
    : request_(request), token_(std::move(token)), outer_(std::exchange(innermost_scope, this)) {}

InterruptScope::~InterruptScope() { innermost_scope = outer_; }

void throw_if_interrupted() {
  for (const InterruptScope* scope = innermost_scope; scope != nullptr; scope = scope->outer_) {
    if (const int number = scope->request_.signal; number != 0) throw Interrupted(number);
    if (scope->token_.stop_requested()) throw Interrupted(SIGTERM);
  }
}

}  // namespace tunewright::inline support
