// The types of a spec. Generated headers hold a copy.
#ifndef TUNEWRIGHT_SCALAR_TYPE_H
#define TUNEWRIGHT_SCALAR_TYPE_H

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace tunewright {

enum class ScalarType { i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, boolean };

struct ScalarTypeInfo {
  std::string_view name;
  std::size_t bytes;
  bool is_float;
  bool is_signed;
};

inline constexpr std::array<ScalarTypeInfo, 13> kScalarTypes{{
    {"i8", 1, false, true},
    {"i16", 2, false, true},
    {"i32", 4, false, true},
    {"i64", 8, false, true},
    {"u8", 1, false, false},
    {"u16", 2, false, false},
    {"u32", 4, false, false},
    {"u64", 8, false, false},
    {"f16", 2, true, true},
    {"bf16", 2, true, true},
    {"f32", 4, true, true},
    {"f64", 8, true, true},
    {"bool", 1, false, false},
}};

constexpr const ScalarTypeInfo& info(ScalarType type) {
  return kScalarTypes[static_cast<std::size_t>(type)];
}

constexpr std::optional<ScalarType> find_scalar_type(std::string_view name) {
  for (std::size_t i = 0; i < kScalarTypes.size(); ++i) {
    if (kScalarTypes[i].name == name) return static_cast<ScalarType>(i);
  }
  return std::nullopt;
}

}  // namespace tunewright

#endif
