#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "tuner/backends/host/bulk_memory.h"
#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/host/host_timer.h"
#include "tuner/device/function_program.h"

namespace tunewright::inline host_backend {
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

  // Large pages are quicker to touch first. The variants' buffers get those that programs get.
  Memory allocate_copy(std::size_t bytes) override {
    Memory memory = allocate(bytes);
    ::madvise(memory.get(), bytes, MADV_HUGEPAGE);
    return memory;
  }

  void write(std::byte* to, std::span<const std::byte> from) override {
    copy_bytes(to, from.data(), from.size());
  }
  void read(Region to, const std::byte* from) override { copy(to, from); }
  void copy(Region to, const std::byte* from) override { copy_bytes(to.data(), from, to.size()); }
  void plain_copy(Region to, const std::byte* from) override {
    std::memcpy(to.data(), from, to.size());
  }
  void set(Region region, unsigned char value) override {
    set_bytes(region.data(), region.size(), value);
  }
  void fill(std::byte* to, std::uint64_t count, const Pattern& pattern) override {
    fill_elements(to, count, pattern);
  }

  Mismatches compare(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                     Encoding encoding, Tolerance tolerance) override {
    return compare_elements(actual, expected, count, encoding, tolerance);
  }

  double magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) override {
    return largest_finite_magnitude(elements, count, encoding);
  }

  void synchronize() override {}

  Timer& timer(std::span<const Region> regions) override {
    timer_.watch({regions.begin(), regions.end()});
    return timer_;
  }

 private:
  HostTimer timer_;
};

}  // namespace

std::unique_ptr<Device> open_host_device() { return std::make_unique<HostDevice>(); }

}  // namespace tunewright::inline host_backend
