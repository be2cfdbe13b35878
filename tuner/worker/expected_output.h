#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "tuner/worker/guarded_buffer.h"

namespace tunewright::inline worker {

// What an output must hold after a launch, kept on the device.
class ExpectedOutput {
 public:
  // What `buffer` holds now.
  ExpectedOutput(Device& device, const GuardedBuffer& buffer);
  ExpectedOutput(Device& device, ScalarType type, std::span<const std::byte> on_host);

  // Where the sizes differ, as with padding that depends on a parameter, the common part counts.
  bool matches(const GuardedBuffer& buffer) const;
  // Throws VariantFailure, which says where they differ.
  [[noreturn]] void report_mismatch(const GuardedBuffer& buffer) const;

  std::uint64_t count_equal_bitwise(const GuardedBuffer& buffer) const;

  // Throws InputError unless it can stand for that argument.
  void require_type_of(const BoundArgument& argument) const;

  // Whether it has nothing but zeros, NaNs and infinities, which wrong code gives too.
  bool is_blank() const { return magnitude_ == 0; }

  bool is_uniform() const;
  // Whether a buffer of zeros would pass, though it is not blank.
  bool lets_zeros_pass(const BoundArgument& argument) const;

  std::uint64_t count() const { return count_; }
  void read(Region on_host) const { device_->read(on_host, memory_.get()); }

 private:
  ExpectedOutput(Device& device, ScalarType type, std::uint64_t count);
  void measure_magnitude();
  Mismatches compare(const GuardedBuffer& buffer, Tolerance tolerance) const;
  Tolerance tolerance_for(const BoundArgument& argument) const;
  std::uint64_t element_at(const std::byte* elements, std::uint64_t index) const;

  Device* device_;
  ScalarType type_;
  std::uint64_t count_;
  Memory memory_;
  double magnitude_ = 0;
};

using ExpectedOutputs = std::map<std::string, ExpectedOutput>;  // by name

}  // namespace tunewright::inline worker
