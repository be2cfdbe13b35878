#include "tuner/device/bind.h"

#include <fmt/format.h>

#include <cmath>

#include "tuner/device/npy.h"
#include "tuner/judge/patterns.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright::inline device {
namespace {

// Data depends on the workload and the argument alone, so trials under any seed are comparable.
std::uint64_t stream_of(const Spec& spec, const std::string& name, const Bindings& bindings) {
  Hasher hasher;
  hasher.add(name);
  for (std::size_t i = 0; i < spec.axes.size(); ++i)
    hasher.add(to_text(bindings[spec.axis_slot(i)]));
  return std::stoull(hasher.finish().substr(0, 16), nullptr, 16);
}

Pattern make_pattern(FillKind kind, const std::vector<Value>& numbers, ScalarType type,
                     std::uint64_t stream) {
  switch (kind) {
    case FillKind::uniform:
      return numbers.empty() ? uniform_pattern(type, stream)
                             : range_pattern(numbers[0], numbers[1], type, stream);
    case FillKind::iota: return iota_pattern(type);
    case FillKind::constant: return constant_pattern(numbers[0], type);
    case FillKind::entropy: return entropy_pattern(to_double(numbers[0]), type, stream);
    default: return constant_pattern(std::int64_t{0}, type);
  }
}

Pattern content_of(const Argument& argument, ScalarType type, std::uint64_t stream,
                   const Bindings& bindings) {
  if (argument.role == Role::out) return poison_pattern(type, stream);
  if (argument.role == Role::scratch)
    return {.encoding = encoding_of(type), .first = ~std::uint64_t{0}};
  std::vector<Value> numbers;
  numbers.reserve(argument.fill.numbers.size());
  for (const Expression& number : argument.fill.numbers)
    numbers.push_back(number.evaluate(bindings));
  try {
    return make_pattern(argument.fill.kind, numbers, type, stream);
  } catch (const ExpressionError& error) {
    throw InputError(
        fmt::format("{}: the fill of '{}': {}", argument.origin, argument.name, error.what()));
  }
}

std::optional<double> bind_tolerance(const std::optional<Expression>& term,
                                     const Bindings& bindings) {
  if (!term) return std::nullopt;
  const double value = term->number(bindings);
  if (value < 0) term->fail("a tolerance cannot be negative", bindings);
  return value;
}

void bind_buffer(const Spec& spec, const Argument& argument, const Bindings& bindings,
                 BoundArgument& bound) {
  bound.content =
      content_of(argument, bound.type, stream_of(spec, argument.name, bindings), bindings);
  bound.relative_tolerance = bind_tolerance(argument.relative_tolerance, bindings);
  bound.absolute_tolerance = bind_tolerance(argument.absolute_tolerance, bindings);
  bound.sized = !argument.size;
  if (!argument.size) return;
  constexpr std::int64_t kMostElements = std::int64_t{1} << 48;
  const std::int64_t count = argument.size->integer(bindings);
  if (count < 0 || count > kMostElements) {
    argument.size->fail(fmt::format("a buffer cannot have {} elements", count), bindings);
  }
  bound.count = count * bound.lanes;
  for (const std::filesystem::path& file : {bound.file, bound.expect, bound.captured}) {
    if (file.empty() || count_npy_elements(file) == bound.count) continue;
    throw InputError(fmt::format("{}: '{}' has {} elements, but {} holds {}", argument.origin,
                                 argument.name, *bound.count, file.string(),
                                 count_npy_elements(file)));
  }
}

std::uint64_t bind_scalar(const Expression& expression, ScalarType type, const Bindings& bindings) {
  const Value value = expression.evaluate(bindings);
  try {
    return encode_value(value, type);
  } catch (const ExpressionError& error) {
    expression.fail(error.what(), bindings);
  }
}

// One value fills a vector, and is the real part of a complex number.
void bind_values(const Argument& argument, const Bindings& bindings, BoundArgument& bound) {
  std::vector<std::uint64_t> bits;
  for (const Expression& value : argument.values())
    bits.push_back(bind_scalar(value, bound.type, bindings));
  if (!bound.null_pointer)
    bits.resize(std::max(bits.size(), bound.lanes), bound.is_complex ? 0 : bits[0]);
  if (!bound.captured.empty() && count_npy_elements(bound.captured) == bits.size()) {
    const std::vector<std::byte> saved = read_npy(bound.captured, bound.type);
    for (std::size_t i = 0; i < bits.size(); ++i)
      bits[i] = load_element(saved.data(), i, encoding_of(bound.type).bytes);
  }
  bound.captured.clear();
  bound.bits = bits[0];
  bound.more_bits.assign(bits.begin() + 1, bits.end());
}

LaunchShape evaluate_shape(const Launch& launch, const Bindings& bindings) {
  LaunchShape shape{.shared_bytes = launch.shared_bytes.integer(bindings)};
  for (std::size_t i = 0; i < launch.grid.size(); ++i)
    shape.grid[i] = launch.grid[i].integer(bindings);
  for (std::size_t i = 0; i < launch.block.size(); ++i) {
    shape.block[i] = launch.block[i].integer(bindings);
  }
  return shape;
}

}  // namespace

DataType type_of(const Argument& argument, const Bindings& bindings) {
  const std::string name = to_text(argument.type.evaluate(bindings));
  const auto type = find_type(name);
  if (!type) argument.type.fail("'" + name + "' is not a type", bindings);
  if (type->lanes > 1 && argument.role == Role::scalar && !argument.more_values.empty() &&
      argument.more_values.size() + 1 != type->lanes)
    argument.type.fail(fmt::format("'{}' needs one value or {}", argument.name, type->lanes),
                       bindings);
  if (type->lanes == 1 && !argument.more_values.empty() && argument.owner.empty())
    argument.type.fail("a list of values is for a vector, such as u32x3, or a struct's array",
                       bindings);
  return *type;
}

std::filesystem::path captured_file(const Spec& spec, const Argument& argument,
                                    const Workload& workload) {
  const auto folder = spec.captures.find(workload);
  if (folder == spec.captures.end()) return {};
  std::filesystem::path file = folder->second / (argument.name + ".npy");
  return std::filesystem::exists(file) ? file : std::filesystem::path();
}

std::vector<BoundArgument> bind_arguments(const Spec& spec, const Bindings& bindings) {
  std::vector<BoundArgument> arguments;
  const Workload workload(bindings.data() + spec.axis_slot(0), bindings.data() + spec.block_slot());
  for (const Argument& argument : spec.arguments) {
    const DataType type = type_of(argument, bindings);
    if (type.lanes == 3 && spec.backend->source_is_opencl_c)
      argument.type.fail("OpenCL pads a vector of three to four, so give it the type of four",
                         bindings);
    BoundArgument bound{.name = argument.name,
                        .type = type.scalar,
                        .role = argument.role,
                        .file = argument.fill.file,
                        .expect = argument.expect,
                        .constant = !argument.symbol.empty(),
                        .passed = argument.passed,
                        .clear = argument.clear,
                        .null_pointer = argument.null_pointer,
                        .lanes = type.lanes,
                        .is_complex = type.is_complex,
                        .captured = captured_file(spec, argument, workload)};
    if (argument.role == Role::scalar) {
      bind_values(argument, bindings, bound);
    } else {
      bind_buffer(spec, argument, bindings, bound);
    }
    arguments.push_back(std::move(bound));
  }
  return arguments;
}

std::vector<BoundArgument> bind_arguments(const Spec& spec, const HostFunction& function,
                                          const Bindings& bindings) {
  const std::vector<BoundArgument> all = bind_arguments(spec, bindings);
  std::vector<BoundArgument> taken;
  for (const auto& argument : function.arguments) {
    if (const auto* number = std::get_if<Expression>(&argument)) {
      taken.push_back({.type = ScalarType::f64,
                       .bits = encode_value(number->number(bindings), ScalarType::f64)});
    } else {
      taken.push_back(all[std::get<std::size_t>(argument)]);
      taken.back().constant = false;
    }
  }
  return taken;
}

std::vector<BoundArgument> bind_arguments(const Spec& spec, const Rival& rival,
                                          const Bindings& bindings) {
  std::vector<BoundArgument> arguments = bind_arguments(spec, bindings);
  for (const auto& [output, input] : rival.in_place) {
    arguments[output].role = Role::inout;
    arguments[output].content = arguments[input].content;
    arguments[output].file = arguments[input].file;
    arguments[output].captured = arguments[input].captured;
  }
  for (BoundArgument& argument : arguments) argument.clear = argument.clear && rival.needs_clearing;
  return arguments;
}

std::vector<BoundArgument> bind_setup_arguments(const Spec& spec, const Bindings& bindings) {
  std::vector<BoundArgument> arguments = bind_arguments(spec, *spec.setup, bindings);
  for (BoundArgument& argument : arguments) {
    if (argument.role == Role::in) argument.role = Role::inout;
  }
  arguments.push_back({.type = ScalarType::u64, .bits = stream_of(spec, {}, bindings)});
  return arguments;
}

double bind_time_weight(const Spec& spec, const Bindings& bindings) {
  if (!spec.time_weight) return 1;
  const double weight = spec.time_weight->number(bindings);
  if (!std::isfinite(weight) || weight <= 0) {
    spec.time_weight->fail("the objective must be positive", bindings);
  }
  return weight;
}

std::vector<LaunchShape> bind_launch(const Spec& spec, const std::optional<Launch>& launch,
                                     Bindings bindings) {
  if (!launch) return {};
  if (!launch->block.empty()) return {evaluate_shape(*launch, bindings)};
  constexpr std::int64_t kWarp = 32, kLargestBlock = 1024;
  std::vector<LaunchShape> shapes;
  for (std::int64_t block = kWarp; block <= kLargestBlock; block += kWarp) {
    bindings[spec.block_slot()] = block;
    shapes.push_back(evaluate_shape(*launch, bindings));
    shapes.back().block[0] = block;
  }
  return shapes;
}

}  // namespace tunewright::inline device
