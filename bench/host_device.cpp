#include <sys/mman.h>

#include <cstring>

#include "bench/device.h"
#include "tuner/timing/host_timer.h"

namespace tunewright::bench {
namespace {

class HostDevice : public Device {
 public:
  // Pages of its own, as in the tuner, so that no entry's alignment depends on what ran before.
  Memory allocate(std::size_t bytes) override {
    void* base = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<std::byte*>(base), [bytes](std::byte* memory) { ::munmap(memory, bytes); }};
  }

  void fill(void* to, std::uint64_t count, const Pattern& pattern) override {
    for (std::uint64_t i = 0; i < count; ++i) {
      store_element(to, i, pattern.encoding.bytes, element_of(pattern, i));
    }
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }

  SortSummary summarize(const SortArrays& arrays) override {
    SortSummary summary;
    for (std::uint64_t i = 0; i < arrays.count; ++i) add_element(summary, arrays, i);
    return summary;
  }

  CUstream_st* stream() const override { return nullptr; }

  std::string describe_status(int status) const override {
    return "status " + std::to_string(status);
  }

  Timer& timer(std::vector<Region> regions) override {
    timer_.watch(std::move(regions));
    return timer_;
  }

 private:
  HostTimer timer_;
};

}  // namespace

std::unique_ptr<Device> open_host_device() { return std::make_unique<HostDevice>(); }

}  // namespace tunewright::bench
