#include "tuner/worker/guarded_buffer.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "tuner/device/npy.h"
#include "tuner/judge/patterns.h"

namespace tunewright::inline worker {

Encoding bitwise(ScalarType type) { return {static_cast<int>(info(type).bytes)}; }

void GuardedBuffer::configure(const BoundArgument& argument, std::uint64_t count,
                              const Place& place, const GuardedBuffer* twin) {
  const bool same_type = memory_ && argument.type == argument_.type;
  const bool same_size = same_type && count == count_;
  const bool same_input =
      same_size && (!argument.has_input() || have_same_content(argument, argument_));
  const bool moves = place != place_ || (!same_size && place.page_edge != Layout::PageEdge::none);
  // Freed memory may stay readable, and code that kept the old address must not find its data
  // there.
  if (memory_ && place.generation != place_.generation) device_->set(data(), 0x5a);
  argument_ = argument;
  if (same_input && !moves) return;

  count_ = count;
  place_ = place;
  if (!memory_ || bytes() > capacity_) memory_ = nullptr;
  if (!same_size) input_ = nullptr;
  if (!input_ && argument.has_input()) input_ = device_->allocate_copy(bytes());
  if (!memory_ || moves) allocate();
  if (!same_type) make_guards();
  const std::span<const std::byte> guards = guards_;
  device_->write(front_guard().data(), guards.first(front_guard().size()));
  device_->write(rear_guard().data(), guards.subspan(kFrontGuardBytes, rear_guard().size()));
  if (!same_input && argument.has_input()) load_input(twin);
  if (argument.has_input()) {
    device_->copy(data(), input_.get());
  } else {
    device_->set(data(), 0xa5);  // so that no sample pays for touching a page first
  }
}

// Any memory that it had is freed only afterwards, so that the address is another.
void GuardedBuffer::allocate() {
  const bool is_input = argument_.has_input();
  front_bytes_ = kFrontGuardBytes + place_.offset;
  rear_bytes_ = kRearGuardBytes;
  if (is_input && place_.page_edge == Layout::PageEdge::before_inputs) front_bytes_ = 0;
  if (is_input && place_.page_edge == Layout::PageEdge::after_inputs) {
    const auto round_up = [](std::size_t size, std::size_t step) {
      return (size + step - 1) / step * step;
    };
    rear_bytes_ = round_up(bytes(), place_.alignment != 0 ? place_.alignment : 256) - bytes();
    const std::size_t used = bytes() + rear_bytes_;
    front_bytes_ = round_up(kFrontGuardBytes + used, ::sysconf(_SC_PAGESIZE)) - used;
  }
  memory_ = device_->allocate(front_bytes_ + bytes() + rear_bytes_);
  capacity_ = bytes();
}

Region GuardedBuffer::front_guard() const {
  const std::size_t size = std::min(front_bytes_, kFrontGuardBytes);
  return {data().data() - size, size};
}

Region GuardedBuffer::rear_guard() const { return {data().data() + bytes(), rear_bytes_}; }

void GuardedBuffer::make_guards() {
  // Each buffer has its own, or copying one buffer's guard to another's would go unseen.
  const Pattern pattern = guard_pattern(argument_.type, std::hash<std::string>()(argument_.name));
  guards_.resize(kFrontGuardBytes + kRearGuardBytes);
  for (std::size_t i = 0; i < guards_.size() / pattern.encoding.bytes; ++i) {
    store_element(guards_.data(), i, pattern.encoding.bytes, element_of(pattern, i));
  }
}

void GuardedBuffer::load_input(const GuardedBuffer* twin) {
  input_origin_.clear();
  if (twin != nullptr && twin->input_origin_.empty() && twin->count_ == count_ &&
      twin->argument_.type == argument_.type && have_same_content(twin->argument_, argument_)) {
    twin->device_->read({input_.get(), bytes()}, twin->input_.get());
    return;
  }
  const std::filesystem::path& file =
      argument_.captured.empty() ? argument_.file : argument_.captured;
  if (file.empty()) {
    device_->fill(input_.get(), count_, argument_.content);
  } else {
    std::vector<std::byte> content = read_npy(file, argument_.type);
    content.resize(bytes());
    device_->write(input_.get(), content);
  }
  const std::size_t width = info(argument_.type).bytes;
  for (const auto& [index, bits] : argument_.outliers)
    device_->write(input_.get() + index * width, std::as_bytes(std::span(&bits, 1)).first(width));
}

void GuardedBuffer::replace_input(std::span<const std::byte> on_host, const std::string& origin) {
  if (!argument_.has_input() || !argument_.captured.empty() || origin == input_origin_) return;
  device_->write(input_.get(), on_host);
  device_->copy(data(), input_.get());
  input_origin_ = origin;
}

void GuardedBuffer::restore_inout() const {
  if (argument_.role == Role::inout) device_->copy(data(), input_.get());
}

void GuardedBuffer::poison() const {
  if (argument_.role == Role::scratch) device_->set(data(), argument_.content.first & 0xff);
  if (argument_.role == Role::out) device_->fill(data().data(), count_, argument_.content);
}

std::optional<std::string> GuardedBuffer::find_guard_damage() const {
  std::vector<std::byte> found = guards_;
  device_->read(Region(found).first(front_guard().size()), front_guard().data());
  device_->read(Region(found).subspan(kFrontGuardBytes, rear_guard().size()), rear_guard().data());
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
  return fmt::format("it changed its input {}; if it may, use `role: inout`",
                     argument_.describe_scalar(changed.first));
}

}  // namespace tunewright::inline worker
