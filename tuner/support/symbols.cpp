#include "tuner/support/symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace tunewright::inline support {

std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text && symbol.starts_with("_Z") ? text.get() : symbol;
}

std::optional<std::string> explain_undefined_symbol(const std::string& message) {
  constexpr std::string_view kMark = "undefined symbol: ";
  const std::size_t mark = message.rfind(kMark);
  if (mark == std::string::npos) return std::nullopt;
  const std::size_t begin = mark + kMark.size();
  return "it needs '" +
         demangle(message.substr(begin, message.find_first_of(",\n", begin) - begin)) +
         "', which its source does not define. Add the library or object file that has it to "
         "'libraries'";
}

}  // namespace tunewright::inline support
