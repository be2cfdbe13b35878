#include "tuner/cache/bytes.h"

#include <array>
#include <bit>

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// zlib's, written out because production links no other library.
std::uint32_t crc32(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      table[i] = i;
      for (int bit = 0; bit < 8; ++bit) table[i] = (table[i] >> 1) ^ ((table[i] & 1) * 0xedb88320);
    }
    return table;
  }();
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) crc = kTable[(crc ^ byte) & 0xff] ^ (crc >> 8);
  return ~crc;
}

void ByteWriter::append(std::uint64_t value, int width) {
  for (int i = 0; i < width; ++i) bytes_ += static_cast<char>(value >> (8 * i));
}

void ByteWriter::operator()(double value) { append(std::bit_cast<std::uint64_t>(value), 8); }

void ByteWriter::operator()(const std::string& text) {
  append(text.size(), 4);
  raw(text);
}

void ByteWriter::operator()(const Value& value) {
  append(value.index(), 1);
  std::visit(*this, value);
}

std::string_view ByteReader::raw(std::size_t count) {
  if (count > rest_.size()) throw CacheError("a record runs past the end of its section");
  const std::string_view bytes = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return bytes;
}

std::uint64_t ByteReader::take(int width) {
  const std::string_view bytes = raw(width);
  std::uint64_t value = 0;
  for (int i = 0; i < width; ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

void ByteReader::operator()(double& value) { value = std::bit_cast<double>(take(8)); }

void ByteReader::operator()(Value& value) {
  switch (take(1)) {
    case 0: return (*this)(value.emplace<bool>());
    case 1: return (*this)(value.emplace<std::int64_t>());
    case 2: return (*this)(value.emplace<double>());
    case 3: return (*this)(value.emplace<std::string>());
    default: throw CacheError("a value has an unknown type");
  }
}

}  // namespace tunewright
