#include "tuner/compile/directive.h"

#include <algorithm>

#include "tuner/support/files.h"

namespace tunewright::inline compile {

Directive::Directive(std::string_view line) {
  const auto take = [&](std::size_t count) {
    const std::string_view taken = line.substr(0, count);
    line.remove_prefix(std::min(line.find_first_not_of(" \t", taken.size()), line.size()));
    return taken;
  };
  take(line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  if (take(1) != "#") return;
  name = take(line.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
  word = line.substr(0, line.find_first_of(" \t\r"));
  has_angles = line.starts_with('<');
  const std::size_t end = line.find_first_of("\">", 1);
  if ((has_angles || line.starts_with('"')) && end != std::string_view::npos)
    header = line.substr(1, end - 1);
}

}  // namespace tunewright::inline compile
