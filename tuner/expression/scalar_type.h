// The types of a spec. Generated headers hold a copy.
#ifndef TUNEWRIGHT_SCALAR_TYPE_H
#define TUNEWRIGHT_SCALAR_TYPE_H

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace tunewright {

enum class ScalarType {
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f16,
  bf16,
  f32,
  f64,
  boolean,
  e4m3,
  e5m2
};

struct ScalarTypeInfo {
  std::string_view name;
  std::size_t bytes;
  bool is_float;
  bool is_signed;
};

inline constexpr std::array<ScalarTypeInfo, 15> kScalarTypes{{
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
    {"e4m3", 1, true, true},
    {"e5m2", 1, true, true},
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

// A scalar, a vector such as f32x4, or a complex number. In memory it is `lanes` scalars in a row.
struct DataType {
  ScalarType scalar = ScalarType::u8;
  std::size_t lanes = 1;
  bool is_complex = false;

  constexpr std::size_t bytes() const { return info(scalar).bytes * lanes; }

  // As CUDA aligns its vectors.
  constexpr std::size_t alignment() const {
    return lanes == 3 ? info(scalar).bytes : bytes() < 16 ? bytes() : 16;
  }
};

constexpr std::optional<DataType> find_type(std::string_view name) {
  if (name == "c64") return DataType{ScalarType::f32, 2, true};
  if (name == "c128") return DataType{ScalarType::f64, 2, true};
  std::size_t lanes = 1;
  if (name.size() > 2 && name[name.size() - 2] == 'x' && name.back() >= '2' && name.back() <= '4') {
    lanes = static_cast<std::size_t>(name.back() - '0');
    name.remove_suffix(2);
  }
  const std::optional<ScalarType> scalar = find_scalar_type(name);
  if (!scalar) return std::nullopt;
  return DataType{*scalar, lanes, false};
}

}  // namespace tunewright

#endif
