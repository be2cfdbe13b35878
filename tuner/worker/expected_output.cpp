#include "tuner/worker/expected_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/judge/patterns.h"
#include "tuner/support/errors.h"

namespace tunewright::inline worker {

ExpectedOutput::ExpectedOutput(Device& device, ScalarType type, std::uint64_t count)
    : device_(&device),
      type_(type),
      count_(count),
      memory_(device.allocate_copy(count * info(type).bytes)) {}

ExpectedOutput::ExpectedOutput(Device& device, const GuardedBuffer& buffer)
    : ExpectedOutput(device, buffer.argument().type, buffer.count()) {
  device.copy({memory_.get(), buffer.data().size()}, buffer.data().data());
  measure_magnitude();
}

ExpectedOutput::ExpectedOutput(Device& device, ScalarType type, std::span<const std::byte> on_host)
    : ExpectedOutput(device, type, on_host.size() / info(type).bytes) {
  device.write(memory_.get(), on_host);
  measure_magnitude();
}

void ExpectedOutput::measure_magnitude() {
  magnitude_ = device_->magnitude(memory_.get(), count_, encoding_of(type_));
}

// A stated tolerance stands alone: `{absolute: 0.1}` has no relative term.
Tolerance ExpectedOutput::tolerance_for(const BoundArgument& argument) const {
  Tolerance tolerance = argument.relative_tolerance || argument.absolute_tolerance
                            ? Tolerance{argument.relative_tolerance.value_or(0),
                                        argument.absolute_tolerance.value_or(0)}
                            : default_tolerance(type_, magnitude_);
  tolerance.of_complex_numbers = argument.is_complex;
  return tolerance;
}

std::uint64_t ExpectedOutput::element_at(const std::byte* elements, std::uint64_t index) const {
  std::uint64_t bits = 0;
  device_->read(std::as_writable_bytes(std::span(&bits, 1)).first(info(type_).bytes),
                elements + index * info(type_).bytes);
  return bits;
}

std::uint64_t ExpectedOutput::count_equal_bitwise(const GuardedBuffer& buffer) const {
  return count_ -
         device_->compare(buffer.data().data(), memory_.get(), count_, bitwise(type_), {}).count;
}

bool ExpectedOutput::is_uniform() const {
  return count_ <= 1 || device_->compare(memory_.get() + info(type_).bytes, memory_.get(),
                                         count_ - 1, bitwise(type_), {})
                                .count == 0;
}

bool ExpectedOutput::lets_zeros_pass(const BoundArgument& argument) const {
  const Tolerance tolerance = tolerance_for(argument);
  return magnitude_ > 0 && magnitude_ <= tolerance.absolute + tolerance.relative * magnitude_;
}

void ExpectedOutput::require_type_of(const BoundArgument& argument) const {
  if (argument.type != type_) {
    throw InputError("the type of '" + argument.name + "' depends on a parameter, so the default " +
                     "cannot show what it should hold; give a 'reference'");
  }
}

Mismatches ExpectedOutput::compare(const GuardedBuffer& buffer, Tolerance tolerance) const {
  return device_->compare(buffer.data().data(), memory_.get(), std::min(count_, buffer.count()),
                          encoding_of(type_), tolerance);
}

bool ExpectedOutput::matches(const GuardedBuffer& buffer) const {
  require_type_of(buffer.argument());
  return compare(buffer, tolerance_for(buffer.argument())).count == 0;
}

void ExpectedOutput::report_mismatch(const GuardedBuffer& buffer) const {
  const BoundArgument& argument = buffer.argument();
  const std::uint64_t count = std::min(count_, buffer.count());
  const Mismatches found = compare(buffer, tolerance_for(argument));
  const std::uint64_t actual = element_at(buffer.data().data(), found.first);
  const std::uint64_t expected = element_at(memory_.get(), found.first);
  const auto is_poison = [&](std::uint64_t bits) {
    const std::uint64_t mask = low_bits(8 * encoding_of(type_).bytes);
    return argument.role == Role::out && bits == (element_of(argument.content, found.first) & mask);
  };
  const Tolerance usual = default_tolerance(type_, magnitude_);
  const bool is_close = info(type_).is_float &&
                        compare(buffer, {0, std::sqrt(usual.relative) * magnitude_}).count == 0;
  const std::string cause = fmt::format(
      "{} {}, but should {} ({} of {} elements differ)", argument.describe_scalar(found.first),
      is_poison(actual) ? "was not written" : "is " + element_text(actual, type_),
      is_poison(expected) ? "stay unwritten" : "be " + element_text(expected, type_), found.count,
      count);
  if (is_close) throw CloseMismatch(cause + "; if rounding explains that, state a 'tolerance'");
  throw VariantFailure(Status::wrong_result, cause);
}

}  // namespace tunewright::inline worker
