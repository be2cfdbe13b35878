#include "tuner/cache/bytes.h"

#include <array>
#include <bit>
#include <cmath>

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// zlib's, written out because production links no other library. Table k advances a byte by k
// more bytes, so that eight are taken at a time.
std::uint32_t crc32(std::string_view bytes) {
  static constexpr auto kTables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t crc = byte;
      for (auto& table : tables) {
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
        table[byte] = crc;
      }
    }
    return tables;
  }();
  std::uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const std::uint64_t word = load_u64(&bytes.front()) ^ crc;
    const auto part = [&](int i) { return kTables[7 - i][(word >> (8 * i)) & 0xff]; };
    crc = part(0) ^ part(1) ^ part(2) ^ part(3) ^ part(4) ^ part(5) ^ part(6) ^ part(7);
  }
  for (const unsigned char byte : bytes) crc = kTables[0][(crc ^ byte) & 0xff] ^ (crc >> 8);
  return ~crc;
}

void ByteWriter::append(std::uint64_t value, int width) {
  for (int i = 0; i < width; ++i) bytes_ += static_cast<char>(value >> (8 * i));
}

void ByteWriter::with_length(std::string_view bytes) {
  append(bytes.size(), 4);
  raw(bytes);
}

void ByteWriter::operator()(double value) { append(std::bit_cast<std::uint64_t>(value), 8); }

void ByteWriter::operator()(const std::string& text) {
  with_length(text);
  append(0, 1);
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

const char* ByteReader::text() {
  const char* start = raw(u32()).data();
  if (raw(1)[0] != 0) throw CacheError("a text does not end where it should");
  return start;
}

Scalar ByteReader::scalar() {
  switch (raw(1)[0]) {
    case 0: return Scalar::of(raw(1)[0] != 0);
    case 1: return Scalar::of(static_cast<std::int64_t>(u64()));
    case 2: {
      const auto real = std::bit_cast<double>(u64());
      if (!std::isfinite(real)) throw CacheError("a value is not finite");
      return Scalar::of(real);
    }
    case 3: return Scalar::of(text());
    default: throw CacheError("a value has an unknown type");
  }
}

}  // namespace tunewright
