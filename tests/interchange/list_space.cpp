// Prints the CPU seconds that listing a T1 file's space took, the process's peak memory in KiB, and
// then every valid point.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>
#include <fstream>

#include "tuner/interchange/t1.h"
#include "tuner/space/space.h"

int main(int argc, char** argv) try {
  using namespace tunewright;
  if (argc != 2) throw std::runtime_error("usage: list_space FILE.T1.json");
  const std::clock_t started = std::clock();
  const Spec spec = read_t1_space(argv[1]);
  const auto points = Space(spec, spec.workloads, {}).list(100'000'000);
  const double seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
  if (!points) throw std::runtime_error("the space is too large to list");

  // getrusage() would include what the parent held before exec.
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  status >> word;
  fmt::print("{} {}\n{}\n", seconds, word, fmt::join(*points, " "));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
