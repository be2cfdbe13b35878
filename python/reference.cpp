#include "python/reference.h"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "tuner/judge/element.h"
#include "tuner/judge/patterns.h"

namespace tunewright::python {
namespace {

bool is_widened(ScalarType type) { return type == ScalarType::bf16 || type >= ScalarType::e4m3; }

std::string numpy_type(const BoundArgument& argument) {
  const ScalarTypeInfo& type = info(argument.type);
  if (is_widened(argument.type)) return "f4";
  if (argument.is_complex) return fmt::format("c{}", 2 * type.bytes);
  if (argument.type == ScalarType::boolean) return "?";
  return fmt::format("{}{}", type.is_float ? 'f' : type.is_signed ? 'i' : 'u', type.bytes);
}

std::vector<float> widened(const ServedArgument& argument) {
  const Encoding encoding = encoding_of(argument.about.type);
  std::vector<float> wide(argument.bytes.size() / encoding.bytes);
  for (std::size_t i = 0; i < wide.size(); ++i)
    wide[i] = static_cast<float>(
        decode(load_element(argument.bytes.data(), i, encoding.bytes), encoding));
  return wide;
}

nanobind::bytearray to_python(const ServedArgument& argument) {
  if (!is_widened(argument.about.type))
    return nanobind::bytearray(argument.bytes.data(), argument.bytes.size());
  const std::vector<float> wide = widened(argument);
  return nanobind::bytearray(wide.data(), wide.size() * sizeof(float));
}

void take_back(const nanobind::bytearray& content, ServedArgument& argument) {
  if (!is_widened(argument.about.type)) {
    std::copy_n(static_cast<const std::byte*>(content.data()), argument.bytes.size(),
                argument.bytes.begin());
    return;
  }
  // What it left alone keeps its poison, bit for bit.
  const Encoding encoding = encoding_of(argument.about.type);
  const std::vector<float> before = widened(argument);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const float after = static_cast<const float*>(content.data())[i];
    if (std::bit_cast<std::uint32_t>(after) != std::bit_cast<std::uint32_t>(before[i]))
      store_element(argument.bytes.data(), i, encoding.bytes, encode_float(after, encoding));
  }
}

}  // namespace

void call_reference(nanobind::handle function, std::vector<ServedArgument>& arguments) {
  const nanobind::gil_scoped_acquire python;
  std::vector<nanobind::bytearray> contents;
  nanobind::list described;
  for (const ServedArgument& argument : arguments) {
    const BoundArgument& about = argument.about;
    contents.push_back(to_python(argument));
    if (about.null_pointer) continue;
    described.append(nanobind::make_tuple(about.name, std::string(name_of(about.role)),
                                          numpy_type(about), about.is_complex ? 1 : about.lanes,
                                          contents.back()));
  }
  if (const nanobind::object error = function(described); !error.is_none())
    throw std::runtime_error(nanobind::cast<std::string>(error));
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (is_output(arguments[i].about.role)) take_back(contents[i], arguments[i]);
  }
}

}  // namespace tunewright::python
