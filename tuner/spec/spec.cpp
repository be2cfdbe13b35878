#include "tuner/spec/spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "tuner/cache/include/tunewright/attribute_numbers.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"

namespace tunewright::inline spec {
namespace {

template <class Named>
NamedValues with_names(const std::vector<Named>& named, const std::vector<Value>& values) {
  NamedValues result;
  result.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result.emplace_back(named[i].name, values[i]);
  return result;
}

}  // namespace

bool Spec::reads_workload(const Expression& expression) const {
  return expression.reads(axis_slot(0), block_slot());
}

bool Spec::reads_device(const Expression& expression) const {
  return expression.reads(device_slot(0), SIZE_MAX);
}

Bindings Spec::bind(const Configuration& configuration, const Workload& workload,
                    const NamedValues& device) const {
  Bindings bindings(device_slot(device_attributes.size()));
  std::ranges::copy(configuration, bindings.data());
  std::ranges::copy(workload, bindings.data() + axis_slot(0));
  for (std::size_t i = 0; i < device_attributes.size(); ++i) {
    if (const Value* value = find_value(device, device_attributes[i].name)) {
      bindings[device_slot(i)] = *value;
    }
  }
  return bindings;
}

void Spec::check_attributes(const NamedValues& device) const {
  for (const auto& [attribute, origin] : device_attributes) {
    if (find_value(device, attribute) != nullptr) continue;
    if (attribute.starts_with(TW_NUMBERED_PREFIX)) {
      throw InputError(fmt::format(
          "{0}: the device has no integer attribute {1}; see `tunewright devices --attribute {1}`",
          origin, attribute.substr(attribute.find('_') + 1)));
    }
    std::vector<std::string> known;
    for (const auto& entry : device) known.push_back(entry.first);
    throw InputError(origin + ": " + unknown_name("device attribute", attribute, known));
  }
}

const Expression* Spec::unmet_requirement(const Workload& workload,
                                          const NamedValues& device) const {
  const Bindings bindings = bind({}, workload, device);
  for (const Expression& requirement : requirements) {
    const bool decidable = !device.empty() || !reads_device(requirement);
    if (decidable && !requirement.holds(bindings)) return &requirement;
  }
  return nullptr;
}

NamedValues Spec::name_configuration(const Configuration& configuration) const {
  return with_names(parameters, configuration);
}

NamedValues Spec::name_workload(const Workload& workload) const {
  return with_names(axes, workload);
}

std::vector<std::string> Spec::compiler_flags() const {
  std::vector<std::string> all = project.flags;
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

std::vector<Expression> Argument::values() const {
  std::vector<Expression> all{value};
  all.insert(all.end(), more_values.begin(), more_values.end());
  return all;
}

std::vector<Expression> holes_of(const std::vector<CodePattern>& patterns) {
  std::vector<Expression> holes;
  for (const CodePattern& pattern : patterns) {
    for (const auto& part : pattern) {
      if (const auto* hole = std::get_if<Expression>(&part)) holes.push_back(*hole);
    }
  }
  return holes;
}

std::vector<std::string> split_flags(std::string_view line) {
  std::vector<std::string> flags;
  while (line.find_first_not_of(' ') != std::string_view::npos) {
    line.remove_prefix(line.find_first_not_of(' '));
    const std::string_view flag = line.substr(0, line.find(" -"));
    flags.emplace_back(flag.substr(0, flag.find_last_not_of(' ') + 1));
    line.remove_prefix(flag.size());
  }
  return flags;
}

std::string BackendTraits::spell(DataType type) const {
  if (type.lanes == 1) return std::string(spell(type.scalar));
  if (std::string own = own_vector_type(type); !own.empty()) return own;
  return type.is_complex ? fmt::format("std::complex<{}>", spell(type.scalar))
                         : fmt::format("tunewright_vector<{}, {}>", spell(type.scalar), type.lanes);
}

std::string_view BackendTraits::spell(ScalarType type) const {
  switch (type) {
    case ScalarType::i8: return "int8_t";
    case ScalarType::i16: return "int16_t";
    case ScalarType::i32: return "int32_t";
    case ScalarType::i64: return "int64_t";
    case ScalarType::u8: return "uint8_t";
    case ScalarType::u16: return "uint16_t";
    case ScalarType::u32: return "uint32_t";
    case ScalarType::u64: return "uint64_t";
    case ScalarType::f16: return half_type;
    case ScalarType::bf16: return bfloat_type;
    case ScalarType::e4m3: return e4m3_type;
    case ScalarType::e5m2: return e5m2_type;
    case ScalarType::f32: return "float";
    case ScalarType::f64: return "double";
    default: return "bool";
  }
}

}  // namespace tunewright::inline spec
