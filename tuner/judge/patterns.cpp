#include "tuner/judge/patterns.h"

#include <fmt/format.h>

#include <algorithm>

namespace tunewright::inline judge {
namespace {

using Kind = Pattern::Kind;

[[noreturn]] void does_not_fit(const Value& value, ScalarType type) {
  throw ExpressionError(fmt::format("{} does not fit in {}", to_text(value), info(type).name));
}

void check_fits(std::int64_t integer, ScalarType type) {
  const int bits = type == ScalarType::boolean ? 1 : 8 * static_cast<int>(info(type).bytes);
  const auto pattern = static_cast<std::uint64_t>(integer);
  const bool fits = info(type).is_signed ? sign_extended(pattern, bits / 8) == integer
                                         : integer >= 0 && pattern <= low_bits(bits);
  if (!fits) does_not_fit(integer, type);
}

Pattern float_range(double low, double high, ScalarType type, std::uint64_t stream) {
  const Encoding encoding = encoding_of(type);
  encode_value(high, type);
  std::uint64_t least = encode_value(low, type);
  if (decode(least, encoding) < low) least = low > 0 ? least + 1 : least - 1;
  if (decode(least, encoding) >= high) {
    throw ExpressionError(fmt::format("no {} lies in [{}, {})", info(type).name, low, high));
  }
  return {Kind::floats, encoding, stream, least, 0, low, high};
}

double bit_entropy(double odds) {
  return odds == 0 ? 0 : -odds * std::log2(odds) - (1 - odds) * std::log2(1 - odds);
}

}  // namespace

std::uint64_t encode_value(const Value& value, ScalarType type) {
  const Encoding encoding = encoding_of(type);
  if (info(type).is_float) {
    const std::uint64_t bits = encode_float(to_double(value), encoding);
    if (!std::isfinite(decode(bits, encoding)) && !std::isnan(to_double(value)))
      does_not_fit(value, type);
    return bits;
  }
  check_fits(to_integer(value), type);
  return static_cast<std::uint64_t>(to_integer(value)) & low_bits(8 * encoding.bytes);
}

Pattern constant_pattern(const Value& value, ScalarType type) {
  return {.encoding = encoding_of(type), .first = encode_value(value, type)};
}

Pattern range_pattern(const Value& low, const Value& high, ScalarType type, std::uint64_t stream) {
  if (to_double(low) >= to_double(high)) {
    throw ExpressionError("the range is empty: 'high' is excluded, and must be above 'low'");
  }
  if (info(type).is_float) return float_range(to_double(low), to_double(high), type, stream);
  check_fits(to_integer(low), type);
  check_fits(to_integer(high) - 1, type);
  const auto least = static_cast<std::uint64_t>(to_integer(low));
  return {Kind::integers, encoding_of(type), stream, least,
          static_cast<std::uint64_t>(to_integer(high)) - least};
}

Pattern entropy_pattern(double entropy, ScalarType type, std::uint64_t stream) {
  if (entropy < 0 || entropy > 1) throw ExpressionError("entropy runs from 0 to 1");
  if (type == ScalarType::boolean) throw ExpressionError("bool has no entropy fill");
  Pattern pattern = uniform_pattern(type, stream);
  pattern.kind = Kind::sparse_bits;
  const auto error = [&](std::uint64_t odds) {
    return std::abs(bit_entropy(static_cast<double>(odds) / 256) - entropy);
  };
  while (pattern.span < 128 && error(pattern.span + 1) < error(pattern.span)) ++pattern.span;
  return pattern;
}

Pattern uniform_pattern(ScalarType type, std::uint64_t stream) {
  if (info(type).is_float) return float_range(-1, 1, type, stream);
  return {Kind::integers, encoding_of(type), stream, 0, type == ScalarType::boolean ? 2U : 0U};
}

Pattern iota_pattern(ScalarType type) {
  if (type == ScalarType::boolean) throw ExpressionError("bool has no iota fill");
  return {Kind::iota, encoding_of(type)};
}

Pattern poison_pattern(ScalarType type, std::uint64_t stream) {
  const Encoding encoding = encoding_of(type);
  if (info(type).is_float) return {.encoding = encoding, .first = float_poison(encoding)};
  if (type == ScalarType::boolean) return {.encoding = encoding, .first = 0xa5};
  return uniform_pattern(type, ~stream);
}

Pattern guard_pattern(ScalarType type, std::uint64_t stream) {
  if (info(type).is_float) return float_range(2, 4, type, stream);
  return {Kind::integers, encoding_of(type), stream};
}

Tolerance default_tolerance(ScalarType type, double largest_expected) {
  const double scale = std::min(largest_expected, 1.0);
  switch (type) {
    case ScalarType::e4m3: return {0x1p-3, 0x1p-9};
    case ScalarType::e5m2: return {0x1p-2, 0x1p-16};
    case ScalarType::f16: return {0x1p-9, std::max(0x1p-9 * scale, 0x1p-24)};
    case ScalarType::bf16: return {0x1p-6, 0x1p-6 * scale};
    case ScalarType::f32: return {1e-5, 1e-5 * scale};
    case ScalarType::f64: return {1e-11, 1e-11 * scale};
    default: return {};
  }
}

std::string element_text(std::uint64_t bits, ScalarType type) {
  const Encoding encoding = encoding_of(type);
  if (type == ScalarType::f64) return fmt::format("{}", decode(bits, encoding));
  if (info(type).is_float) return fmt::format("{}", static_cast<float>(decode(bits, encoding)));
  return encoding.is_signed ? std::to_string(sign_extended(bits, encoding.bytes))
                            : std::to_string(bits);
}

}  // namespace tunewright::inline judge
