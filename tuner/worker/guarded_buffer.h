#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuner/device/device.h"

namespace tunewright::inline worker {

// An argument's memory, between two guard bands, with a copy of its input to restore and check.
class GuardedBuffer {
 public:
  static constexpr std::size_t kFrontGuardBytes = 4096, kRearGuardBytes = 32768;

  explicit GuardedBuffer(Device& device) : device_(&device) {}

  // Its part of a Layout.
  struct Place {
    std::size_t alignment = 0;
    std::size_t offset = 0;  // from a multiple of 256
    Layout::PageEdge page_edge = Layout::PageEdge::none;
    int generation = 0;

    bool operator==(const Place&) const = default;
  };

  // Does nothing if the buffer already is so. The address stays unless it has to grow or move.
  // A buffer on the host copies the input of `twin` if that is the same, which is quicker than a
  // fill.
  void configure(const BoundArgument& argument, std::uint64_t count, const Place& place,
                 const GuardedBuffer* twin = nullptr);

  Region data() const { return {memory_.get() + front_bytes_, bytes()}; }
  std::uint64_t count() const { return count_; }
  const BoundArgument& argument() const { return argument_; }

  // In place of its fill. Does nothing if it already has the input of this origin.
  void replace_input(std::span<const std::byte> on_host, const std::string& origin);

  void restore_inout() const;

  // Overwrites an `out` or scratch buffer with what no launch should leave there.
  void poison() const;

  // A write outside the buffer, or into an `in` buffer.
  std::optional<std::string> find_damage() const;

 private:
  std::size_t bytes() const { return count_ * info(argument_.type).bytes; }
  void allocate();
  Region front_guard() const;
  Region rear_guard() const;
  void load_input(const GuardedBuffer* twin);
  void make_guards();
  std::optional<std::string> find_guard_damage() const;

  Device* device_;
  BoundArgument argument_;
  std::uint64_t count_ = 0;
  std::size_t capacity_ = 0;
  Place place_;
  std::size_t front_bytes_ = 0, rear_bytes_ = 0;  // of the allocation, around `capacity_`
  Memory memory_;
  Memory input_;
  std::string input_origin_;       // empty for the fill
  std::vector<std::byte> guards_;  // front, then rear
};

// Compares elements of the type as bits.
Encoding bitwise(ScalarType type);

}  // namespace tunewright::inline worker
