#include "tuner/backends/host/host_timer.h"

#include <unistd.h>

#include <algorithm>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tunewright::inline host_backend {
namespace {

constexpr std::size_t kLineBytes = 64;

#if defined(__x86_64__)

bool has_unordered_flush() {
  unsigned a = 0, b = 0, c = 0, d = 0;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_CLFLUSHOPT) != 0;
}

void evict_line(const std::byte* line) {
  static const bool unordered = has_unordered_flush();
  if (unordered) {
    asm volatile("clflushopt %0" : : "m"(*line));
  } else {
    asm volatile("clflush %0" : : "m"(*line));
  }
}

void await_evictions() { asm volatile("mfence" : : : "memory"); }

#elif defined(__aarch64__)

void evict_line(const std::byte* line) { asm volatile("dc civac, %0" : : "r"(line) : "memory"); }
void await_evictions() { asm volatile("dsb sy" : : : "memory"); }

#else
#error "Tunewright can flush the caches of x86-64 and AArch64 only"
#endif

}  // namespace

std::size_t HostTimer::cache_bytes() const {
  return std::max({::sysconf(_SC_LEVEL2_CACHE_SIZE), ::sysconf(_SC_LEVEL3_CACHE_SIZE), 0L});
}

void HostTimer::flush_cache(std::size_t /*bytes*/) {
  for (const std::span<const std::byte> region : regions_) {
    for (std::size_t i = 0; i < region.size(); i += kLineBytes) evict_line(&region[i]);
    if (!region.empty()) evict_line(&region.back());
  }
  await_evictions();
}

void HostTimer::start(bool /*gated*/, double /*delay_seconds*/) {
  started_ = std::chrono::steady_clock::now();
}

Reading HostTimer::stop() {
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count()};
}

}  // namespace tunewright::inline host_backend
