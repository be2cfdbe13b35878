#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tuner/draft/guesses.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::draft {
namespace {

// One of x, y and z.
class Dimension {
 public:
  Dimension(Guesses& guesses, Indices& indices, char letter, bool is_flat)
      : guesses_(guesses), indices_(indices), letter_(letter), is_flat_(is_flat) {
    for (const Indices::Test& test : indices.tests) {
      if (place_ || !growth(test.value, "blockIdx", 1)) continue;
      extent_ = indices.formula(
          [&](Indices::Numbers& numbers) { return indices.value(test.limit, numbers); });
      if (extent_) place_ = test.value;
    }
    for (const auto& [name, place] : indices.assignments) {
      if (place_ || !growth(place, "blockIdx", 1)) continue;
      place_ = place;
      variable_ = name;
    }
  }

  std::string block() {
    if (!uses("threadIdx")) return block_ = "1";
    for (const Setting& parameter : guesses_.parameters) {
      if (parameter.hint == Hint::threads &&
          (is_flat_ || has_word(parameter.name, {{&letter_, 1}})))
        return block_ = parameter.name;
    }
    const std::optional<std::string> items =
        place_ && !uses("blockDim") ? growth(*place_, "blockIdx", 1) : std::nullopt;
    if (items && growth(*place_, "threadIdx", 1) == "1") return block_ = *items;
    if (items && growth(*place_, "threadIdx", 32) == "1") return block_ = "32 * " + *items;
    is_lost |= !uses("blockDim") && !holds(guesses_.function.head, "__launch_bounds__");
    block_ = guesses_
                 .add(is_flat_ ? "block" : fmt::format("block_{}", letter_), Hint::threads, {},
                      "guess: threads of a block")
                 .name;
    indices_.names.push_back(block_);
    return block_;
  }

  std::string grid() {
    std::string& grid = guesses_.limits[built_in("blockIdx")];
    guesses_.limits[built_in("threadIdx")] = block_;
    if (!uses("blockIdx")) return grid = "1";
    std::string items = (place_ ? growth(*place_, "blockIdx", 1) : std::nullopt).value_or("");
    const std::string whole = guesses_.whole_problem(),
                      first_size = whole.substr(0, whole.find(' '));
    const bool takes_row = std::ranges::any_of(guesses_.axes, [&](const Setting& axis) {
      return axis.hint == Hint::size && holds(tokenize_line(items), axis.name);
    });
    // A kernel that reads the grid's size mostly serves any.
    is_lost |= !uses("gridDim") && (items.empty() || (!extent_ && (takes_row || !is_flat_)));
    if (items.empty() || takes_row)
      return grid = takes_row || whole != first_size
                        ? first_size
                        : fmt::format("ceil_div({}, {})", whole, block_);
    if (!extent_ && items != "1") {
      guesses_.constraints.push_back(
          {fmt::format("- {} % {} == 0", whole,
                       holds(indices_.names, items) ? items : "(" + items + ")"),
           "guess: the kernel does not test for the end"});
      if (!holds(indices_.names, first_size)) indices_.names.push_back(first_size);
      guesses_.limits[variable_] = whole;
    }
    const std::string extent = extent_.value_or(items == "1" ? first_size : whole);
    return grid = items == "1" ? extent : fmt::format("ceil_div({}, {})", extent, items);
  }

  bool is_lost = false;

 private:
  std::string built_in(std::string_view name) const { return fmt::format("{}.{}", name, letter_); }
  bool uses(std::string_view name) const { return holds(guesses_.reached, built_in(name)); }

  // By how much the place moves if a built-in variable goes from 0 to `step`. Nothing if it does
  // not.
  std::optional<std::string> growth(const Indices::Place& place, std::string_view name,
                                    int step) const {
    return indices_.formula([&](Indices::Numbers& numbers) {
      for (const char d : {'x', 'y', 'z'}) {
        numbers[fmt::format("blockIdx.{}", d)] = numbers[fmt::format("threadIdx.{}", d)] = 0;
        numbers[fmt::format("blockDim.{}", d)] = 1024;
      }
      for (const Variable& pointer : guesses_.function.parameters) {
        if (pointer.pointers > 0) numbers[pointer.name] = 0;
      }
      const Tokens block = tokenize_line(block_);
      if (!block.empty()) numbers[built_in("blockDim")] = indices_.value({block}, numbers);
      const std::int64_t before = indices_.value(place, numbers);
      numbers[built_in(name)] = step;
      return indices_.value(place, numbers) - before;
    });
  }

  Guesses& guesses_;
  Indices& indices_;
  char letter_;
  bool is_flat_;
  std::optional<Indices::Place>
      place_;  // of a thread's work, such as `blockIdx.x * TILE + threadIdx.x`
  std::optional<std::string> extent_;  // that a test holds it to
  std::string variable_;               // that holds it, if no test does
  std::string block_;
};

// An `extern __shared__` array, or on OpenCL a __local parameter.
void add_shared_bytes(Guesses& guesses, const std::string& threads) {
  const bool is_needed =
      std::ranges::any_of(guesses.function.parameters, &Variable::is_local) ||
      !std::ranges::search(guesses.reached, Tokens{"extern", "__shared__"}).empty();
  if (!is_needed) return;
  guesses.launch.push_back(
      {"shared_bytes: 8 * " + threads, "to do: this is 8 bytes for each thread"});
  guesses.to_do.emplace_back("under `launch`, write the `shared_bytes` that your program passes");
}

}  // namespace

void guess_launch(Guesses& guesses, Indices& indices) {
  std::string letters = "xyz";
  while (letters.size() > 1 &&
         !holds(guesses.reached, fmt::format("blockIdx.{}", letters.back())) &&
         !holds(guesses.reached, fmt::format("threadIdx.{}", letters.back())))
    letters.pop_back();
  const bool is_flat =
      !holds(guesses.reached, "threadIdx.y") && !holds(guesses.reached, "threadIdx.z");
  Tokens blocks, grids;
  bool is_lost = false;
  for (const char letter : letters) {
    Dimension dimension(guesses, indices, letter, is_flat);
    blocks.push_back(dimension.block());
    grids.push_back(dimension.grid());
    is_lost |= dimension.is_lost;
  }
  const TokenSpan head = guesses.function.head;
  const TokenSpan bounds =
      inside(head, std::ranges::find(head, "__launch_bounds__") - head.begin() + 1);
  const std::int64_t most = integer_in(bounds.first(find_outside(bounds, 0, {","}))).value_or(1024);
  for (Setting& parameter : guesses.parameters) {
    if (!holds(blocks, parameter.name)) continue;
    if (!is_flat && parameter.usual == "256")
      parameter = {parameter.name, parameter.why, Hint::threads, {"4", "8", "16"}, "8"};
    const auto is_too_large = [&](const std::string& value) {
      return integer_in({&value, 1}) > most;
    };
    std::erase_if(parameter.values, is_too_large);
    if (is_too_large(parameter.usual)) parameter.usual = std::to_string(most);
    if (!holds(parameter.values, parameter.usual)) parameter.values.push_back(parameter.usual);
  }
  const std::string why =
      is_lost ? "to do: this is only a stand-in" : "guess: from the kernel's index";
  if (is_lost)
    guesses.to_do.emplace_back(
        "the kernel's index could not be followed. Under `launch`, write the block and the grid "
        "that your program uses");
  for (const auto& [key, values] : {std::pair{"block: ", blocks}, {"grid: ", grids}})
    guesses.launch.push_back({key + (values.size() == 1 ? values[0] : yaml_list(values)), why});
  add_shared_bytes(guesses, fmt::format("{}", fmt::join(blocks, " * ")));
}

}  // namespace tunewright::draft
