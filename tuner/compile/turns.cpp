#include "tuner/compile/turns.h"

#include <chrono>
#include <utility>

#include "tuner/support/clock.h"

namespace tunewright::inline compile {
namespace {

thread_local Turns* own_turns = nullptr;

}  // namespace

Turns::Member::Member(Turns& turns) {
  turns.lock();
  own_turns = &turns;
}

Turns::Member::~Member() { std::exchange(own_turns, nullptr)->unlock(); }

Turns::Pause::Pause() : turns_(std::exchange(own_turns, nullptr)) {
  if (turns_ != nullptr) turns_->unlock();
}

Turns::Pause::~Pause() {
  if (turns_ != nullptr) turns_->lock();
  own_turns = turns_;
}

void Turns::sleep(double seconds) {
  woken_.wait_for(*this, std::chrono::duration<double>(seconds));
}

void Turns::lock() {
  mutex_.lock();
  turn_began_ = now_seconds();
}

void Turns::unlock() {
  busy_seconds_ += now_seconds() - turn_began_;
  mutex_.unlock();
}

}  // namespace tunewright::inline compile
