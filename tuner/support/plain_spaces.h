#pragma once

#include <string>
#include <string_view>

namespace tunewright::inline support {

// Text that was copied from a page or a spreadsheet has no-break spaces, which look like any other.
inline std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = text.starts_with("\u00a0") ? 2 : text.starts_with("\u202f") ? 3 : 1;
    plain += length == 1 ? text[0] : ' ';
    text.remove_prefix(length);
  }
  return plain;
}

}  // namespace tunewright::inline support
