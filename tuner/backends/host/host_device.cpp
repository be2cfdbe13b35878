#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "tuner/backends/function_program.h"
#include "tuner/backends/host/host_backend.h"
#include "tuner/timing/host_timer.h"

namespace tunewright {
namespace {

class HostDevice : public Device {
 public:
  std::unique_ptr<Program> load(const Executable& code) override {
    return std::make_unique<FunctionProgram>(code);
  }

  // Between forbidden pages: a write that runs on past the guard band faults before it can reach
  // another buffer.
  Memory allocate(std::size_t bytes) override {
    const std::size_t page = ::sysconf(_SC_PAGESIZE);
    const std::size_t usable = (bytes + page - 1) / page * page, mapped = usable + 2 * page;
    void* base = ::mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) throw OutOfMemory(bytes);
    Memory memory(static_cast<std::byte*>(base) + page,
                  [=](std::byte*) { ::munmap(base, mapped); });
    if (::mprotect(memory.get(), usable, PROT_READ | PROT_WRITE) != 0) throw OutOfMemory(bytes);
    return memory;
  }

  void write(std::byte* to, std::span<const std::byte> from) override {
    std::ranges::copy(from, to);
  }
  void read(Region to, const std::byte* from) override { copy(to, from); }
  void copy(Region to, const std::byte* from) override { std::copy_n(from, to.size(), to.data()); }
  void set(Region region, unsigned char value) override {
    std::ranges::fill(region, std::byte{value});
  }

  void fill(std::byte* to, std::uint64_t count, const Pattern& pattern) override {
    const Pattern own = pattern;  // which the stores cannot alias
    if (own.kind == Pattern::Kind::constant && count > 0) {
      store_element(to, 0, own.encoding.bytes, own.first);
      return repeat({to, count * own.encoding.bytes}, own.encoding.bytes);
    }
    for (std::uint64_t i = 0; i < count; ++i) {
      store_element(to, i, own.encoding.bytes, element_of(own, i));
    }
  }

  Mismatches compare(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                     Encoding encoding, Tolerance tolerance) override {
    Mismatches mismatches;
    if (std::memcmp(actual, expected, count * encoding.bytes) == 0) return mismatches;
    for (std::uint64_t i = 0; i < count; ++i) {
      if (!element_matches(load_element(actual, i, encoding.bytes),
                           load_element(expected, i, encoding.bytes), encoding, tolerance)) {
        ++mismatches.count;
        mismatches.first = std::min(mismatches.first, i);
      }
    }
    return mismatches;
  }

  double magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) override {
    double largest = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
      largest =
          std::max(largest, finite_magnitude(load_element(elements, i, encoding.bytes), encoding));
    }
    return largest;
  }

  void synchronize() override {}

  Timer& timer(std::span<const Region> regions) override {
    timer_.watch({regions.begin(), regions.end()});
    return timer_;
  }

 private:
  // Fills the region with copies of its first bytes.
  static void repeat(Region region, std::size_t filled) {
    constexpr std::size_t kCachedBytes = 16 << 10;
    while (filled < region.size()) {
      const std::size_t bytes = std::min({filled, kCachedBytes, region.size() - filled});
      std::memcpy(region.data() + filled, region.data(), bytes);
      filled += bytes;
    }
  }

  HostTimer timer_;
};

}  // namespace

std::unique_ptr<Device> open_host_device() { return std::make_unique<HostDevice>(); }

}  // namespace tunewright
