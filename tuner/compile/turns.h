// The coordinator has a thread for each lane, and they take turns: one runs until it has to wait
// for a device or a compiler. So what they share needs no locks, but may change during any Pause.
#pragma once

#include <condition_variable>
#include <mutex>

namespace tunewright::inline compile {

class Turns {
 public:
  // Makes this thread one of those that take turns.
  class Member {
   public:
    explicit Member(Turns& turns);
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member();
  };

  // Lets the others run. It does nothing in a thread that is no member.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Turns* turns_;
  };

  // A pause that lasts until wake_all(), which any thread may call, or at most `seconds`.
  void sleep(double seconds);
  void wake_all() { woken_.notify_all(); }

  // How long all turns have lasted: the part of a run that more devices do not shorten.
  double busy_seconds() const { return busy_seconds_; }

  void lock();
  void unlock();

 private:
  std::mutex mutex_;
  std::condition_variable_any woken_;
  double turn_began_ = 0;
  double busy_seconds_ = 0;
};

}  // namespace tunewright::inline compile
