#include "tuner/draft/guesses.h"

#include <algorithm>

#include "tuner/expression/expression.h"
#include "tuner/expression/scalar_type.h"
#include "tuner/spec/scope.h"

namespace tunewright::draft {
namespace {

// As `n` is in `row * n`.
bool is_row_length(const std::string& axis, const Body& body) {
  const auto multiplies_variable = [&](const Polynomial& value) {
    return !body.is_given(value.factor_of(axis));
  };
  return std::ranges::any_of(body.assignments(), multiplies_variable, &Body::Assignment::written) ||
         std::ranges::any_of(body.subscripts(),
                             [&](const auto& one) { return multiplies_variable(one.second); });
}

}  // namespace

Polynomial bytes_of(const Element& element) {
  const std::optional<ScalarType> type = find_scalar_type(element.type);
  return (type ? static_cast<std::int64_t>(info(*type).bytes)
               : Polynomial::atom("sizeof(" + element.type + ")")) *
         element.lanes;
}

std::set<std::string> names_read_by(const std::string& expression) {
  std::set<std::string> names;
  const Expression parsed(expression, [&](const std::string& name) {
    return Node{.kind = Node::Kind::variable, .name = *names.insert(name).first};
  });
  return names;
}

std::set<std::string> Guesses::names() const {
  std::set<std::string> all;
  for (const auto* settings : {&parameters, &axes}) {
    for (const Setting& setting : *settings) all.insert(setting.name);
  }
  return all;
}

std::string Guesses::free_name(std::string wanted) const {
  while (names().contains(wanted) || find_scalar_type(wanted) ||
         is_one_of(wanted, {"in", "True", "False", "query", "auto"}))
    wanted += '_';
  return wanted;
}

std::optional<Element> Guesses::element_of(const Variable& resolved) const {
  if (type_axes.contains(resolved.type)) return Element{type_axes.at(resolved.type)};
  if (source.enums.contains(resolved.type)) return Element{"i32"};
  return built_in_element(resolved.type);
}

bool Guesses::is_integer(const Element& element) const {
  const auto axis = std::ranges::find(axes, element.type, &Setting::name);
  const auto type = find_scalar_type(axis != axes.end() ? axis->usual : element.type);
  return type && !info(*type).is_float && type != ScalarType::boolean;
}

Polynomial Guesses::threads() const {
  Polynomial product = 1;
  for (const Geometry& dimension : geometry) product = product * dimension.block;
  return product;
}

Tokens Guesses::size_axes() const {
  Tokens found;
  for (const Setting& axis : axes) {
    if (axis.hint == Hint::size) found.push_back(axis.name);
  }
  return found;
}

Polynomial Guesses::whole_problem(Body& body) {
  if (size_axes().empty()) {
    axes.push_back({free_name("n"), Hint::size, {}, "guess: no argument gives a size"});
    body.give(axes.back().name);
  }
  Tokens all = size_axes();
  if (!std::ranges::all_of(all, counts_bins)) std::erase_if(all, counts_bins);
  Polynomial product = 1;
  for (const std::string& axis : all) product = product * Polynomial::atom(axis);
  if (!body.is_given(product)) return Polynomial::atom(all[0]);
  return all.size() == 1 && is_row_length(all[0], body) ? product * product : product;
}

std::optional<std::int64_t> Guesses::usual_value(const Polynomial& value) const try {
  const auto resolve = [&](const std::string& name) {
    for (const auto* settings : {&parameters, &axes}) {
      const auto found = std::ranges::find(*settings, name, &Setting::name);
      if (found != settings->end()) return Node{.value = read_constant(found->usual, name)};
    }
    throw ExpressionError(name + " has no value");
  };
  return Expression(value.text(), resolve).integer({});
} catch (const ExpressionError&) {
  return std::nullopt;
}

bool Guesses::reads_parameter(const Polynomial& value) const {
  const std::set<std::string> read = names_read_by(value.text());
  return std::ranges::any_of(parameters,
                             [&](const Setting& one) { return read.contains(one.name); });
}

}  // namespace tunewright::draft
