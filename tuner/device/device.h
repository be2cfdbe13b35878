// A device as its worker drives it. Work may be queued: only read() and synchronize() must wait.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "tuner/device/call.h"
#include "tuner/device/timer.h"
#include "tuner/judge/status.h"

namespace tunewright::inline device {

// In the device's address space.
using Memory = std::shared_ptr<std::byte>;
using Region = std::span<std::byte>;

class OutOfMemory : public std::runtime_error {
 public:
  explicit OutOfMemory(std::size_t bytes)
      : std::runtime_error("the device has no room for " + std::to_string(bytes) + " more bytes") {}
};

// A loaded variant. Throws VariantFailure where it is refused.
class Program {
 public:
  virtual ~Program() = default;

  // Settles what need not be repeated for every launch, and would else be timed.
  virtual void prepare(const Call& /*call*/) {}

  // Where the call's `index`th buffer in constant memory goes.
  virtual Region constant(std::size_t /*index*/) { return {}; }

  // A slot points to each argument's value; a queried buffer has a second one, for its size.
  virtual void launch(const Call& call, std::span<void*> slots) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual std::unique_ptr<Program> load(const Executable& code) = 0;

  virtual Memory allocate(std::size_t bytes) = 0;
  // For the tuner's own copies of inputs and expected outputs, which no variant sees. A device that
  // can reach the host's memory keeps them there when told to, which is slower but leaves room.
  virtual Memory allocate_copy(std::size_t bytes) { return allocate(bytes); }
  virtual void keep_copies_on_host(bool /*on_host*/) {}

  virtual void write(std::byte* to, std::span<const std::byte> from) = 0;
  virtual void read(std::span<std::byte> to, const std::byte* from) = 0;
  virtual void copy(Region to, const std::byte* from) = 0;
  // The copy that a program would make, which `bench` times.
  virtual void plain_copy(Region to, const std::byte* from) { copy(to, from); }
  virtual void set(Region region, unsigned char value) = 0;

  virtual void fill(std::byte* to, std::uint64_t count, const Pattern& pattern) = 0;
  virtual Mismatches compare(const std::byte* actual, const std::byte* expected,
                             std::uint64_t count, Encoding encoding, Tolerance tolerance) = 0;
  // The largest finite one.
  virtual double magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) = 0;

  // Records what `work` queues as a graph, without running it. The result queues that graph. Only
  // for back ends with `has_graphs`. Throws VariantFailure for work that cannot be recorded.
  virtual std::function<void()> record_graph(const std::function<void()>& /*work*/) { return {}; }

  // Throws VariantFailure for a fault.
  virtual void synchronize() = 0;

  // For work on these regions.
  virtual Timer& timer(std::span<const Region> regions) = 0;
};

}  // namespace tunewright::inline device
