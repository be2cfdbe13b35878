#include "tuner/backends/cuda/cubin.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "tuner/support/hash.h"

namespace tunewright::inline cuda_backend {
namespace {

// The 12 of "..., 12 bytes smem".
void read_number_before(const std::string& line, std::string_view unit, int& number) {
  const std::size_t end = line.find(unit);
  if (end == std::string::npos || end == 0) return;
  number = std::atoi(line.c_str() + line.rfind(' ', end - 1) + 1);
}

}  // namespace

Cubin::Cubin(const std::filesystem::path& file, const std::string& ptxas_log) : file_(file) {
  constexpr std::string_view kProperties = "Function properties for ";
  for (const auto& [symbol, hash] : file_.function_hashes())
    kernels_[demangle(symbol)].code_hash = hash;

  std::istringstream lines(ptxas_log);
  Resources* current = nullptr;
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find(kProperties); at != std::string::npos) {
      const auto kernel = kernels_.find(demangle(line.substr(at + kProperties.size())));
      current = kernel == kernels_.end() ? nullptr : &kernel->second.resources;
    } else if (current != nullptr) {
      read_number_before(line, " registers", current->registers);
      read_number_before(line, " bytes spill stores", current->spill_bytes);
      read_number_before(line, " bytes smem", current->shared_bytes);
    }
  }
}

void Cubin::describe(std::span<const std::string> symbols, Compiled& compiled) const {
  std::set<std::string> hashes;
  Resources most;
  for (const std::string& symbol : symbols) {
    const auto kernel = kernels_.find(demangle(symbol));
    if (kernel == kernels_.end()) continue;
    const Resources& used = kernel->second.resources;
    hashes.insert(kernel->second.code_hash);
    most = {std::max(most.registers, used.registers), std::max(most.spill_bytes, used.spill_bytes),
            std::max(most.shared_bytes, used.shared_bytes)};
  }
  if (hashes.empty()) return;
  compiled.code_hash = fmt::format("{}", fmt::join(hashes, "+"));
  compiled.resources = most;
  compiled.build_hash = digest(compiled.code_hash + file_.device_data_hash(symbols));
}

}  // namespace tunewright::inline cuda_backend
