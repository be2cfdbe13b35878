#pragma once

#include <string>
#include <string_view>

namespace tunewright::inline support {

// 128 bits, as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

// A digest of several parts, in which moving a boundary between parts changes the result.
class Hasher {
 public:
  Hasher& add(std::string_view part);

  template <class Range>
  Hasher& add_all(const Range& parts) {
    for (const auto& part : parts) add(part);
    return add({});
  }

  std::string finish() const { return digest(parts_); }

 private:
  std::string parts_;
};

}  // namespace tunewright::inline support
