#include <fmt/format.h>

#include <algorithm>

#include "tuner/draft/guesses.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::draft {
namespace {

// Where a thread works in one dimension, as in `blockIdx.x * TILE + threadIdx.x`.
struct Position {
  Polynomial value;
  std::optional<Polynomial> limit;  // that the kernel holds it to
};

class LaunchGuess {
 public:
  LaunchGuess(Guesses& guesses, Body& body)
      : guesses_(guesses), body_(body), reached_(simplified(guesses.reached)) {
    for (std::size_t d = 1; d < 3; ++d) {
      if (uses("blockIdx", d) || uses("threadIdx", d)) dimensions_ = d + 1;
    }
  }

  void run() {
    guesses_.geometry.resize(dimensions_);
    for (std::size_t d = 0; d < dimensions_; ++d) guesses_.geometry[d].block = block_size(d);
    for (std::size_t d = 0; d < dimensions_; ++d) cover_extent(d);
    if (is_lost_) {
      block_why_ = grid_why_ = "to do: this is only a stand-in";
      guesses_.to_do.emplace_back(
          "the kernel's index could not be followed. Under `launch`, write the block and the grid "
          "that your program uses");
    }
    add_line("block", &Geometry::block, block_why_);
    add_line("grid", &Geometry::grid, grid_why_);
    add_shared_bytes();
  }

 private:
  bool uses(std::string_view variable, std::size_t d) const {
    return holds(reached_, built_in(variable, d));
  }

  std::optional<Position> position(std::size_t d) const {
    const std::string block = built_in("blockIdx", d);
    std::optional<Position> best;
    for (const Body::Guard& guard : body_.guards()) {
      const Polynomial value = body_.inlined(guard.value, guard.at);
      const Polynomial limit = body_.inlined(guard.limit, guard.at);
      if (!value.reads(block) || !body_.is_given(limit)) continue;
      // Of `i < n - 1` and `i < n + halo`, only the sizes count.
      const Polynomial sizes = Polynomial::covering(limit, 0);
      if (!best || sizes.text().size() < best->limit->text().size()) best = {value, sizes};
    }
    for (const Body::Assignment& assignment : body_.assignments()) {
      if (!best && assignment.inlined.reads(block)) best = {assignment.inlined};
    }
    for (const auto& [at, index] : body_.subscripts()) {
      if (!best && index.reads(block)) best = {body_.inlined(index, at)};
    }
    return best;
  }

  // A parameter or a constant whose name says that it counts the threads of this dimension.
  std::optional<Polynomial> named_block_size(std::optional<std::size_t> d) const {
    for (const std::string& word : reached_) {
      if (!is_word(word) || hint_of(word) != Hint::threads || dimension_of(word) != d ||
          has_word(word, {"warp"}))
        continue;
      Polynomial value = body_.value_of({&word, 1});
      if (body_.is_given(value)) return value;
    }
    return std::nullopt;
  }

  // Of a loop such as `for (i = threadIdx.x; ...; i += THREADS)`.
  std::optional<Polynomial> loop_step(std::size_t d) const {
    const Tokens& tokens = body_.tokens();
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      const auto* start = tokens[i] == "+=" ? body_.latest_assignment(tokens[i - 1], i) : nullptr;
      if (start == nullptr || start->inlined != Polynomial::atom(built_in("threadIdx", d)))
        continue;
      const TokenSpan step =
          TokenSpan(tokens).subspan(i + 1, find_outside(tokens, i, {";", ","}) - i - 1);
      Polynomial value = body_.inlined(body_.value_of(step, i), i);
      if (body_.is_given(value)) return value;
    }
    return std::nullopt;
  }

  // Of `blockIdx.x * TILE + threadIdx.x`, or of `blockIdx.x * WARPS + threadIdx.x / 32`.
  std::optional<Polynomial> tile_of_threads(std::size_t d) const {
    const std::optional<Position> place = position(d);
    if (!place) return std::nullopt;
    const bool counts_warps = d == 0 && place->value.factor_of(kWarpOfBlock) == 1;
    if (!counts_warps && place->value.factor_of(built_in("threadIdx", d)) != 1) return std::nullopt;
    const Polynomial tile =
        place->value.factor_of(built_in("blockIdx", d)) * (counts_warps ? kWarpSize : 1);
    return body_.is_given(tile) && !reads_size(tile) ? std::optional(tile) : std::nullopt;
  }

  std::optional<Polynomial> given_value(TokenSpan text) const {
    const Polynomial value = body_.value_of(simplified(text));
    return body_.is_given(value) ? std::optional(value) : std::nullopt;
  }

  Polynomial block_size(std::size_t d) {
    const Function& kernel = guesses_.function;
    if (d < kernel.required_block.size()) {
      if (const auto required = given_value(kernel.required_block[d])) return *required;
    }
    if (!uses("threadIdx", d) && (d > 0 || dimensions_ > 1 || uses("blockIdx", 0))) return 1;
    const std::optional<Polynomial> bound = given_value(kernel.launch_bound);
    const bool is_flat = !uses("threadIdx", 1) && !uses("threadIdx", 2);
    for (const std::optional<Polynomial>& size :
         {named_block_size(d), is_flat && bound && !bound->number() ? bound : std::nullopt,
          is_flat ? named_block_size(std::nullopt) : std::nullopt, loop_step(d),
          tile_of_threads(d)}) {
      if (size) return *size;
    }
    block_why_ = "guess: the kernel seems to take any block";
    const std::string name =
        guesses_.free_name(is_flat ? "block" : fmt::format("block_{}", "xyz"[d]));
    guesses_.parameters.push_back({name, Hint::threads, {}, "guess: threads of a block"});
    body_.give(name);
    return Polynomial::atom(name);
  }

  bool reads_size(const Polynomial& value) const {
    return std::ranges::any_of(guesses_.size_axes(),
                               [&](const auto& axis) { return value.reads(axis); });
  }

  Polynomial with_block_sizes(const Polynomial& value) const {
    return value.replaced([&](const std::string& name) {
      if (name == kWarpsInBlock && dimensions_ == 1)
        return rounded_down_quotient(guesses_.geometry[0].block, kWarpSize);
      for (std::size_t d = 0; d < dimensions_; ++d) {
        if (name == built_in("blockDim", d)) return guesses_.geometry[d].block;
      }
      return Polynomial::atom(name);
    });
  }

  Polynomial items_by_names(std::size_t d) const {
    Polynomial items = guesses_.geometry[d].block;
    for (const Setting& parameter : guesses_.parameters) {
      if (dimensions_ == 1 && parameter.hint == Hint::per_thread && !items.reads(parameter.name))
        items = items * Polynomial::atom(parameter.name);
    }
    return items;
  }

  // For a dimension that the kernel holds to no limit.
  Polynomial likely_extent(std::size_t d, bool is_block_per_row) {
    Polynomial whole = guesses_.whole_problem(body_);
    if (dimensions_ == 1 && !is_block_per_row) return whole;
    Tokens axes = guesses_.size_axes();
    const auto is_loop_limit = [&](const std::string& axis) {
      return std::ranges::count(body_.guards(), Polynomial::atom(axis), &Body::Guard::limit) != 0;
    };
    if (!std::ranges::all_of(axes, is_loop_limit)) std::erase_if(axes, is_loop_limit);
    const auto named = std::ranges::find(axes, std::optional(d), dimension_of);
    if (dimensions_ > 1 && named != axes.end()) return Polynomial::atom(*named);
    return Polynomial::atom(axes[std::min(dimensions_ - 1 - d, axes.size() - 1)]);
  }

  // Whether all is known that sets a thread's place, of which each block takes `items`.
  bool is_followed(const Position& place, const Polynomial& items, std::size_t d) const {
    const std::string unknown(Polynomial::kUnknown);
    if (!body_.is_given(items) || place.value.reads(unknown)) return false;
    for (std::size_t other = 0; other < dimensions_; ++other) {
      if (other != d && place.value.reads(built_in("threadIdx", other)) &&
          items != guesses_.geometry[other].block)
        return false;
    }
    // What the kernel tests may be made from its place, as `place / 8` is.
    return place.limit || std::ranges::none_of(body_.guards(), [&](const Body::Guard& guard) {
             return body_.inlined(guard.value, guard.at).reads(unknown) && reads_size(guard.limit);
           });
  }

  void cover_extent(std::size_t d) {
    Geometry& geometry = guesses_.geometry[d];
    if (!uses("blockIdx", d)) return;
    const std::optional<Position> place = position(d);
    Polynomial items = Polynomial::atom(Polynomial::kUnknown);
    if (place) items = with_block_sizes(place->value.factor_of(built_in("blockIdx", d)));
    const bool is_block_per_row = items == 1 || reads_size(items);
    // A kernel that reads the grid's size mostly serves any.
    is_lost_ |=
        !is_block_per_row && !uses("gridDim", d) && !(place && is_followed(*place, items, d));
    if (!body_.is_given(items)) items = items_by_names(d);
    const bool is_held = place && place->limit && !reads_size(items);
    if (is_block_per_row) items = 1;
    geometry.extent = is_held ? *place->limit : likely_extent(d, is_block_per_row);
    geometry.grid = rounded_up_quotient(geometry.extent, items);
    if (uses("gridDim", d)) {
      grid_why_ = "guess: the kernel reads the grid's size, so a smaller grid may do, and be tuned";
    } else if (!is_held) {
      grid_why_ = "guess: no test of the index says how far it goes";
      if (place && items != 1) geometry.whole_blocks_of = items;
    } else if (!is_open_ended_) {
      grid_why_ = "guess: from the kernel's index, and its test";
    }
    is_open_ended_ |= !is_held;
  }

  void add_line(std::string_view key, Polynomial Geometry::* part, const std::string& why) {
    Tokens values;
    for (const Geometry& geometry : guesses_.geometry) values.push_back((geometry.*part).text());
    guesses_.launch.push_back(
        {fmt::format("{}: {}", key, values.size() == 1 ? values[0] : yaml_list(values)), why});
  }

  // An `extern __shared__` array, or on OpenCL a __local parameter.
  std::optional<Variable> dynamic_shared_array() const {
    for (const Variable& parameter : guesses_.function.parameters) {
      if (parameter.is_local) return parameter;
    }
    const TokenSpan text = guesses_.reached;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == "__shared__" &&
          (token_at(text, i - 1) == "extern" || token_at(text, i + 1) == "extern"))
        return read_variable(text.subspan(i, find_outside(text, i, {";"}) - i));
    }
    return std::nullopt;
  }

  void add_shared_bytes() {
    const std::optional<Variable> array = dynamic_shared_array();
    if (!array) return;
    // Bytes that are cast to another type are given room for the widest.
    const Element widest{"f64"};
    const Element element = guesses_.element_of(guesses_.source.resolved(*array)).value_or(widest);
    // All that is read of it has been written.
    std::vector<Body::Access> writes = body_.accesses(array->name);
    std::erase_if(writes,
                  [](const Body::Access& one) { return one.kind != Body::Access::Kind::write; });
    const std::optional<Polynomial> used = elements_used(guesses_, body_, writes);
    const bool is_raw = !used && is_one_of(element.type, {"i8", "u8"});
    const Polynomial bytes =
        used.value_or(guesses_.threads()) * bytes_of(is_raw ? widest : element);
    guesses_.launch.push_back(
        {"shared_bytes: " + bytes.text(),
         fmt::format("guess: for {}, {}", array->name,
                     used ? "from its indices" : "an element for each thread")});
  }

  Guesses& guesses_;
  Body& body_;
  Tokens reached_;
  std::size_t dimensions_ = 1;
  bool is_open_ended_ = false, is_lost_ = false;  // in some dimension
  std::string block_why_ = "guess: the kernel seems to be written for this block";
  std::string grid_why_ = "guess: the kernel does not ask which block it is";
};

}  // namespace

void guess_launch(Guesses& guesses, Body& body) { LaunchGuess(guesses, body).run(); }

}  // namespace tunewright::draft
