#include "tuner/support/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace tunewright::inline support {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Hasher& Hasher::add(std::string_view part) {
  parts_ += std::to_string(part.size()) + ":";
  parts_ += part;
  return *this;
}

}  // namespace tunewright::inline support
