#include "tuner/worker/argument_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace tunewright::inline worker {
namespace {

static_assert(std::endian::native == std::endian::little, "a scalar lies at the start of its word");

bool is_queried(const BoundArgument& argument) { return argument.sized && !argument.count; }

bool has_empty_grid(const Call& call) {
  return !call.shapes.empty() && std::ranges::min(call.shapes[0].grid) == 0;
}

std::uint64_t address_of(const GuardedBuffer& buffer) {
  return reinterpret_cast<std::uintptr_t>(buffer.data().data());
}

std::vector<std::uint64_t> lanes_in_a_row(const BoundArgument& argument) {
  const std::size_t width = info(argument.type).bytes;
  std::vector<std::uint64_t> words(argument.more_bits.size() + 1);
  words[0] = argument.bits;
  for (std::size_t i = 0; i < argument.more_bits.size(); ++i)
    std::memcpy(reinterpret_cast<std::byte*>(words.data()) + (i + 1) * width,
                &argument.more_bits[i], width);
  return words;
}

}  // namespace

void ArgumentSet::bind(const Call& call, Program& program, const Layout& layout) {
  call_ = call;
  layout_ = layout;
  program_ = &program;
  buffers_.resize(call.arguments.size());
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const BoundArgument& argument = call.arguments[i];
    if (argument.role != Role::scalar && !buffers_[i]) buffers_[i].emplace(device_);
    if (argument.count) configure(i, *argument.count);
  }
  point_slots();
  if (!has_empty_grid(call)) program.prepare(call);
  if (std::ranges::any_of(call.arguments, is_queried)) query_sizes();
  find_constants();
}

// Scratch is the variant's own need. The other buffers are the workload's.
void ArgumentSet::configure(std::size_t argument, std::uint64_t count) {
  try {
    if (count >> 48 != 0) throw OutOfMemory(count);
    // Each buffer gets another odd multiple, since code may assume that all are off by the same.
    const std::size_t alignment = layout_.alignments.empty() ? 0 : layout_.alignments[argument];
    const std::size_t earlier = std::ranges::count_if(
        std::span(buffers_).first(argument), [](const auto& buffer) { return buffer.has_value(); });
    buffers_[argument]->configure(
        call_.arguments[argument], count,
        {alignment, alignment * (2 * earlier + 1) % 256, layout_.page_edge, layout_.generation},
        twin_ != nullptr ? twin_->find(call_.arguments[argument].name) : nullptr);
  } catch (const OutOfMemory& error) {
    if (call_.arguments[argument].role != Role::scratch) throw;
    throw VariantOutOfMemory(std::string("for its scratch, ") + error.what());
  }
}

// A queried buffer starts as a null pointer and a size of 0.
void ArgumentSet::point_slots() {
  words_.clear();
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const BoundArgument& argument = call_.arguments[i];
    const std::uint64_t count = argument.count.value_or(0);
    words_.push_back({argument.count ? address_of(*buffers_[i]) : argument.bits, count});
    if (!argument.more_bits.empty()) words_.back() = lanes_in_a_row(argument);
    if (argument.sized) words_.push_back({count});
  }
  slots_.clear();
  for (auto& word : words_) slots_.push_back(word.data());
}

void ArgumentSet::query_sizes() {
  program_->launch(call_, slots_);
  for (std::size_t i = 0, word = 0; i < buffers_.size(); ++i, ++word) {
    if (!is_queried(call_.arguments[i])) continue;
    configure(i, words_[word + 1][0]);
    words_[word++][0] = address_of(*buffers_[i]);
  }
}

void ArgumentSet::find_constants() {
  constants_.clear();
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (!call_.arguments[i].constant) continue;
    const Region from = buffers_[i]->data(), to = program_->constant(constants_.size());
    if (from.size() > to.size()) {
      throw VariantFailure(Status::launch_failed,
                           fmt::format("'{}' has {} bytes, but its __constant__ symbol holds {}",
                                       call_.arguments[i].name, from.size(), to.size()));
    }
    constants_.emplace_back(to.first(from.size()), from.data());
  }
}

void ArgumentSet::replace_inputs(const ArgumentSet& on_host, const std::string& origin) {
  for (auto& buffer : buffers_) {
    const GuardedBuffer* made = buffer ? on_host.find(buffer->argument().name) : nullptr;
    if (made != nullptr) buffer->replace_input(made->data(), origin);
  }
}

void ArgumentSet::restore() const {
  for (const auto& buffer : buffers_) {
    if (buffer) buffer->restore_inout();
  }
  // Every time: the variants of a batch, and all workloads, share the symbols.
  for (const auto& [to, from] : constants_) device_.copy(to, from);
}

void ArgumentSet::reset() const {
  for (const auto& buffer : buffers_) {
    if (buffer) buffer->poison();
  }
  restore();
}

void ArgumentSet::launch(const std::map<std::size_t, std::byte*>& moved) {
  for (const auto& buffer : buffers_) {
    if (buffer && buffer->argument().clear) device_.set(buffer->data(), 0);
  }
  if (has_empty_grid(call_)) return;
  if (moved.empty()) return program_->launch(call_, slots_);
  std::vector<void*> slots = slots_;
  for (const auto& [position, address] : moved) {
    const std::size_t sizes_before =
        std::ranges::count_if(std::span(call_.arguments).first(position), &BoundArgument::sized);
    slots[position + sizes_before] = const_cast<void*>(static_cast<const void*>(&address));
  }
  program_->launch(call_, slots);
}

std::optional<std::string> ArgumentSet::find_damage() const {
  for (const auto& buffer : buffers_) {
    if (auto damage = buffer ? buffer->find_damage() : std::nullopt) return damage;
  }
  return std::nullopt;
}

const GuardedBuffer* ArgumentSet::find(const std::string& name) const {
  for (const auto& buffer : buffers_) {
    if (buffer && buffer->argument().name == name) return &*buffer;
  }
  return nullptr;
}

std::vector<Region> ArgumentSet::regions() const {
  std::vector<Region> regions;
  for (const auto& buffer : buffers_) {
    if (buffer) regions.push_back(buffer->data());
  }
  return regions;
}

}  // namespace tunewright::inline worker
