// The encodings of a .twc file. Reader and writer have the same calls, so that one description of
// a record serves both.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tuner/expression/value.h"

namespace tunewright {

std::uint32_t crc32(std::string_view bytes);

class ByteWriter {
 public:
  void operator()(std::uint32_t value) { append(value, 4); }
  void operator()(std::int64_t value) { append(value, 8); }
  void operator()(bool value) { append(value ? 1 : 0, 1); }
  void operator()(double value);
  void operator()(const std::string& text);
  void operator()(const Value& value);

  void raw(std::string_view bytes) { bytes_ += bytes; }
  const std::string& bytes() const { return bytes_; }

 private:
  void append(std::uint64_t value, int width);

  std::string bytes_;
};

// Throws CacheError where the bytes run out or make no sense.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  void operator()(std::uint32_t& value) { value = take(4); }
  void operator()(std::int64_t& value) { value = static_cast<std::int64_t>(take(8)); }
  void operator()(bool& value) { value = take(1) != 0; }
  void operator()(double& value);
  void operator()(std::string& text) { text = raw(take(4)); }
  void operator()(Value& value);

  std::string_view raw(std::size_t count);
  bool done() const { return rest_.empty(); }

 private:
  std::uint64_t take(int width);

  std::string_view rest_;
};

}  // namespace tunewright
