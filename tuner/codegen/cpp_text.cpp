#include "tuner/codegen/cpp_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <sstream>

#include "tuner/cache/embedded/configuration_types.h"

namespace tunewright::inline codegen {
namespace {

// C++'s keywords, and the names beside which users' names stand in a header.
constexpr std::string_view kReserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class compl concept const consteval constexpr constinit const_cast continue co_await"
    " co_return co_yield decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast std struct switch template this"
    " thread_local throw true try typedef typeid typename union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq"
    " Baseline Configuration Derived Device Extent Fields Integer Launch Launched Match Name "
    "Pointer"
    " Real Scalar Sentinel Workload Zero cuda_device decode detail held host_device match_name"
    " Count Lanes defined scalar ";

// The magnitude of the least is no int64_t.
std::string cpp_integer(std::int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

}  // namespace

std::string cpp_identifier(std::string_view name) {
  std::string identifier = std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "_" : "";
  for (const unsigned char c : name)
    identifier += std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  const bool reserved = kReserved.find(" " + identifier + " ") != std::string_view::npos;
  return reserved ? identifier + "_" : identifier;
}

std::string cpp_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\' || c == '?') literal += '\\';
    literal +=
        std::isprint(c) != 0 ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

std::string cpp_scalar(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value))
    return "Scalar::of(" + cpp_integer(*integer) + ")";
  return "Scalar::of(" + (is_name(value) ? cpp_string(to_text(value)) : to_text(value)) + ")";
}

std::string cpp_field(const Value& value) {
  if (const auto* name = std::get_if<std::string>(&value)) {
    std::vector<std::string> letters;
    for (const unsigned char c : *name) {
      letters.push_back(std::isalnum(c) != 0 || c == '_' ? fmt::format("'{:c}'", c)
                                                         : fmt::format("'\\{:03o}'", c));
    }
    return fmt::format("Name<{}>", fmt::join(letters, ", "));
  }
  if (const auto* real = std::get_if<double>(&value)) {
    const auto [odd, exponent] = tunings::detail::odd_times_power_of_two(*real);
    return fmt::format("Real<{}, {}>", odd, exponent);
  }
  return is_true(value) ? "Integer<" + cpp_integer(to_integer(value)) + ">" : "Zero";
}

std::string cpp_array(const std::vector<std::string>& items, std::string_view separator) {
  return items.empty() ? "{}" : fmt::format("{{{{{}}}}}", fmt::join(items, separator));
}

std::string cpp_slot(Formulas::Slot slot) { return fmt::format("v{}", slot); }

std::string cpp_steps(const Formulas& formulas, std::span<const Formulas::Slot> wanted) {
  const std::vector<bool> needed = formulas.needed_for(wanted);
  std::string text;
  for (Formulas::Slot slot = 0; slot < needed.size(); ++slot) {
    if (!needed[slot]) continue;
    const auto& [operation, operands, input, constant] = formulas.steps[slot];
    std::string value = "detail::kUnknown";
    if (input) value = fmt::format("in[{}]", *input);
    if (constant) value = cpp_scalar(*constant);
    if (operation != nullptr) {
      value = fmt::format("scalar::{}(v{})", operation->name,
                          fmt::join(operands.begin(), operands.begin() + operation->arity, ", v"));
    }
    text += fmt::format("    const Scalar {} = {};\n", cpp_slot(slot), value);
  }
  return text;
}

std::string without_project_includes(const char* files) {
  std::istringstream lines(files);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#include \"")) text += line + "\n";
  }
  return text + "\n";
}

}  // namespace tunewright::inline codegen
