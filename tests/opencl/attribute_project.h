#pragma once

#include <fmt/format.h>

#include "tests/support/on_device.h"
#include "tuner/device/toolchain.h"

namespace tunewright {

// For either back end whose driver numbers its attributes.
class AttributeProject : public Project {
 protected:
  // The spec is never tuned, so `seen` can come only from the device at hand. `program` may use
  // PRINT_FROM_HEADER(device...) and PRINT_FROM_LIBRARY(open, device).
  std::string read_in_production(const std::string& backend, const std::string& attribute,
                                 const std::string& includes, const std::string& program,
                                 const Command& variables, const fs::path& library) const {
    write("k.txt", "");
    write("spec.yaml", fmt::format(R"({{name: k, backend: {}, source: k.txt, kernel: k,
      parameters: {{block: 1}}, derived: {{seen: device.{}}}, launch: {{grid: 1, block: block}},
      arguments: []}})",
                                   backend, attribute));
    EXPECT_EQ(run("export --spec spec.yaml -o tunings.twc").status, 0);
    EXPECT_EQ(run("export --spec spec.yaml -o tunings.hpp").status, 0);
    EXPECT_TRUE(
        run("cache query tunings.twc k --device here --json").json()["derived"].isMember("seen"));
    write("main.cpp", includes + R"(
#include "tunings.hpp"
namespace tunings = tunewright::tunings;
#define PRINT_FROM_HEADER(...) tunings::k::dispatch(__VA_ARGS__, [](auto, const auto& found) { \
  std::printf("%ld ", static_cast<long>(found.derived().seen.integer())); })
#define PRINT_FROM_LIBRARY(open, device) \
  tw_cache* cache; tw_kernel* kernel; tw_value outputs[2]; tw_choice choice = TW_CHOICE_INIT; \
  if (tw_cache_open("tunings.twc", &cache) || open(cache, "k", device, nullptr, &kernel) || \
      tw_lookup(kernel, nullptr, 0, outputs, 2, &choice)) return std::puts(tw_last_error()); \
  std::printf("%ld", static_cast<long>(outputs[1].as.integer)); tw_kernel_close(kernel); tw_cache_close(cache)
int main() {)" + program + "}");
    const Outcome built = run_program(
        variables + find_host_compiler() +
        Command{"-std=c++17", "-Wall", "-Wextra", "-Wshadow", "-Werror", "-I",
                fs::path(TUNEWRIGHT_SOURCE_DIR) / "tuner/cache/include", "main.cpp",
                TUNEWRIGHT_CACHE_LIBRARY, library, "-Wl,-rpath," + library.parent_path().string()});
    return built.status == 0 ? run_program({"./a.out"}).out : built.err;
  }
};

}  // namespace tunewright
