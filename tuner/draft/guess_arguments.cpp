#include <fmt/format.h>

#include "tuner/draft/guesses.h"
#include "tuner/expression/expression.h"
#include "tuner/expression/scalar_type.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::draft {
namespace {

// How a function's text uses a pointer.
struct Uses {
  std::vector<Indices::Place> subscripts;
  int count = 0, reads = 0, writes = 0, atomic_adds = 0;
  bool gives_indices = false;
};

Uses uses_of(const std::string& name, TokenSpan body) {
  Uses uses;
  int brackets = 0;
  for (std::size_t i = 0; i < body.size(); ++i) {
    brackets += body[i] == "[" ? 1 : body[i] == "]" ? -1 : 0;
    if (body[i] != name || token_at(body, i - 1) == ".") continue;
    ++uses.count;
    uses.gives_indices |= brackets > 0 || is_one_of(token_at(body, i - 1), {"<", "<="});
    const bool is_addressed = token_at(body, i - 1) == "&";
    if (is_one_of(token_at(body, i - (is_addressed ? 3 : 2)), {"atomicAdd", "atomic_add"}))
      ++uses.atomic_adds;
    if (token_at(body, i + 1) != "[") continue;
    uses.subscripts.push_back({inside(body, i + 1), i});
    const std::size_t end = closing(body, i + 1) + 1;
    const std::string_view after = token_at(body, token_at(body, end) == "." ? end + 2 : end);
    uses.writes += after == "=" ? 1 : 0;
    uses.reads += !is_addressed && is_one_of(after, {";", ")", "]", ",", "+", "-", "*", "/", ":",
                                                     "<", "==", "?"})
                      ? 1
                      : 0;
  }
  return uses;
}

class ArgumentGuess {
 public:
  ArgumentGuess(Guesses& guesses, Indices& indices) : guesses_(guesses), indices_(indices) {}

  void add_all(const std::vector<Variable>& variables, const std::string& indent) {
    std::set<std::string> names;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      Variable variable = guesses_.source.resolved(variables[i]);
      if (variable.name.empty() || !names.insert(variable.name).second)
        variable.name = fmt::format("argument_{}", i + 1);
      // `shared_bytes` sizes a __local parameter.
      if (variable.is_local || (indent.empty() && variable.type == "cudaStream_t")) continue;
      if (indent.empty() && !variable.extents.empty()) ++variable.pointers;
      start_ = indent + "- {name: " + yaml_text(variable.name) + ", ";
      const std::string type = guesses_.type_of(variable);
      const auto as_struct = guesses_.source.structs.find(unqualified(variable.type));
      if (variable.type == "void" && i + 1 < variables.size() && variables[i + 1].is_reference) {
        add("role: scratch, size: query", "guess: it asks for its size, as CUB does");
        ++i;
      } else if (as_struct != guesses_.source.structs.end() && variable.pointers == 0 &&
                 indent.size() < 16) {
        guesses_.arguments.push_back(
            {fmt::format("{0}- name: {1}\n  {0}  struct: {2}\n  {0}  fields:", indent,
                         yaml_text(variable.name), as_struct->second.first)});
        add_all(as_struct->second.second, indent + "    ");
      } else if (type.empty() || variable.pointers > 1) {
        guesses_.arguments.push_back({fmt::format("{}# to do: {}", indent, variable.name)});
        guesses_.to_do.push_back(fmt::format(
            "'{}' has the type {}{}, which could not be followed. Describe it under `arguments`",
            variable.name, variable.type, std::string(variable.pointers, '*')));
      } else {
        variable.pointers == 0 ? add_scalar(variable, type) : add_buffer(variable, type);
      }
    }
  }

  void add_constant(const Variable& array) {
    const std::string name = unqualified(array.name), type = guesses_.type_of(array);
    const auto size = indices_.formula([&](Indices::Numbers& numbers) {
      double count = 1;
      for (const Tokens& extent : array.extents)
        count *= static_cast<double>(indices_.value({extent}, numbers));
      return static_cast<std::int64_t>(std::clamp(count, 0.0, 1e18));
    });
    if (type.empty() || !size ||
        std::ranges::count(guesses_.function.parameters, name, &Variable::name) != 0) {
      guesses_.to_do.push_back("the __constant__ '" + array.name +
                               "' stays zero. To fill it, add a buffer with `memory: constant`");
      return;
    }
    start_ = "- {name: " + yaml_text(name) + ", ";
    add(fmt::format("type: {}, size: {}, role: in, memory: constant, symbol: {}", type, *size,
                    yaml_text(array.name)),
        "guess: that any values will do");
  }

 private:
  void add(const std::string& keys, const std::string& why) {
    guesses_.arguments.push_back({start_ + keys + "}", why});
  }

  void add_scalar(const Variable& variable, const std::string& type) {
    const DataType known = find_type(type).value_or(DataType{ScalarType::f32});
    const std::size_t lanes =
        variable.extents.empty()
            ? known.lanes
            : std::clamp<std::int64_t>(integer_in(variable.extents[0]).value_or(1), 1, 64);
    Tokens values;
    for (std::size_t i = 0; i < lanes; ++i) {
      const std::string name =
          known.lanes == 1 ? variable.name : variable.name + "_" + "xyzw"[i % 4];
      const char* number = hint_of(name) == Hint::origin || type == "bool" ? "0" : "1";
      if (find_type(type) && info(known.scalar).is_float)
        number = has_word(name, {"eps", "epsilon"}) ? "1e-5" : "0.5";
      values.push_back(guesses_.has_name(name) ? name : number);
    }
    add(fmt::format("type: {}, value: {}", type, lanes == 1 ? values[0] : yaml_list(values)),
        values[0] == variable.name ? "" : "guess: the value");
  }

  // One more than the largest subscript, if the pointer is used in no other way.
  std::optional<std::string> size_of(const Uses& uses) const {
    if (uses.count == 0 || uses.count != std::ssize(uses.subscripts)) return std::nullopt;
    return indices_.formula([&](Indices::Numbers& numbers) {
      for (const auto& [variable, limit] : guesses_.limits) {
        const Tokens text = holds(indices_.names, limit) ? Tokens{limit} : tokenize_line(limit);
        numbers[variable] = indices_.value({text}, numbers) - 1;
      }
      std::int64_t largest = 0;
      for (const Indices::Place& place : uses.subscripts)
        largest = std::max(largest, indices_.value(place, numbers, true));
      return largest + 1;
    });
  }

  void add_buffer(const Variable& variable, const std::string& type) {
    const Uses uses = uses_of(variable.name, indices_.tokens);
    const auto are_all = [&](int count) { return count > 0 && count == uses.count; };
    const std::string role = variable.is_const || are_all(uses.reads) ? "in"
                             : are_all(uses.atomic_adds)              ? "out, clear: true"
                             : are_all(uses.writes)                   ? "out"
                                                                      : "inout";
    std::optional<std::string> known = size_of(uses);
    for (const Setting& parameter : guesses_.parameters) {
      if (known && !known->starts_with("ceil_div") && holds(tokenize_line(*known), parameter.name))
        known.reset();
    }
    const std::string& size =
        guesses_.sizes.emplace_back(known ? *known : guesses_.whole_problem());
    std::string keys = fmt::format("type: {}, size: {}, role: {}", type, yaml_text(size), role);
    const bool is_integer = type.size() <= 3 && (type[0] == 'i' || type[0] == 'u');
    if (is_integer && role.starts_with("in") &&
        (uses.gives_indices || has_word(variable.name, {"index", "indices", "idx"}))) {
      keys += ", fill: zero";
      guesses_.to_do.push_back("'" + variable.name +
                               "' seems to hold indices, and is all zeros. Give it a `fill` or a "
                               "`setup` that makes real ones");
    }
    if (!is_integer && uses.atomic_adds > 0)
      keys += ", tolerance: {relative: 1e-3, absolute: 1e-2}";
    if (size.starts_with("ceil_div") && role != "in")
      guesses_.to_do.push_back(
          "'" + variable.name +
          "' has an element for each block, so configurations cannot be compared element by "
          "element. Judge it with `verify: {function: ...}`");
    if (!known)
      guesses_.to_do.push_back(
          fmt::format("check the size{} of '{}', whose indices could not be followed",
                      variable.type == "void" ? " and type" : "", variable.name));
    add(keys, known ? "guess: from its indices" : "to do: the size");
  }

  Guesses& guesses_;
  Indices& indices_;
  std::string start_;  // of the line that is being written
};

}  // namespace

void guess_arguments(Guesses& guesses, Indices& indices) {
  const Function& function = guesses.function;
  // A grid is no product, so it stands for itself.
  for (const auto& [variable, limit] : guesses.limits) {
    if (limit.starts_with("ceil_div") && !holds(indices.names, limit))
      indices.names.push_back(limit);
  }
  ArgumentGuess guess(guesses, indices);
  guess.add_all(function.parameters, "");
  for (const Variable& array : guesses.source.constant_memory) {
    if (holds(guesses.reached, unqualified(array.name)))
      guess.add_constant(guesses.source.resolved(array));
  }
  // About a million elements to a buffer.
  for (Setting& axis : guesses.axes) {
    constexpr std::array kByFactors{"1024", "2**20", "1024", "128", "32", "8"};
    std::size_t factors = 0;
    for (const std::string& size : guesses.sizes) {
      const Tokens words = tokenize_line(size);
      if (holds(words, axis.name))
        factors = std::max<std::size_t>(factors, 1 + std::ranges::count(words, "*"));
    }
    if (axis.values.empty()) axis.values = {kByFactors[std::min(factors, kByFactors.size() - 1)]};
  }
}

}  // namespace tunewright::draft
