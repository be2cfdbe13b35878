#include "tuner/production/cpp_text.h"

#include <fmt/format.h>

#include <cctype>

namespace tunewright {
namespace {

using Kind = Node::Kind;

constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class compl concept const consteval constexpr constinit const_cast continue co_await "
    "co_return co_yield decltype default delete detail do double dynamic_cast else enum explicit "
    "export extern false float for friend goto if inline int long mutable namespace new noexcept "
    "not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "return short signed sizeof static static_assert static_cast std struct switch template this "
    "thread_local throw true try typedef typeid typename union unsigned using virtual void "
    "volatile "
    "wchar_t while xor xor_eq ";

std::string binary(Operator op, const std::string& left, const std::string& right) {
  switch (op) {
    case Operator::divide: return fmt::format("divide({}, {})", left, right);
    case Operator::floor_divide: return fmt::format("floor_divide({}, {})", left, right);
    case Operator::modulo: return fmt::format("modulo({}, {})", left, right);
    case Operator::power: return fmt::format("power({}, {})", left, right);
    case Operator::shift_left: return fmt::format("({} * power(2, {}))", left, right);
    case Operator::shift_right: return fmt::format("floor_divide({}, power(2, {}))", left, right);
    case Operator::bit_and:
    case Operator::bit_or:
    case Operator::bit_xor:
      return fmt::format("value(whole({}) {} whole({}))", left, symbol(op), right);
    case Operator::equal: return fmt::format("equal({}, {})", left, right);
    case Operator::not_equal: return fmt::format("!equal({}, {})", left, right);
    case Operator::in: return fmt::format("is_in({}{})", left, right);
    case Operator::not_in: return fmt::format("!is_in({}{})", left, right);
    default: return fmt::format("({} {} {})", left, symbol(op), right);
  }
}

std::string unary(Operator op, const std::string& operand) {
  if (op == Operator::logical_not) return fmt::format("value(!truth({}))", operand);
  if (op == Operator::invert) return fmt::format("(-1 - {})", operand);
  return fmt::format("({}{})", symbol(op), operand);
}

}  // namespace

std::string cpp_identifier(std::string_view name) {
  std::string identifier = std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "_" : "";
  for (const unsigned char c : name)
    identifier += std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  const bool reserved = kKeywords.find(" " + identifier + " ") != std::string_view::npos;
  return reserved ? identifier + "_" : identifier;
}

std::string cpp_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool plain = std::isprint(c) != 0 && c != '"' && c != '\\' && c != '?';
    literal += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

std::string cpp_literal(const Value& value) {
  return is_name(value) ? "std::string_view(" + cpp_string(to_text(value)) + ")" : to_text(value);
}

std::string cpp_expression(const Node& node,
                           const std::function<std::string(const std::string&)>& spell) {
  std::vector<std::string> parts;
  parts.reserve(node.operands.size());
  for (const Node& operand : node.operands) parts.push_back(cpp_expression(operand, spell));
  switch (node.kind) {
    case Kind::constant:
      return cpp_literal(is_name(node.value) ? node.value : Value(to_double(node.value)));
    case Kind::variable: return spell(node.name);
    case Kind::unary: return unary(node.operators[0], parts[0]);
    case Kind::binary: return binary(node.operators[0], parts[0], parts[1]);
    case Kind::list: return parts.empty() ? "" : fmt::format(", {}", fmt::join(parts, ", "));
    case Kind::conjunction: return fmt::format("both({}, {})", parts[0], parts[1]);
    case Kind::disjunction: return fmt::format("either({}, {})", parts[0], parts[1]);
    case Kind::conditional:
      return fmt::format("(truth({}) ? {} : {})", parts[0], parts[1], parts[2]);
    case Kind::call: return fmt::format("call_{}({})", node.name, fmt::join(parts, ", "));
    default: break;
  }
  std::vector<std::string> links;
  links.reserve(node.operators.size());
  for (std::size_t i = 0; i < node.operators.size(); ++i) {
    links.push_back(binary(node.operators[i], parts[i], parts[i + 1]));
  }
  return fmt::format("value({})", fmt::join(links, " && "));
}

}  // namespace tunewright
