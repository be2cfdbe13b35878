// std::bit_cast for C++17.
#pragma once

#include <cstring>
#include <type_traits>

namespace tunewright::host::detail {

template <class To, class From>
To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From) && std::is_arithmetic_v<To>);
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace tunewright::host::detail
