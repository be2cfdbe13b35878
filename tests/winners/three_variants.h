#pragma once

#include <fmt/format.h>

#include "tests/support/project.h"

namespace tunewright {

// Tunes `f<id>`, which doubles x into y. The default, 0, is the slowest, and 1 is the fastest. So 2
// wins exactly when 1 is caught.
class ThreeVariants : public Project {
 protected:
  static constexpr const char* kDouble = "for (long i = 0; i < n; ++i) y[i] = 2 * x[i];";

  // Each is the body of a variant, which may call `twice(y, x, n)`.
  void write_variants(const std::string& fastest, const std::string& the_default = kDouble,
                      const std::string& middle = kDouble) const {
    write("f.cpp", fmt::format(R"(#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
inline void wait_us(int microseconds) {{
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
  while (std::chrono::steady_clock::now() < end) {{}}
}}
inline void twice(float* y, const float* x, long n) {{ {} }}
template <int id> void f(float* y, const float* x, long n) {{
  if constexpr (id == 0) {{ wait_us(300); {} }}
  if constexpr (id == 1) {{ {} }}
  if constexpr (id == 2) {{ wait_us(100); {} }}
}}
)",
                               kDouble, the_default, fastest, middle));
  }

  // `buffers` is added to both buffers.
  void write_spec(const std::string& more = kReference, const std::string& sizes = "1000",
                  const std::string& buffers = "") const {
    write("spec.yaml", fmt::format(R"(name: f
backend: host
source: f.cpp
function: f
template: [id]
parameters: {{id: [0, 1, 2]}}
workloads: {{n: [{0}]}}
arguments:
  - {{name: y, type: f32, size: n, role: out{1}}}
  - {{name: x, type: f32, size: n, role: in{1}}}
  - {{name: n, type: i64, value: n}}
{2}
)",
                                   sizes, buffers, more));
  }

  void replace_in(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = read(file);
    write(file, text.replace(text.find(from), from.size(), to));
  }

  Outcome export_cache(const std::string& more = {}) const {
    return run("export --db results.db -o tunings.twc" + more);
  }

  // What production would run: "1", "default" or "unsupported".
  std::string served(long n) const {
    const Json::Value answer = run(fmt::format("cache query tunings.twc f n={} --json", n)).json();
    if (answer["match"] == "none") return "default";
    return answer["match"] == "unsupported" ? "unsupported" : answer["parameters"]["id"].asString();
  }

  static constexpr const char* kReference = "reference: {function: twice}";
};

}  // namespace tunewright
