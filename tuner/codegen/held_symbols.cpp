#include "tuner/codegen/held_symbols.h"

#include <cmath>
#include <regex>
#include <set>

#include "tuner/compile/elf.h"

namespace tunewright::inline codegen {
namespace {

Value decode_field(const std::string& kind, const std::string& arguments) {
  static const std::regex number("-?[0-9]+");
  std::vector<std::int64_t> numbers;
  for (std::sregex_iterator next(arguments.begin(), arguments.end(), number), end; next != end;
       ++next) {
    numbers.push_back(std::strtoll(next->str().c_str(), nullptr, 10));
  }
  if (kind == "Name") return std::string(numbers.begin(), numbers.end());
  numbers.resize(2);
  return kind == "Real"
             ? Value(std::ldexp(static_cast<double>(numbers[0]), static_cast<int>(numbers[1])))
             : numbers[0];
}

std::vector<Value> decode_fields(const std::string& text) {
  static const std::regex field("tunings::(Zero|Integer|Real|Name)(<[^>]*>)?");
  std::vector<Value> values;
  for (std::sregex_iterator next(text.begin(), text.end(), field), end; next != end; ++next) {
    values.push_back(decode_field(next->str(1), next->str(2)));
  }
  return values;
}

}  // namespace

std::vector<HeldSymbol> held_symbols_in(std::string_view binary) {
  constexpr std::string_view kHeld = "_ZN10tunewright7tunings4heldI",
                             kConfiguration = "::Configuration<";
  std::set<std::string> names;
  for (std::size_t at = 0; (at = binary.find(kHeld, at)) != std::string_view::npos; ++at) {
    names.insert(demangle(std::string(binary.substr(at, binary.find('\0', at) - at))));
  }
  std::vector<HeldSymbol> symbols;
  for (const std::string& name : names) {
    const std::size_t end = name.find(kConfiguration);
    if (end == std::string::npos) continue;
    const std::size_t begin = name.rfind(':', end - 1) + 1;
    symbols.push_back({name.substr(begin, end - begin), decode_fields(name.substr(0, begin)),
                       decode_fields(name.substr(end))});
  }
  return symbols;
}

}  // namespace tunewright::inline codegen
