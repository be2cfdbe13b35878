#include <fmt/format.h>

#include <algorithm>

#include "tuner/draft/guesses.h"
#include "tuner/draft/undefined_macros.h"

namespace tunewright::draft {
namespace {

Setting& add_number(Guesses& guesses, const std::string& name, Hint hint,
                    std::optional<std::int64_t> in_source, const std::string& origin) {
  const bool is_axis = hint == Hint::size || hint == Hint::window || hint == Hint::origin;
  const std::string free = guesses.free_name(name);
  return (is_axis ? guesses.axes : guesses.parameters)
      .emplace_back(Setting{free, hint, in_source, "guess: " + origin});
}

std::string likely_type(const std::string& name) {
  if (has_word(name, {"index", "idx", "offset", "size", "int", "count", "counter"})) return "i32";
  if (has_word(name, {"half"})) return "f16";
  return has_word(name, {"key"}) ? "u32" : "f32";
}

std::string add_type_axis(Guesses& guesses, const std::string& name, const std::string& type,
                          const std::string& origin) {
  guesses.axes.push_back(
      {guesses.free_name(name), Hint::none, {}, "guess: " + origin, {type}, type});
  return guesses.type_axes[name] = guesses.axes.back().name;
}

std::optional<Element> default_type_of(const Guesses& guesses, const Variable& parameter) {
  const Variable given = guesses.source.resolved(read_variable(parameter.initial));
  const std::optional<Element> element = guesses.element_of(given);
  return element && element->lanes == 1 && given.pointers == 0 && given.type != "void"
             ? element
             : std::nullopt;
}

bool is_used_as_class(const Function& function, const std::string& name) {
  for (const Tokens* text : {&function.head, &function.body}) {
    for (std::size_t i = 0; i < text->size(); ++i) {
      if ((*text)[i] == name && token_at(*text, i + 1) == "::") return true;
    }
  }
  return has_word(name, {"traits", "policy", "config", "op", "functor"});
}

std::string guess_type_argument(Guesses& guesses, const Variable& parameter) {
  if (const auto element = default_type_of(guesses, parameter)) {
    if (!built_in_element(element->type)) return guesses.type_axes[parameter.name] = element->type;
    return add_type_axis(guesses, parameter.name, element->type, "the template's default");
  }
  if (!is_used_as_class(guesses.function, parameter.name))
    return add_type_axis(guesses, parameter.name, likely_type(parameter.name), "a template type");
  guesses.to_do.push_back(fmt::format(
      "{0} seems to be a class. Under `template`, put its text in place of {0}, with parameters in "
      "braces, as in \"MyTraits<{{block}}, {{items}}>\"",
      parameter.name));
  const std::string name = guesses.free_name(parameter.name);
  guesses.axes.push_back({name, Hint::none, {}, "to do: holds the place of a class", {"TODO"}});
  return name;
}

std::string guess_value_argument(Guesses& guesses, const Variable& parameter) {
  const std::string type = guesses.source.resolved(parameter).type;
  const auto listed = guesses.source.enums.find(type.substr(type.rfind(':') + 1));
  const std::optional<std::int64_t> initial = integer_in(parameter.initial);
  if (type != "bool" && listed == guesses.source.enums.end()) {
    // A width that is compiled in is a vector's.
    const Hint hint = hint_of(parameter.name);
    const bool is_width = hint == Hint::size && has_word(parameter.name, {"width"});
    constexpr std::int64_t kCompiledSize = 64;
    return add_number(guesses, parameter.name, is_width ? Hint::per_thread : hint,
                      !initial && hint == Hint::size && !is_width ? kCompiledSize : initial,
                      "a template parameter")
        .name;
  }
  Setting& setting = add_number(guesses, parameter.name, Hint::option, {},
                                "a template parameter; make it an axis if it changes the result");
  setting.values = type == "bool" ? Tokens{"false", "true"} : listed->second;
  setting.usual = setting.values[type == "bool" && initial.value_or(0) != 0 ? 1 : 0];
  return setting.name;
}

void read_template(Guesses& guesses) {
  const auto is_type = [](const Variable& one) {
    return is_one_of(one.type, {"class", "typename"});
  };
  // What the template itself works out at the end of its list is left to it.
  const auto is_implied = [&](const Variable& one) {
    if (one.name.empty() || one.is_pack) return true;
    return !one.initial.empty() &&
           (is_type(one) ? !default_type_of(guesses, one)
                         : !integer_in(one.initial) && !guesses.source.enums.contains(one.type));
  };
  std::span<const Variable> parameters = guesses.function.template_parameters;
  const auto is_argument_type = [&](const Variable& one) {
    return std::ranges::count(guesses.function.parameters, one.name, &Variable::type) != 0;
  };
  while (!parameters.empty() && is_implied(parameters.back()) &&
         !is_argument_type(parameters.back()))
    parameters = parameters.first(parameters.size() - 1);
  for (Variable parameter : parameters) {
    if (parameter.name.empty()) parameter.name = "unnamed";
    guesses.template_arguments.push_back(is_type(parameter)
                                             ? guess_type_argument(guesses, parameter)
                                             : guess_value_argument(guesses, parameter));
  }
}

void define(Guesses& guesses, const std::string& macro, const std::string& value) {
  guesses.defines.push_back(macro == value ? macro : fmt::format("{{{}: {}}}", macro, value));
}

void add_macro(Guesses& guesses, const std::string& macro, std::optional<std::int64_t> in_source,
               const std::string& origin) {
  const auto tested = guesses.source.text.tested.find(macro);
  const bool is_tested = tested != guesses.source.text.tested.end();
  const Hint named = hint_of(macro);
  const bool is_switch = is_tested && (!holds(guesses.reached, macro) || named == Hint::none);
  if (!is_tested && !holds(guesses.reached, macro)) {
    // Other code of the file needs it.
    if (!in_source) define(guesses, macro, named == Hint::threads ? "32" : "1");
    guesses.has_stand_in_macros |= !in_source;
    return;
  }
  Setting& setting =
      add_number(guesses, macro, is_switch ? Hint::option : named, in_source, origin);
  define(guesses, macro, setting.name);
  if (!is_switch || tested->second.empty()) return;
  std::set<std::int64_t> numbers = tested->second;
  numbers.insert(in_source.value_or(*numbers.begin()));
  if (numbers.size() == 1) numbers.insert(numbers.contains(0) ? 1 : 0);
  for (const std::int64_t number : numbers) setting.values.push_back(std::to_string(number));
  setting.usual = std::to_string(in_source.value_or(*numbers.begin()));
}

void read_macros(Guesses& guesses) {
  const Declarations& source = guesses.source;
  for (const Variable& parameter : guesses.function.parameters) {
    const std::string type = source.resolved(parameter).type;
    if (guesses.element_of(source.resolved(parameter)) || !is_macro_for_type(type, source))
      continue;
    if (std::ranges::count(guesses.function.template_parameters, type, &Variable::name) != 0)
      continue;
    define(guesses, type, add_type_axis(guesses, type, likely_type(type), "a macro for a type"));
  }
  for (const auto& [macro, value] : source.text.guarded) {
    if (!is_not_for_tuning(macro)) add_macro(guesses, macro, value, "a macro under #ifndef");
  }
  for (const std::string& macro : undefined_macros(source.text)) {
    if (!guesses.type_axes.contains(macro))
      add_macro(guesses, macro, {}, "used, but defined nowhere");
  }
}

// Those whose part is not told by their names are returned.
Tokens read_scalars(Guesses& guesses) {
  Tokens unclear;
  for (const Variable& parameter : guesses.function.parameters) {
    const Variable resolved = guesses.source.resolved(parameter);
    const std::optional<Element> element = guesses.element_of(resolved);
    const std::string& name = parameter.name;
    if (resolved.pointers > 0 || !resolved.extents.empty() || resolved.is_reference || !element ||
        element->lanes > 1 || !guesses.is_integer(*element) || name.empty() ||
        guesses.free_name(name) != name)
      continue;
    const Hint hint = hint_of(name);
    if (has_word(name, {"tile", "block", "chunk", "unroll"}) && !has_word(name, {"n", "num"})) {
      add_number(guesses, name, hint == Hint::per_thread ? hint : Hint::tile, {},
                 "an argument that sounds like a choice");
    } else if (hint == Hint::origin) {
      guesses.fixed_arguments[name] = 0;
    } else if (hint == Hint::size || hint == Hint::window) {
      add_number(guesses, name, hint, {}, "the sizes to tune for");
    } else {
      unclear.push_back(name);
    }
  }
  return unclear;
}

bool shapes_indices(const std::string& name, const Body& body) {
  const auto reads = [&](const Polynomial& value, std::size_t at) {
    return value.reads(name) || body.inlined(value, at).reads(name);
  };
  return std::ranges::any_of(
             body.guards(),
             [&](const Body::Guard& guard) { return reads(guard.limit, guard.at); }) ||
         std::ranges::any_of(body.subscripts(),
                             [&](const auto& one) { return reads(one.second, one.first); });
}

}  // namespace

Body guess_settings(Guesses& guesses) {
  read_template(guesses);
  read_macros(guesses);
  const Tokens unclear = read_scalars(guesses);
  const auto read_body = [&] {
    std::set<std::string> numbers = guesses.names();
    for (const auto& [type, axis] : guesses.type_axes) numbers.erase(axis);
    return Body(guesses.function, guesses.source, numbers, guesses.fixed_arguments);
  };
  const Body first_reading = read_body();
  for (const std::string& name : unclear) {
    if (shapes_indices(name, first_reading) && !has_word(name, {"inc", "incx", "incy", "step"})) {
      add_number(guesses, name, Hint::size, {}, "it bounds or scales an index");
    } else {
      guesses.fixed_arguments[name] = 1;
    }
  }
  return read_body();
}

}  // namespace tunewright::draft
