#include <algorithm>

#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/host/host_timer.h"
#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/backends/opencl/opencl_kernel.h"

namespace tunewright::inline opencl_backend {
namespace {

class OpenclTimer : public Timer {
 public:
  OpenclTimer(OpenclQueue& queue, OpenclBuffers& buffers) : queue_(queue), buffers_(buffers) {}

  void watch(std::span<const Region> regions) { host_.watch({regions.begin(), regions.end()}); }

  // GPUs' drivers report their first level of cache, if any, so this assumes a large last one.
  std::size_t cache_bytes() const override {
    constexpr cl_ulong kLargeCache = 256 << 20;
    const auto limit = [&](cl_device_info what) {
      return opencl_device_value<cl_ulong>(queue_.device(), what);
    };
    return std::min(std::max(kLargeCache, limit(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)),
                    limit(CL_DEVICE_GLOBAL_MEM_SIZE) / 8);
  }

  void flush_cache(std::size_t bytes) override {
    if (queue_.is_cpu()) {
      host_.flush_cache(bytes);
      return;
    }
    if (!flush_target_) flush_target_ = buffers_.allocate(bytes);
    queue_.fill(buffers_.find(flush_target_.get()).buffer, 0, bytes, 0);
  }

  void start(bool /*gated*/, double /*delay_seconds*/) override { queue_.start_timing(); }
  Reading stop() override { return {queue_.finish()}; }

  double tick_seconds() override {
    const auto nanoseconds =
        opencl_device_value<std::size_t>(queue_.device(), CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    return 1e-9 * static_cast<double>(std::max<std::size_t>(nanoseconds, 1));
  }

 private:
  OpenclQueue& queue_;
  OpenclBuffers& buffers_;
  HostTimer host_;
  Memory flush_target_;
};

// The host fills and compares, in mapped buffers: a device need not have the doubles and 64-bit
// atomics that would give the same verdicts.
class OpenclDevice : public Device {
 public:
  explicit OpenclDevice(const std::string& uuid) : queue_(uuid) {}

  std::unique_ptr<Program> load(const Executable& code) override {
    return load_opencl_kernel(queue_, buffers_, code);
  }

  Memory allocate(std::size_t bytes) override { return buffers_.allocate(bytes); }

  void write(std::byte* to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    const OpenclBuffers::Place place = buffers_.find(to);
    TUNEWRIGHT_CL(clEnqueueWriteBuffer, queue_.get(), place.buffer, CL_TRUE, place.offset,
                  from.size(), from.data(), 0, nullptr, nullptr);
  }

  void read(Region to, const std::byte* from) override {
    if (to.empty()) return;
    const OpenclBuffers::Place place = buffers_.find(from);
    TUNEWRIGHT_CL(clEnqueueReadBuffer, queue_.get(), place.buffer, CL_TRUE, place.offset, to.size(),
                  to.data(), 0, nullptr, nullptr);
  }

  void copy(Region to, const std::byte* from) override {
    if (to.empty()) return;
    const OpenclBuffers::Place source = buffers_.find(from), target = buffers_.find(to.data());
    cl_event event = nullptr;
    TUNEWRIGHT_CL(clEnqueueCopyBuffer, queue_.get(), source.buffer, target.buffer, source.offset,
                  target.offset, to.size(), 0, nullptr, &event);
    queue_.watch(event);
  }

  void set(Region region, unsigned char value) override {
    if (region.empty()) return;
    const OpenclBuffers::Place place = buffers_.find(region.data());
    queue_.fill(place.buffer, place.offset, region.size(), value);
  }

  void fill(std::byte* to, std::uint64_t count, const Pattern& pattern) override {
    if (count == 0) return;
    const auto mapped =
        buffers_.map(to, count * pattern.encoding.bytes, CL_MAP_WRITE_INVALIDATE_REGION);
    host_->fill(mapped.get(), count, pattern);
  }

  Mismatches compare(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                     Encoding encoding, Tolerance tolerance) override {
    if (count == 0) return {};
    return host_->compare(buffers_.map(actual, count * encoding.bytes, CL_MAP_READ).get(),
                          buffers_.map(expected, count * encoding.bytes, CL_MAP_READ).get(), count,
                          encoding, tolerance);
  }

  double magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) override {
    if (count == 0) return 0;
    return host_->magnitude(buffers_.map(elements, count * encoding.bytes, CL_MAP_READ).get(),
                            count, encoding);
  }

  void synchronize() override { queue_.finish(); }

  Timer& timer(std::span<const Region> regions) override {
    timer_.watch(regions);
    return timer_;
  }

 private:
  std::unique_ptr<Device> host_ = open_host_device();
  OpenclQueue queue_;
  OpenclBuffers buffers_{queue_, *host_};
  OpenclTimer timer_{queue_, buffers_};
};

}  // namespace

std::unique_ptr<Device> open_opencl_device(const std::string& uuid) {
  return std::make_unique<OpenclDevice>(uuid);
}

}  // namespace tunewright::inline opencl_backend
