#include "tuner/worker/expectation.h"

#include <algorithm>

namespace tunewright::inline worker {
namespace {

bool verifier_takes(const Case& test, const std::string& name) {
  return test.verifier && std::ranges::count(test.verifier->arguments, name, &BoundArgument::name);
}

bool may_stand_for(const Expectation& known, const Call& oracle) {
  const auto is_alike = [&](const BoundArgument& a, const BoundArgument& b) {
    const bool content_counts = a.has_input() || known.has_poison;
    return a.role == Role::scalar ||
           (a.count == b.count && a.type == b.type && (!content_counts || have_same_content(a, b)));
  };
  return known.oracle.code.file == oracle.code.file &&
         known.oracle.code.symbol == oracle.code.symbol &&
         std::ranges::equal(known.oracle.arguments, oracle.arguments, is_alike);
}

}  // namespace

void Expectation::look_for_poison(const ArgumentSet& poisoned, bool must_write) {
  bool wrote = false, has_out_buffer = false;
  for (const auto& [name, output] : outputs) {
    const GuardedBuffer& buffer = *poisoned.find(name);
    const std::uint64_t untouched = output.count_equal_bitwise(buffer);
    const bool is_poisoned = buffer.argument().role == Role::out;
    wrote |= untouched < output.count();
    has_out_buffer |= is_poisoned && buffer.count() > 0;
    has_poison |= is_poisoned && untouched > 0;
  }
  if (wrote || !has_out_buffer || !must_write) return;
  throw VariantFailure(Status::wrong_result,
                       "it wrote no output; if it adds to one, give that `role: inout` or "
                       "`clear: true`");
}

const GuardedBuffer* Expectation::find_mismatch(const Case& test,
                                                const ArgumentSet& launched) const {
  for (const BoundArgument& argument : test.call.arguments) {
    const auto output = outputs.find(argument.name);
    if (output == outputs.end() || verifier_takes(test, argument.name)) continue;
    const GuardedBuffer* buffer = launched.find(argument.name);
    if (!output->second.matches(*buffer)) return buffer;
  }
  return nullptr;
}

std::vector<OutputTraits> Expectation::contrast(const Case& test,
                                                const ArgumentSet& launched) const {
  std::vector<OutputTraits> traits;
  for (const auto& [name, output] : outputs) {
    if (output.count() == 0 || verifier_takes(test, name)) continue;
    const GuardedBuffer& buffer = *launched.find(name);
    traits.push_back({name, !output.matches(buffer), output.is_blank(), output.is_uniform(),
                      output.lets_zeros_pass(buffer.argument())});
  }
  return traits;
}

const Expectation* find_expectation(const std::list<Expectation>& known, const Case& test) {
  auto found = std::ranges::find(known, test.oracle_key, &Expectation::key);
  if (found == known.end() && test.oracle && !test.outputs_vary) {
    found = std::ranges::find_if(
        known, [&](const Expectation& other) { return may_stand_for(other, *test.oracle); });
  }
  return found != known.end() ? &*found : nullptr;
}

}  // namespace tunewright::inline worker
