// The encodings of a .twc file. Reader and writer have the same calls, so that one description of
// a record serves both.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "tuner/expression/value.h"

namespace tunewright {

std::uint32_t crc32(std::string_view bytes);

inline std::uint32_t load_u32(const char* bytes) {
  const auto at = [&](int i) {
    return std::uint32_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  };
  return at(0) | at(1) | at(2) | at(3);
}

inline std::uint64_t load_u64(const char* bytes) {
  return load_u32(bytes) | std::uint64_t{load_u32(bytes + 4)} << 32;
}

class ByteWriter {
 public:
  void operator()(std::uint32_t value) { append(value, 4); }
  void operator()(std::int64_t value) { append(value, 8); }
  void operator()(bool value) { append(value ? 1 : 0, 1); }
  void operator()(double value);
  void operator()(const std::string& text);
  void operator()(const Value& value);

  void raw(std::string_view bytes) { bytes_ += bytes; }
  void with_length(std::string_view bytes);
  const std::string& bytes() const { return bytes_; }

 private:
  void append(std::uint64_t value, int width);

  std::string bytes_;
};

// Throws CacheError where the bytes run out or make no sense.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  void operator()(std::uint32_t& value) { value = u32(); }
  void operator()(std::int64_t& value) { value = static_cast<std::int64_t>(u64()); }
  void operator()(bool& value) { value = raw(1)[0] != 0; }
  void operator()(double& value) { value = std::bit_cast<double>(u64()); }
  void operator()(std::string& value) { value = text(); }
  void operator()(Value& value) { value = to_value(scalar()); }

  std::uint32_t u32() { return load_u32(&raw(4).front()); }
  std::uint64_t u64() { return load_u64(&raw(8).front()); }
  // These two point into the bytes.
  const char* text();
  Scalar scalar();

  std::string_view raw(std::size_t count);
  bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace tunewright
