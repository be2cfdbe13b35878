// The parts of a draft, which the functions below add in their order.
#pragma once

#include <algorithm>

#include "tuner/draft/indices.h"
#include "tuner/draft/name_hints.h"

namespace tunewright::draft {

// A parameter or an axis.
struct Setting {
  std::string name, why;
  Hint hint = Hint::none;
  Tokens values;      // a size has none until the buffers are known
  std::string usual;  // the default
};

// A line of YAML, and its comment.
struct Line {
  std::string text, why;
};

struct Guesses {
  const Declarations& source;
  const Function& function;
  std::string backend;
  Tokens reached;  // the function's text, with that of all that it uses
  std::vector<Setting> parameters, axes;
  Tokens template_arguments, defines, to_do;
  std::map<std::string, std::string> type_axes;  // by the source's name for the type
  std::vector<Line> constraints, launch, arguments;
  std::map<std::string, std::string>
      limits;    // of built-in and other variables, as the spec writes them
  Tokens sizes;  // of buffers

  bool has_name(const std::string& name) const {
    return std::ranges::count(parameters, name, &Setting::name) +
               std::ranges::count(axes, name, &Setting::name) !=
           0;
  }
  // Under a name like `name` that is still free. A size or a window becomes an axis.
  Setting& add(std::string name, Hint hint, std::optional<std::int64_t> in_source,
               const std::string& why);
  // Empty for a type that a spec cannot pass.
  std::string type_of(const Variable& resolved) const;
  // The product of the sizes, for a buffer of which nothing is known. It adds an axis if there is
  // none.
  std::string whole_problem();
};

// `macros` have the values that are worth trying, the source's first. One with none is not defined
// at all.
using TunableMacros = std::vector<std::pair<std::string, std::vector<std::int64_t>>>;

// Parameters and axes, from template parameters, macros and integer arguments. Returns the
// function's body in the form that Indices takes.
Tokens guess_settings(Guesses& guesses, const TunableMacros& macros);
void guess_launch(Guesses& guesses, Indices& indices);
void guess_arguments(Guesses& guesses, Indices& indices);

}  // namespace tunewright::draft
