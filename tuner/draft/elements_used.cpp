// The largest index into an array: each variable in it is replaced by its limit, or by what it was
// set to, until only names of the spec are left.
#include <algorithm>

#include "tuner/draft/guesses.h"

namespace tunewright::draft {
namespace {

class LargestIndex {
 public:
  LargestIndex(const Guesses& guesses, const Body& body, std::map<std::string, Polynomial> limits)
      : geometry_(guesses.geometry), body_(body), limits_(std::move(limits)) {
    for (std::size_t d = 0; d < geometry_.size(); ++d) {
      limits_[built_in("threadIdx", d)] = geometry_[d].block;
      limits_[built_in("blockDim", d)] = geometry_[d].block + 1;
      limits_[built_in("blockIdx", d)] = geometry_[d].grid;
      limits_[built_in("gridDim", d)] = geometry_[d].grid + 1;
    }
  }

  std::optional<Polynomial> of(Polynomial index, std::size_t at) const {
    constexpr int kMostSteps = 40;
    for (int step = 0; step < kMostSteps; ++step) {
      index = without_subtracted_variables(index);
      if (body_.is_given(index)) return index;
      if (const std::optional<Polynomial> held = held_by_guard(index, at)) {
        index = *held;
        continue;
      }
      const std::string variable = newest_variable(index, at);
      const std::optional<Polynomial> most = most_of(variable, at);
      if (!most) break;
      index = index.replaced([&](const std::string& name) {
        return name == variable ? *most : Polynomial::atom(name);
      });
    }
    return std::nullopt;
  }

 private:
  Polynomial without_subtracted_variables(const Polynomial& index) const {
    Polynomial kept;
    for (const auto& [factors, times] : index.terms()) {
      Polynomial term = times;
      for (const std::string& factor : factors) term = term * Polynomial::atom(factor);
      if (times > 0 || body_.is_given(term)) kept = kept + term;
    }
    return kept;
  }

  std::size_t set_at(const std::string& variable, std::size_t at) const {
    const Body::Assignment* assignment = body_.latest_assignment(variable, at);
    return assignment != nullptr ? assignment->at : 0;
  }

  bool holds_at(const Body::Guard& guard, std::size_t at) const {
    return guard.at < at && at <= guard.until &&
           std::ranges::all_of(
               guard.value.atoms(), [&](const auto& name) { return set_at(name, at) < guard.at; });
  }

  // The one that accounts for the most terms of `index`, and of those the innermost.
  const Body::Guard* widest_guard(const Polynomial& index, std::size_t at) const {
    const Body::Guard* widest = nullptr;
    for (const Body::Guard& guard : body_.guards()) {
      if (holds_at(guard, at) && index.includes(guard.value) &&
          (widest == nullptr || guard.value.terms().size() >= widest->value.terms().size()))
        widest = &guard;
    }
    return widest;
  }

  // A guard's sum may stand in it as it is, or times the length of a row.
  std::optional<Polynomial> held_by_guard(const Polynomial& index, std::size_t at) const {
    std::vector<std::pair<Polynomial, Polynomial>> parts{{1, index}};
    for (const std::string& atom : index.atoms()) {
      if (body_.is_given(atom)) parts.emplace_back(Polynomial::atom(atom), index.factor_of(atom));
    }
    for (const auto& [times, part] : parts) {
      if (const Body::Guard* guard = widest_guard(part, at))
        return index + times * (guard->limit - 1 - guard->value);
    }
    return std::nullopt;
  }

  // What it was set to may be part of a guard's sum, with the older ones.
  std::string newest_variable(const Polynomial& index, std::size_t at) const {
    std::set<std::string> variables = index.atoms();
    std::erase_if(variables, [&](const std::string& atom) { return body_.is_given(atom); });
    return *std::ranges::max_element(variables, {},
                                     [&](const std::string& name) { return set_at(name, at); });
  }

  std::optional<Polynomial> most_of(const std::string& variable, std::size_t at) const {
    if (auto held = held_by_guard(Polynomial::atom(variable), at)) return held;
    if (limits_.contains(variable)) return limits_.at(variable) - 1;
    const Body::Assignment* assignment = body_.latest_assignment(variable, at);
    if (assignment == nullptr || is_changed_later(*assignment)) return std::nullopt;
    for (std::size_t d = 0; d < geometry_.size(); ++d) {
      const bool is_position = assignment->inlined.reads(built_in("blockIdx", d)) &&
                               assignment->inlined.factor_of(built_in("threadIdx", d)) == 1 &&
                               assignment->inlined.terms().size() == 2;
      if (is_position && geometry_[d].whole_blocks_of) return geometry_[d].extent - 1;
    }
    return assignment->written;
  }

  // Halving does not count, since it only makes it smaller.
  bool is_changed_later(const Body::Assignment& assignment) const {
    const Tokens& tokens = body_.tokens();
    for (std::size_t i = assignment.at; i < tokens.size(); ++i) {
      if (tokens[i] != assignment.name) continue;
      if (token_at(tokens, i + 1) == "=") return false;
      if (tokens[i - 1] == "++" || is_one_of(token_at(tokens, i + 1), {"++", "+=", "*="}))
        return true;
    }
    return false;
  }

  const std::vector<Geometry>& geometry_;
  const Body& body_;
  std::map<std::string, Polynomial> limits_;
};

}  // namespace

std::optional<Polynomial> elements_used(const Guesses& guesses, const Body& body,
                                        const std::vector<Body::Access>& accesses,
                                        const std::map<std::string, Polynomial>& limits) {
  const LargestIndex largest(guesses, body, limits);
  Polynomial count;
  for (const Body::Access& access : accesses) {
    const auto index = access.index ? largest.of(*access.index, access.at) : std::nullopt;
    if (!index) return std::nullopt;
    count = Polynomial::covering(count, *index + 1);
  }
  return count == 0 ? std::nullopt : std::optional(count);
}

}  // namespace tunewright::draft
