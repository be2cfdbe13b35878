#include "tuner/worker/plain_copy.h"

#include <algorithm>

#include "tuner/judge/patterns.h"
#include "tuner/spec/spec.h"

namespace tunewright::inline worker {
namespace {

constexpr ScalarType kCopiedWord = ScalarType::u32;

class PlainCopy : public Program {
 public:
  explicit PlainCopy(Device& device) : device_(device) {}

  void launch(const Call& call, std::span<void*> slots) override {
    const auto address = [&](std::size_t i) { return *static_cast<std::byte**>(slots[i]); };
    device_.plain_copy({address(0), call.arguments[0].count.value_or(0) * info(kCopiedWord).bytes},
                       address(1));
  }

 private:
  Device& device_;
};

}  // namespace

Case plain_copy_case(std::uint64_t bytes, const Spec& timed_like) {
  const std::uint64_t words = std::max<std::uint64_t>(bytes / 2 / info(kCopiedWord).bytes, 1);
  const std::string name = "a copy of " + std::to_string(bytes) + " bytes";
  const Timeouts usual;
  Case test{.workload = name,
            .label = name,
            .cold = timed_like.cold_cache,
            .in_graph = timed_like.in_graph,
            .run_seconds = usual.run_seconds,
            .oracle_seconds = usual.reference_seconds,
            .call_key = name};
  test.call.code.form = Executable::Form::plain_copy;
  test.call.arguments = {{.name = "to",
                          .type = kCopiedWord,
                          .role = Role::out,
                          .count = words,
                          .content = poison_pattern(kCopiedWord, 0)},
                         {.name = "from",
                          .type = kCopiedWord,
                          .role = Role::in,
                          .count = words,
                          .content = uniform_pattern(kCopiedWord, 1)}};
  return test;
}

std::unique_ptr<Program> plain_copy_program(Device& device) {
  return std::make_unique<PlainCopy>(device);
}

}  // namespace tunewright::inline worker
