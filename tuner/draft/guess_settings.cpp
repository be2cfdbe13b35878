#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <sstream>
#include "tuner/draft/guesses.h"
#include "tuner/expression/scalar_type.h"

namespace tunewright::draft {
namespace {

std::string add_type_axis(Guesses& guesses, const std::string& name,
                          std::optional<std::string> type) {
  if (!type)
    type = has_word(name, {"index", "idx", "offset", "size", "int", "count"}) ? "i32" : "f32";
  Setting& axis = guesses.add(name, Hint::window, {}, "guess: the types to tune for");
  axis.values = {axis.usual = *type};
  return guesses.type_axes[name] = axis.name;
}

std::string template_argument(Guesses& guesses, const Variable& parameter) {
  const std::string type = unqualified(guesses.source.resolved(parameter).type),
                    &name = parameter.name;
  if (is_one_of(type, {"class", "typename"})) {
    const auto given = spec_type(guesses.source.resolved(read_variable(parameter.initial)).type);
    if (given || std::ranges::search(guesses.reached, Tokens{name, "::"}).empty())
      return add_type_axis(guesses, name, given);
    guesses.to_do.push_back(name + " is a class. Under `template`, put its text in place of " +
                            name +
                            ", with parameters in braces, as in \"MyTraits<{block}, {items}>\"");
    return add_type_axis(guesses, name, "TODO");
  }
  const std::optional<std::int64_t> initial = integer_in(parameter.initial);
  if (type != "bool" && !guesses.source.enums.contains(type)) {
    // A width that is compiled in is a vector's.
    Hint hint =
        has_word(name, {"width"}) && hint_of(name) == Hint::size ? Hint::per_thread : hint_of(name);
    for (const char* test : {"if", "constexpr"}) {
      if (!std::ranges::search(guesses.reached, Tokens{test, "(", name, ")"}).empty())
        hint = Hint::option;
    }
    return guesses
        .add(name, hint, hint == Hint::size ? initial.value_or(64) : initial,
             "guess: a template parameter")
        .name;
  }
  Setting& setting =
      guesses.add(name, Hint::option, {}, "guess: make it an axis if it changes the result");
  setting.values = type == "bool" ? Tokens{"false", "true"} : guesses.source.enums.at(type);
  setting.usual = setting.values[type == "bool" && initial.value_or(0) != 0 ? 1 : 0];
  return setting.name;
}

// What the template itself works out at the end of its list is left to it.
void guess_template_arguments(Guesses& guesses) {
  std::span<const Variable> parameters = guesses.function.template_parameters;
  const auto is_implied = [&](const Variable& one) {
    return one.name.empty() || one.is_pack ||
           (!one.initial.empty() && !integer_in(one.initial) &&
            !spec_type(read_variable(one.initial).type) &&
            !guesses.source.enums.contains(one.type));
  };
  while (!parameters.empty() && is_implied(parameters.back()))
    parameters = parameters.first(parameters.size() - 1);
  for (Variable parameter : parameters) {
    if (parameter.name.empty()) parameter.name = "unnamed";
    guesses.template_arguments.push_back(template_argument(guesses, parameter));
  }
}

void read_macro(Guesses& guesses, const std::string& macro, const std::vector<std::int64_t>& values,
                const Tokens& local_types) {
  const auto is_type = [&](const Variable& one) {
    return guesses.source.resolved(one).type == macro;
  };
  std::string value =
      hint_of(macro) == Hint::threads ? "32" : "1";  // where only other code needs it
  if (std::ranges::any_of(guesses.function.parameters, is_type) ||
      (values.empty() && holds(local_types, macro))) {
    value = add_type_axis(guesses, macro, {});
  } else if (!values.empty() || holds(guesses.reached, macro)) {
    Setting& setting = guesses.add(
        macro, values.size() > 1 ? Hint::option : hint_of(macro),
        values.empty() ? std::nullopt : std::optional(values[0]),
        values.empty() ? "guess: used, but defined nowhere" : "guess: a macro that can be set");
    if (values.size() > 1) setting.values.clear();
    for (std::size_t i = 0; values.size() > 1 && i < values.size(); ++i)
      setting.values.push_back(std::to_string(values[i]));
    value = setting.name;
  }
  guesses.defines.push_back(macro == value ? macro : fmt::format("{{{}: {}}}", macro, value));
}

// With no casts, OpenCL's functions in CUDA's terms, each built-in variable as one word, a struct's
// field by its own name, and `shape.x` as `shape_x`.
Tokens simplified(TokenSpan code, const Tokens& structs, const Tokens& vectors) {
  const std::map<std::string_view, std::string_view> opencl{
      {"get_global_id", "( blockIdx.{0} * blockDim.{0} + threadIdx.{0} )"},
      {"get_group_id", "blockIdx.{0}"},
      {"get_global_size", "( gridDim.{0} * blockDim.{0} )"},
      {"get_local_id", "threadIdx.{0}"},
      {"get_local_size", "blockDim.{0}"},
      {"get_num_groups", "gridDim.{0}"}};
  Tokens tokens;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::string& token = code[i];
    const std::string_view next = token_at(code, i + 1), second = token_at(code, i + 2);
    const bool is_built_in = is_one_of(token, {"blockIdx", "blockDim", "threadIdx", "gridDim"});
    if ((is_built_in || holds(vectors, token)) && next == ".") {
      tokens.push_back(fmt::format("{}{}{}", token, is_built_in ? '.' : '_', second));
      i += 2;
    } else if (opencl.contains(token) && is_one_of(second, {"0", "1", "2"})) {
      std::istringstream words(fmt::format(fmt::runtime(opencl.at(token)), "xyz"[second[0] - '0']));
      tokens.insert(tokens.end(), std::istream_iterator<std::string>(words), {});
      i += 3;
    } else if (token.ends_with("_cast") && next == "<") {
      i = closing(code, i + 1);
    } else if (token == "(" && !is_word(token_at(code, i - 1)) &&
               spec_type(fmt::format("{}", fmt::join(inside(code, i), " ")))) {
      i = closing(code, i);
    } else if ((token == "std" && next == "::") || (holds(structs, token) && next == ".")) {
      ++i;
    } else if (next != "(" || !spec_type(token)) {
      tokens.push_back(token);
    }
  }
  return tokens;
}

// An integer that a test or a subscript reads is taken for a size, whatever its name.
void read_integer(Guesses& guesses, const std::string& name, const Tokens& body) {
  Hint hint = hint_of(name);
  int brackets = 0;
  for (std::size_t i = 1; i < body.size() && hint == Hint::none; ++i) {
    brackets += body[i] == "[" ? 1 : body[i] == "]" ? -1 : 0;
    if (body[i] == name && (brackets > 0 || is_one_of(body[i - 1], {"<", "<=", ">="})))
      hint = Hint::size;
  }
  if (has_word(name, {"inc", "incx", "incy", "step"}) || guesses.has_name(name)) return;
  if (has_word(name, {"tile", "block", "chunk", "unroll"}) && !has_word(name, {"n", "num"})) {
    guesses.add(name, hint == Hint::per_thread ? hint : Hint::tile, {},
                "guess: it sounds like a choice");
  } else if (hint == Hint::size || hint == Hint::window) {
    guesses.add(name, hint, {}, "guess: the sizes to tune for");
  }
}

}  // namespace

Setting& Guesses::add(std::string name, Hint hint, std::optional<std::int64_t> in_source,
                      const std::string& why) {
  while (has_name(name) || find_type(name) ||
         is_one_of(name, {"in", "True", "False", "query", "auto"}))
    name += '_';
  std::set<std::int64_t> values{8, 16, 32, 64};
  std::int64_t usual = 32;
  if (hint == Hint::threads)
    std::tie(values, usual) = std::pair{std::set<std::int64_t>{32, 64, 128, 256, 512, 1024}, 256};
  if (hint == Hint::per_thread || hint == Hint::none)
    std::tie(values, usual) = std::pair{std::set<std::int64_t>{1, 2, 4, 8}, 1};
  if (hint == Hint::option || in_source == 0)
    std::tie(values, usual) = std::pair{std::set<std::int64_t>{0, 1}, 0};
  if (in_source > 0 && (hint == Hint::tile || hint == Hint::none))
    values = {(*in_source + 1) / 2, *in_source * 2};
  const bool is_axis = hint >= Hint::size;
  if (is_axis)
    std::tie(values, usual) = std::pair{std::set<std::int64_t>(), hint == Hint::window ? 3 : 0};
  if (hint != Hint::size || in_source) values.insert(usual = in_source.value_or(usual));
  Setting setting{name, why, hint, {}, std::to_string(usual)};
  for (const std::int64_t value : values) setting.values.push_back(std::to_string(value));
  return (is_axis ? axes : parameters).emplace_back(setting);
}

std::string Guesses::type_of(const Variable& resolved) const {
  if (type_axes.contains(resolved.type)) return type_axes.at(resolved.type);
  return source.enums.contains(unqualified(resolved.type)) ? "i32"
                                                           : spec_type(resolved.type).value_or("");
}

std::string Guesses::whole_problem() {
  Tokens factors;
  for (const Setting& axis : axes) {
    if (axis.hint == Hint::size) factors.push_back(axis.name);
  }
  if (factors.empty()) return add("n", Hint::size, {}, "guess: no argument gives a size").name;
  return fmt::format("{}", fmt::join(factors, " * "));
}

Tokens guess_settings(Guesses& guesses, const TunableMacros& macros) {
  guess_template_arguments(guesses);
  const Tokens local_types = plain_declarations(guesses.reached).types;
  for (const auto& [macro, values] : macros) read_macro(guesses, macro, values, local_types);

  Tokens structs, vectors, integers;
  std::vector<Variable> variables = guesses.function.parameters;
  for (std::size_t i = 0; i < variables.size() && i < 1000; ++i) {
    const Variable variable = guesses.source.resolved(variables[i]);
    if (variable.pointers > 0 || !variable.extents.empty() || variable.name.empty()) continue;
    if (const auto found = guesses.source.structs.find(unqualified(variable.type));
        found != guesses.source.structs.end()) {
      structs.push_back(variable.name);
      variables.insert(variables.end(), found->second.second.begin(), found->second.second.end());
    }
    const auto axis = std::ranges::find(guesses.axes, guesses.type_of(variable), &Setting::name);
    const auto type =
        find_type(axis != guesses.axes.end() ? axis->usual : guesses.type_of(variable));
    if (!type || info(type->scalar).is_float || type->scalar == ScalarType::boolean) continue;
    if (type->lanes > 1) vectors.push_back(variable.name);
    for (std::size_t lane = 0; lane < type->lanes; ++lane)
      integers.push_back(type->lanes == 1 ? variable.name : variable.name + "_" + "xyzw"[lane]);
  }
  Tokens body = simplified(guesses.function.body, structs, vectors);
  // A struct may serve many kernels, and have sizes that mean nothing to this one.
  for (const std::string& name : integers) {
    if (holds(guesses.function.head, name) || holds(body, name)) read_integer(guesses, name, body);
  }
  guesses.reached = simplified(guesses.reached, structs, vectors);
  return body;
}

}  // namespace tunewright::draft
