#pragma once

#include "tests/production/consumer.h"

namespace tunewright {

inline constexpr const char* kYXN = R"(
arguments:
  - {name: y, type: f32, size: n, role: out}
  - {name: x, type: f32, size: n, role: in}
  - {name: n, type: i32, value: n}
)";

// Tunes the host function `k` of k.cpp, whose template parameter `v` is 0 by default.
class KernelProject : public Consumer {
 protected:
  void write_kernel(const std::string& source, const std::string& more,
                    const std::string& values = "[0, 1]") const {
    write("k.cpp", source);
    write("spec.yaml",
          "name: k\nbackend: host\nsource: k.cpp\nfunction: k\ntemplate: [v]\n"
          "workloads: {n: 100}\nparameters: {v: " +
              values + "}\n" + more + "\n");
  }

  // The status of each `v`, as "0:ok 1:wrong_result".
  std::string statuses(const std::string& more_words = {}) const {
    const Outcome tuned = tune(more_words);
    EXPECT_LE(tuned.status, 1) << tuned.err;
    std::string text;
    for (const auto& [v, status] : trials_by("v"))
      text.append(text.empty() ? "" : " ").append(v).append(":").append(status);
    return text;
  }

  // Builds main.cpp with the launcher of spec.yaml.
  void build_program(const Command& more = {}) const {
    must(Command{tool_, "export", "--spec", "spec.yaml", "-o", "tunings.hpp", "--object",
                 "variants.o"} +
         more);
    must({"c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "main.cpp", "variants.o", "-o",
          "program"});
  }
};

inline std::string compile_error(const Outcome& compiled) {
  return compiled.json()["variants"][0]["message"].asString();
}

template <class... Texts>
auto mentions(Texts... texts) {
  return ::testing::AllOf(::testing::HasSubstr(texts)...);
}

}  // namespace tunewright
