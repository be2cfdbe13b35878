#include "tuner/device/check_data.h"

#include "tuner/judge/patterns.h"

namespace tunewright::inline device {
namespace {

using PatternKind = Pattern::Kind;

bool is_one_value(const Pattern& pattern) {
  return pattern.kind == PatternKind::constant ||
         (pattern.kind == PatternKind::sparse_bits && pattern.span == 0);
}

// Large and finite in every float type, and near the ends of the range in every integer type. A
// buffer of bytes may hold any of them.
Pattern other_poison(ScalarType type, CheckData::Poison poison) {
  const bool high = poison == CheckData::Poison::high;
  const std::uint64_t low = info(type).is_float ? 0xfb : info(type).is_signed ? 0x84 : 0x01;
  const std::uint64_t bits = (high ? 0x7b : low) * 0x0101010101010101;
  return {.encoding = encoding_of(type),
          .first = type == ScalarType::boolean ? std::uint64_t{high}
                                               : bits & low_bits(8 * encoding_of(type).bytes)};
}

struct Outliers {
  Pattern rest;
  std::uint64_t high;
  std::uint64_t low;
};

// Only by one, so that a sum that was exact stays so.
Outliers around_constant(const Pattern& pattern) {
  const std::uint64_t bits = element_of(pattern, 0);
  const Encoding encoding = pattern.encoding;
  if (encoding.fraction_bits == 0) return {pattern, bits + 1, bits == 0 ? bits : bits - 1};
  const double value = decode(bits, encoding);
  return {pattern, encode_float(value + 1, encoding),
          encode_float(value > 1 ? value - 1 : value, encoding)};
}

Outliers around_floats(Pattern pattern, std::uint64_t random) {
  const double low = pattern.low, width = pattern.high - low;
  const auto at = [&](double share) { return encode_float(low + share * width, pattern.encoding); };
  const double depth = 0.05 + static_cast<double>(random % 1024) / 1024 * 0.2;
  pattern = {PatternKind::floats, pattern.encoding,   pattern.stream, at(0.5), 0,
             low + 0.375 * width, low + 0.625 * width};
  return {pattern, at(1 - depth), at(depth)};
}

Outliers around_integers(Pattern pattern, int draw, std::uint64_t random) {
  const bool is_whole_range = pattern.kind == PatternKind::sparse_bits || pattern.span == 0;
  const std::uint64_t width =
      is_whole_range ? low_bits(8 * pattern.encoding.bytes) : pattern.span - 1;
  const std::uint64_t least = !is_whole_range              ? pattern.first
                              : pattern.encoding.is_signed ? width / 2 + 1
                                                           : 0;
  if (width < 8) {
    return {{.encoding = pattern.encoding, .first = least + (draw % 2 == 0 ? 0 : width)},
            least + width,
            least};
  }
  const std::uint64_t depth = random % (width / 4);
  return {
      {PatternKind::integers, pattern.encoding, pattern.stream, least + width / 8 * 3, width / 4},
      least + width - depth,
      least + depth};
}

void add_outliers(BoundArgument& argument, int draw) {
  Pattern& content = argument.content;
  const std::uint64_t count = *argument.count, stream = content.stream + draw;
  const Outliers outliers = is_one_value(content) ? around_constant(content)
                            : info(argument.type).is_float
                                ? around_floats(content, random_bits(stream, 0))
                                : around_integers(content, draw, random_bits(stream, 0));
  content = outliers.rest;
  if (draw < kFirstDrawWithOutliers) return;
  const auto place = [&](int last_in, int first_in) {
    return draw == last_in    ? count - 1
           : draw == first_in ? 0
                              : random_bits(stream, last_in) % count;
  };
  argument.outliers = {{place(3, 2), outliers.low}, {place(2, 3), outliers.high}};
}

}  // namespace

bool is_drawn_at_random(const BoundArgument& argument) {
  return can_have_outliers(argument) && !is_one_value(argument.content);
}

bool can_have_outliers(const BoundArgument& argument) {
  const bool is_fixed_flag = argument.type == ScalarType::boolean && is_one_value(argument.content);
  return argument.has_input() && argument.count > 0 && argument.file.empty() &&
         argument.captured.empty() && argument.content.kind != PatternKind::iota && !is_fixed_flag;
}

void apply(const CheckData& data, Call& call) {
  for (BoundArgument& argument : call.arguments) {
    if (argument.role == Role::scalar) continue;
    if (!data.uses_capture) argument.captured.clear();
    if (!argument.has_input() && data.poison != CheckData::Poison::usual)
      argument.content = other_poison(argument.type, data.poison);
    if (is_drawn_at_random(argument)) argument.content.stream += data.draw;
    // An `inout` buffer of one value is a counter or a lock as often as it is data.
    const bool is_data = argument.role == Role::in || is_drawn_at_random(argument);
    if (data.outliers && can_have_outliers(argument) && is_data) add_outliers(argument, data.draw);
  }
}

}  // namespace tunewright::inline device
