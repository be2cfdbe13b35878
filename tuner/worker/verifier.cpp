#include "tuner/worker/verifier.h"

#include <algorithm>

#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright::inline worker {
namespace {

// Neither can be the name of an argument.
constexpr const char* kObjection = "the objection";
std::string expected_name(const std::string& output) { return "the expected " + output; }

// The slots that the wrapper reads: the verifier's arguments, what is expected of each output
// among them, and room for its objection.
Call with_expected(Call call, const ExpectedOutputs& expected) {
  constexpr std::uint64_t kLongestObjection = 2000;
  std::vector<BoundArgument> more;
  for (BoundArgument& argument : call.arguments) {
    if (!is_output(argument.role)) continue;
    argument.role = Role::out;
    argument.clear = false;
    expected.at(argument.name).require_type_of(argument);
    more.push_back({.name = expected_name(argument.name),
                    .type = argument.type,
                    .role = Role::out,
                    .count = expected.at(argument.name).count()});
  }
  more.push_back(
      {.name = kObjection, .role = Role::out, .count = kLongestObjection, .clear = true});
  call.arguments.insert(call.arguments.end(), more.begin(), more.end());
  return call;
}

}  // namespace

void Verifier::judge(const Case& test, const ArgumentSet& launched, const ExpectedOutputs& expected,
                     const MadeInputs& inputs) {
  program_ = host_.load(test.verifier->code);  // each configuration may have its own
  copies_.bind(with_expected(*test.verifier, expected), *program_);
  inputs.give_to(copies_);
  copy_outputs(launched, expected);
  const std::string outputs = digest_of_outputs(test, expected);
  if (accepted_.contains(outputs)) return;
  if (const auto objection = find_objection()) {
    throw VariantFailure(Status::wrong_result, "the verifier says: " + *objection);
  }
  accepted_.insert(outputs);
  if (known_to_object_ || !test.at_tuned_size) return;

  // `if (std::abs(a - b) > limit) return false;` lets a NaN pass, and so a kernel that does
  // nothing.
  copy_outputs(launched, expected);
  if (!poison_float_outputs(launched)) return;
  known_to_object_ = find_objection().has_value();
  if (known_to_object_) return;
  throw InputError(test.workload +
                   ": the verifier accepts outputs that were never written, and so hold NaN. Test "
                   "an error as `!(error <= limit)`, which NaN fails, and not as `error > limit`");
}

// Every time, since a verifier may sort them.
void Verifier::copy_outputs(const ArgumentSet& launched, const ExpectedOutputs& expected) {
  for (const auto& [name, output] : expected) {
    const GuardedBuffer* actual = copies_.find(name);
    if (actual == nullptr) continue;
    device_.read(actual->data(), launched.find(name)->data().data());
    output.read(copies_.find(expected_name(name))->data());
  }
}

std::string Verifier::digest_of_outputs(const Case& test, const ExpectedOutputs& expected) const {
  Hasher hasher;
  hasher.add(test.label).add(test.call_key).add(test.oracle_key);
  for (const auto& [name, output] : expected) {
    if (const GuardedBuffer* copy = copies_.find(name))
      hasher.add(digest({reinterpret_cast<const char*>(copy->data().data()), copy->data().size()}));
  }
  return hasher.finish();
}

std::optional<std::string> Verifier::find_objection() {
  try {
    copies_.launch();
  } catch (const VariantFailure& thrown) {
    return thrown.what();
  }
  if (const auto damage = copies_.find_damage()) {
    throw InputError("the verifier is at fault: " + damage->substr(0, damage->find(';')));
  }
  const std::string text = reinterpret_cast<const char*>(copies_.find(kObjection)->data().data());
  return text.empty() ? std::nullopt : std::optional(text);
}

// Whether that changed any. Integers are left alone, since a verifier may use them as indices.
bool Verifier::poison_float_outputs(const ArgumentSet& launched) {
  bool changed = false;
  for (const auto& buffer : launched.buffers()) {
    if (!buffer) continue;
    const BoundArgument& argument = buffer->argument();
    const GuardedBuffer* copy = copies_.find(argument.name);
    if (copy == nullptr || argument.role != Role::out || argument.clear ||
        !info(argument.type).is_float ||
        argument.content.first != float_poison(argument.content.encoding)) {
      continue;
    }
    const std::vector<std::byte> written(copy->data().begin(), copy->data().end());
    copy->poison();
    changed |= !std::ranges::equal(written, copy->data());
  }
  return changed;
}

}  // namespace tunewright::inline worker
