#include "tuner/worker/guarded_buffer.h"

#include <fmt/core.h>

#include <algorithm>

#include "tuner/backends/npy.h"
#include "tuner/judge/patterns.h"

namespace tunewright {

Encoding bitwise(ScalarType type) { return {static_cast<int>(info(type).bytes)}; }

void GuardedBuffer::configure(const BoundArgument& argument, std::uint64_t count) {
  const bool same_type = memory_ && argument.type == argument_.type;
  const bool unchanged = same_type && count == count_;
  argument_ = argument;
  if (unchanged) return;

  count_ = count;
  input_origin_.clear();
  if (!memory_ || bytes() > capacity_) {
    memory_ = input_ = nullptr;
    if (has_input()) input_ = device_->allocate_copy(bytes());
    memory_ = device_->allocate(kFrontGuardBytes + bytes() + kRearGuardBytes);
    capacity_ = bytes();
  }
  if (!same_type) make_guards();
  const std::span<const std::byte> guards = guards_;
  device_->write(memory_.get(), guards.first(kFrontGuardBytes));
  device_->write(data().data() + bytes(), guards.subspan(kFrontGuardBytes));
  if (has_input()) {
    load_input();
  } else {
    device_->set(data(), 0xa5);  // so that no sample pays for touching a page first
  }
}

void GuardedBuffer::make_guards() {
  // Each buffer has its own, or copying one buffer's guard to another's would go unseen.
  const Pattern pattern = guard_pattern(argument_.type, std::hash<std::string>()(argument_.name));
  guards_.resize(kFrontGuardBytes + kRearGuardBytes);
  for (std::size_t i = 0; i < guards_.size() / pattern.encoding.bytes; ++i) {
    store_element(guards_.data(), i, pattern.encoding.bytes, element_of(pattern, i));
  }
}

void GuardedBuffer::load_input() {
  if (argument_.file.empty()) {
    device_->fill(input_.get(), count_, argument_.content);
  } else {
    std::vector<std::byte> content = read_npy(argument_.file, argument_.type);
    content.resize(bytes());
    device_->write(input_.get(), content);
  }
  device_->copy(data(), input_.get());
}

void GuardedBuffer::replace_input(std::span<const std::byte> on_host, const std::string& origin) {
  if (!has_input() || origin == input_origin_) return;
  device_->write(input_.get(), on_host);
  device_->copy(data(), input_.get());
  input_origin_ = origin;
}

void GuardedBuffer::restore_inout() const {
  if (argument_.role == Role::inout) device_->copy(data(), input_.get());
}

void GuardedBuffer::poison() const {
  if (argument_.role == Role::scratch) device_->set(data(), 0xff);
  if (argument_.role == Role::out) device_->fill(data().data(), count_, argument_.content);
}

std::optional<std::string> GuardedBuffer::find_guard_damage() const {
  std::vector<std::byte> found(guards_.size());
  device_->read(Region(found).first(kFrontGuardBytes), memory_.get());
  device_->read(Region(found).subspan(kFrontGuardBytes), data().data() + bytes());
  if (found == guards_) return std::nullopt;
  const std::size_t offset = std::ranges::mismatch(found, guards_).in1 - found.begin();
  const std::size_t width = info(argument_.type).bytes;
  if (offset < kFrontGuardBytes) {
    return fmt::format("it wrote before the start of '{0}', at {0}[-{1}]", argument_.name,
                       (kFrontGuardBytes - offset + width - 1) / width);
  }
  return fmt::format("it wrote past the end of '{0}', at {0}[{1}]", argument_.name,
                     count_ + (offset - kFrontGuardBytes) / width);
}

std::optional<std::string> GuardedBuffer::find_damage() const {
  if (auto damage = find_guard_damage()) return damage;
  if (argument_.role != Role::in) return std::nullopt;
  const Mismatches changed =
      device_->compare(data().data(), input_.get(), count_, bitwise(argument_.type), {});
  if (changed.count == 0) return std::nullopt;
  return fmt::format("it changed its input {}[{}]; if it may, use `role: inout`", argument_.name,
                     changed.first);
}

}  // namespace tunewright
