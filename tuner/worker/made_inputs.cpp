#include "tuner/worker/made_inputs.h"

#include <algorithm>

#include "tuner/device/profiler_range.h"

namespace tunewright::inline worker {

void MadeInputs::make(const std::optional<Setup>& setup) {
  if (!setup) return;
  if (const auto found = std::ranges::find(recent_, setup->key, &Made::key);
      found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
    return;
  }
  // A setup that reads a parameter has other inputs for each side of a duel.
  constexpr std::size_t kKept = 2;
  if (recent_.size() == kKept) recent_.pop_back();

  const ProfilerRange range("setup");
  const std::unique_ptr<Program> program = host_.load(setup->call.code);
  ArgumentSet buffers(host_);
  buffers.bind(setup->call, *program);
  buffers.launch();
  if (const auto damage = buffers.find_damage())
    throw VariantFailure(Status::wrong_result, *damage);
  recent_.push_front({setup->key, std::move(buffers)});
}

void MadeInputs::give_to(ArgumentSet& arguments) const {
  if (!recent_.empty()) arguments.replace_inputs(recent_.front().buffers, recent_.front().key);
}

}  // namespace tunewright::inline worker
