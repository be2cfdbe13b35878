#include "bench/operands.h"

namespace tunewright::bench {

Operands::Operands(Device& device, const Problem& problem) : device_(device), problem_(problem) {
  for (const Buffer& buffer : problem.buffers) {
    const bool is_overwritten = buffer.role == Role::inout;
    memory_.push_back(device.allocate(buffer.bytes()));
    originals_.push_back(is_overwritten ? device.allocate(buffer.bytes()) : nullptr);
    if (buffer.role == Role::out) continue;
    device.fill((is_overwritten ? originals_ : memory_).back().get(), buffer.count, buffer.pattern);
  }
}

void Operands::poison_outputs() {
  for (std::size_t i = 0; i < memory_.size(); ++i) {
    const Buffer& buffer = problem_.buffers[i];
    if (buffer.role == Role::out) device_.fill(data(i), buffer.count, buffer.pattern);
  }
}

void Operands::restore(bool in_place) {
  for (std::size_t i = 0; i < memory_.size(); ++i) {
    const Buffer& buffer = problem_.buffers[i];
    if (buffer.role == Role::inout) device_.copy(data(i), originals_[i].get(), buffer.bytes());
    if (buffer.role == Role::out && in_place) device_.copy(data(i), data(i - 1), buffer.bytes());
  }
}

double Operands::input(std::size_t buffer, std::int64_t index) const {
  const Pattern& pattern = problem_.buffers[buffer].pattern;
  return decode(element_of(pattern, index) & low_bits(8 * pattern.encoding.bytes),
                pattern.encoding);
}

}  // namespace tunewright::bench
