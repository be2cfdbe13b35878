// From the configurations of the generated header to contenders.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "bench/problems/problems.h"
#include "bench/selection.h"
#include "bench/suite.h"
#include "tunings.hpp"

// " block=256", read from the type that is launched.
#define TUNEWRIGHT_PARAMETER(Config, name) \
  (" " #name "=" + ::tunewright::bench::parameter_text(Config::name))

namespace tunewright::bench {

inline std::string parameter_text(bool value) { return value ? "true" : "false"; }
inline std::string parameter_text(int value) { return std::to_string(value); }
inline std::string parameter_text(std::string_view value) { return std::string(value); }

// A configuration, compiled.
struct Variant {
  std::string parameters;
  Launch launch;
  bool needs_scratch = false;
};

inline Contender contender_of(const char* name, const std::string& note, const Variant& variant) {
  return {name, variant.launch, (note + variant.parameters).substr(1), variant.needs_scratch};
}

inline void add_contest(Suite& suite, const Problem& problem, const Variant& untuned,
                        const Variant& tuned, tunings::Match match,
                        const std::vector<Contender>& libraries) {
  std::vector<Contender> contenders{
      contender_of("default", "", untuned),
      contender_of("tuned", std::string(" match=") + tunings::match_name(match), tuned)};
  contenders.insert(contenders.end(), libraries.begin(), libraries.end());
  suite.contests.push_back({problem, std::move(contenders)});
}

// Enters the default, the winner and `libraries` for each problem. `compile` makes a Variant of a
// configuration. `dispatch(scalars, use)` calls `use` with the winner, and returns the match.
template <class Default, class Compile, class Dispatch>
void add_contests(Suite& suite, const std::vector<Problem>& problems, const Compile& compile,
                  const Dispatch& dispatch, const std::vector<Contender>& libraries = {}) {
  for (const Problem& problem : problems) {
    Variant tuned;
    const tunings::Match match =
        dispatch(problem.scalars, [&](auto winner) { tuned = compile(winner); });
    Variant untuned = compile(Default{});
    if (match == tunings::Match::unsupported) untuned.launch = nullptr;
    add_contest(suite, problem, untuned, tuned, match, libraries);
  }
}

}  // namespace tunewright::bench
