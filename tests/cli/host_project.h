#pragma once

#include "tests/support/project.h"

namespace tunewright {

// Tunes `f<id>`, which doubles x into y.
class HostProject : public Project {
 protected:
  // `body` follows a correct doubling, and may use `id`, `y`, `x`, `n` and `wait_us(...)`.
  void write_source(const std::string& body) const {
    write("f.cpp", R"(#include <chrono>
#include <cstdio>
#include <cstdlib>
inline void wait_us(int microseconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
  while (std::chrono::steady_clock::now() < end) {}
}
template <int id> int f(float* y, float* x, long n) {
  for (long i = 0; i < n; ++i) y[i] = 2 * x[i];
)" + body + R"(
  return 0;
}
void twice(float* y, const float* x, long n) { for (long i = 0; i < n; ++i) y[i] = x[i] + x[i]; }
)");
  }

  void write_spec(const std::string& ids, const std::string& more = {},
                  const std::string& workloads = "{n: 1000}") const {
    write("spec.yaml",
          "name: f\nbackend: host\nsource: f.cpp\nfunction: f\ntemplate: [id]\n"
          "parameters: {id: " +
              ids + "}\nworkloads: " + workloads + R"(
arguments:
  - {name: y, type: f32, size: n, role: out}
  - {name: x, type: f32, size: n, role: in}
  - {name: n, type: i64, value: n}
)" + more + "\n");
  }
};

}  // namespace tunewright
