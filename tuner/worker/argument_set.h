#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tuner/worker/guarded_buffer.h"

namespace tunewright::inline worker {

// The buffers and scalars of a workload, laid out for one call at a time.
class ArgumentSet {
 public:
  // One on the host may take its inputs from `twin`, which must then outlive it.
  explicit ArgumentSet(Device& device, const ArgumentSet* twin = nullptr)
      : device_(device), twin_(twin) {}

  // Resizes what differs from the last call. This may run `program`, to ask for its scratch size.
  void bind(const Call& call, Program& program, const Layout& layout = {});

  // Frees the buffers, which the next bind() makes anew.
  void release() { buffers_.clear(); }

  // Gives its inputs the content of the buffers of the same names in `on_host`.
  void replace_inputs(const ArgumentSet& on_host, const std::string& origin);

  // The untimed steps before a launch: `reset` also poisons the outputs.
  void restore() const;
  void reset() const;

  // Zeroes what asks for it, and launches the bound call. Like a generated launcher, it skips an
  // empty grid. `moved` gives other addresses to some buffers, by their position.
  void launch(const std::map<std::size_t, std::byte*>& moved = {});

  std::optional<std::string> find_damage() const;

  // Nothing at a scalar's position.
  const std::vector<std::optional<GuardedBuffer>>& buffers() const { return buffers_; }
  const GuardedBuffer* find(const std::string& name) const;
  std::vector<Region> regions() const;

 private:
  void configure(std::size_t argument, std::uint64_t count);
  void point_slots();
  void query_sizes();
  void find_constants();

  Device& device_;
  const ArgumentSet* twin_;
  Call call_;
  Layout layout_;
  Program* program_ = nullptr;
  std::vector<std::optional<GuardedBuffer>> buffers_;
  // What the slots point to: values or an address, then for host functions a count of elements.
  std::vector<std::vector<std::uint64_t>> words_;
  std::vector<void*> slots_;
  std::vector<std::pair<Region, const std::byte*>> constants_;  // to, from
};

}  // namespace tunewright::inline worker
