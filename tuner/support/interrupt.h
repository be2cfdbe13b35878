#pragma once

#include <exception>

namespace tunewright {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

// From here on, the first SIGINT or SIGTERM unwinds the program through throw_if_interrupted(),
// and a second one ends it at once.
void catch_interrupts();

void throw_if_interrupted();

}  // namespace tunewright
