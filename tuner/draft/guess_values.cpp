#include <fmt/core.h>

#include <algorithm>

#include "tuner/draft/guesses.h"

namespace tunewright::draft {
namespace {

constexpr std::int64_t kMostThreads = 1024;

struct Numbers {
  std::set<std::int64_t> values;
  std::int64_t usual;
};

Numbers block_sizes(const Guesses& guesses, std::size_t d) {
  const auto is_wide = [](const Geometry& geometry) { return geometry.block != 1; };
  switch (std::ranges::count_if(guesses.geometry, is_wide)) {
    case 1: return {{32, 64, 128, 256, 512, 1024}, 256};
    case 2: return {{4, 8, 16, 32}, 16};
    default: return d == 0 ? Numbers{{4, 8, 16, 32}, 8} : Numbers{{1, 2, 4, 8}, 4};
  }
}

Numbers likely_values(const Guesses& guesses, const Setting& parameter) {
  for (std::size_t d = 0; d < guesses.geometry.size(); ++d) {
    if (guesses.geometry[d].block == Polynomial::atom(parameter.name))
      return block_sizes(guesses, d);
  }
  if (has_word(parameter.name, {"bytes"})) return {{64, 256, 1024}, 256};
  if (parameter.hint == Hint::option || parameter.in_source == 0) return {{0, 1}, 0};
  if (parameter.hint == Hint::per_thread) return {{1, 2, 4, 8}, 1};
  if (const auto given = parameter.in_source; given > 1 && *given % 2 == 1)
    return {{*given - 1, *given + 1}, *given};
  if (const auto given = parameter.in_source)
    return {{std::max<std::int64_t>(*given / 2, 1), *given * 2}, *given};
  if (parameter.hint == Hint::none) return {{1, 2, 4}, 1};
  return {{8, 16, 32, 64}, 32};
}

void settle_parameter(const Guesses& guesses, Setting& parameter,
                      std::optional<std::int64_t> most_threads) {
  auto [values, usual] = likely_values(guesses, parameter);
  if (most_threads && guesses.threads() == Polynomial::atom(parameter.name)) {
    std::erase_if(values, [&](std::int64_t value) { return value > *most_threads; });
    usual = std::min(usual, *most_threads);
  }
  usual = parameter.in_source.value_or(usual);
  values.insert(usual);
  for (const std::int64_t value : values) parameter.values.push_back(std::to_string(value));
  parameter.usual = std::to_string(usual);
}

// The most sizes that are multiplied in any buffer whose size reads it.
std::size_t rank_of(const Guesses& guesses, const std::string& axis) {
  std::vector<Polynomial> sizes = guesses.sizes;
  for (const Geometry& geometry : guesses.geometry) sizes.push_back(geometry.extent);
  const Tokens axes = guesses.size_axes();
  std::size_t rank = 0;
  for (const Polynomial& size : sizes) {
    if (!names_read_by(size.text()).contains(axis)) continue;
    for (const auto& [factors, times] : size.terms()) {
      Tokens read;
      for (const std::string& factor : factors)
        std::ranges::copy_if(names_read_by(factor), std::back_inserter(read),
                             [&](const std::string& name) { return holds(axes, name); });
      rank = std::max(rank, read.size());
    }
  }
  return rank;
}

// About a million elements to a buffer.
std::string likely_size(const Guesses& guesses, const Setting& axis) {
  if (axis.in_source) return std::to_string(*axis.in_source);
  if (axis.hint == Hint::origin) return "0";
  if (axis.hint == Hint::window) return "3";
  if (counts_bins(axis.name)) return "256";
  constexpr std::array<std::string_view, 6> kByRank{"8", "2**20", "1024", "128", "32", "8"};
  return std::string(kByRank[std::min(rank_of(guesses, axis.name), kByRank.size() - 1)]);
}

}  // namespace

void guess_values(Guesses& guesses, const Body& body) {
  if (guesses.parameters.empty()) {
    guesses.parameters.push_back(
        {guesses.free_name("variant"), Hint::none, {}, "to do: it has no effect", {"0"}, "0"});
    guesses.to_do.emplace_back(
        "nothing to tune was found. Make each choice a template parameter, a macro under #ifndef "
        "or an argument");
  }
  const auto bound = body.value_of(simplified(guesses.function.launch_bound)).number();
  for (Setting& parameter : guesses.parameters) {
    if (parameter.values.empty()) settle_parameter(guesses, parameter, bound);
  }
  for (Setting& axis : guesses.axes) {
    if (axis.values.empty()) axis.values = {axis.usual = likely_size(guesses, axis)};
  }

  // A constraint that the default breaks would make the draft invalid.
  const Polynomial threads = guesses.threads();
  const std::int64_t most = bound.value_or(kMostThreads);
  const bool is_listed =
      std::ranges::count(guesses.parameters, threads.text(), &Setting::name) != 0;
  if (!is_listed && guesses.reads_parameter(threads) &&
      guesses.usual_value(threads).value_or(most + 1) <= most)
    guesses.constraints.push_back({fmt::format("- {} <= {}", threads.text(), most)});
  for (const auto& [block, grid, extent, items] : guesses.geometry) {
    const auto count = guesses.usual_value(extent), step = guesses.usual_value(items.value_or(0));
    if (!count || step.value_or(0) == 0 || *count % *step != 0) continue;
    const std::string text =
        fmt::format("- {} % {} == 0", extent.operand_text(), items->operand_text());
    if (std::ranges::count(guesses.constraints, text, &Line::text) == 0)
      guesses.constraints.push_back({text, "guess: the kernel does not seem to test for the end"});
  }
}

}  // namespace tunewright::draft
