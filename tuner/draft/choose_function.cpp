#include "tuner/draft/declarations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/draft/name_hints.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"

namespace tunewright::draft {
namespace {

using Functions = std::vector<const Function*>;

bool sounds_like_reference(const Function& function) {
  return function.kind == Function::Kind::host &&
         has_word(function.name, {"reference", "ref", "gold", "cpu", "naive"});
}

// Unless that leaves none.
template <class Predicate>
void narrow(Functions& functions, const Predicate& is_kept) {
  if (std::ranges::any_of(functions, [&](const Function* one) { return is_kept(*one); }))
    std::erase_if(functions, [&](const Function* one) { return !is_kept(*one); });
}

}  // namespace

const Function& Declarations::choose(const std::optional<std::string>& wanted,
                                     const std::string& file) const {
  Functions choices;
  for (const Function& function : functions) {
    if (function.kind != Function::Kind::device && function.name != "main")
      choices.push_back(&function);
  }
  if (choices.empty())
    throw InputError(file + " defines no kernel and no function; give the file that has its body");
  const auto is_asked_for = [&](const Function& one) {
    return one.name == wanted || one.full_name == wanted;
  };
  narrow(choices, is_asked_for);
  narrow(choices, [&](const Function& one) { return one.full_name == wanted; });
  narrow(choices, [](const Function& one) { return !one.is_in_header; });
  const auto listed = [&](std::string Function::* name) {
    Tokens names;
    for (const Function* one : choices) {
      if (!holds(names, one->*name)) names.push_back(one->*name);
    }
    return names;
  };
  if (wanted && !is_asked_for(*choices[0]))
    throw InputError(file + ": " + unknown_name("kernel", *wanted, listed(&Function::name)));
  narrow(choices, [](const Function& one) { return one.is_kernel(); });
  narrow(choices, [](const Function& one) { return !sounds_like_reference(one); });
  narrow(choices, [&](const Function& one) {
    return one.is_kernel() || std::ranges::none_of(functions, [&](const Function& other) {
             return other.name != one.name && other.name != "main" && holds(other.body, one.name);
           });
  });
  if (const Tokens names = listed(&Function::full_name); names.size() > 1) {
    throw InputError(fmt::format("{} has several {}: {}; choose one with --kernel NAME", file,
                                 choices[0]->is_kernel() ? "kernels" : "functions",
                                 fmt::join(names, ", ")));
  }
  return *choices[0];
}

const Function* Declarations::reference_for(const Function& tuned) const {
  const auto found = std::ranges::find_if(functions, [&](const Function& one) {
    return sounds_like_reference(one) && !one.parameters.empty() && one.name != tuned.name &&
           std::ranges::equal(one.parameters, tuned.parameters, {}, &Variable::name,
                              &Variable::name);
  });
  return found != functions.end() ? &*found : nullptr;
}

}  // namespace tunewright::draft
