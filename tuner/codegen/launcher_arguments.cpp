#include "tuner/codegen/launcher_arguments.h"

#include <fmt/format.h>

#include "tuner/codegen/cpp_text.h"
#include "tuner/device/backend.h"
#include "tuner/device/bind.h"
#include "tuner/evaluate/scored_conditions.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/tunings/spec_fit.h"

namespace tunewright::inline codegen {
namespace {

std::string require(const std::string& condition, const std::string& reason) {
  return fmt::format("    if (!{}) return detail::refuse({});\n", condition, cpp_string(reason));
}

// NumPy has no bf16 and no 8-bit floats, so their bits are saved.
std::string npy_type(ScalarType type) {
  const ScalarTypeInfo& about = info(type);
  const bool is_numpy_float = about.is_float && about.bytes > 1 && type != ScalarType::bf16;
  const char kind = type == ScalarType::boolean          ? 'b'
                    : is_numpy_float                     ? 'f'
                    : about.is_signed && !about.is_float ? 'i'
                                                         : 'u';
  return fmt::format("{}{}{}", about.bytes == 1 ? '|' : '<', kind, about.bytes);
}

// In generated code an argument's name ends in '_', which keeps it apart from the locals.
class ArgumentWriter {
 public:
  ArgumentWriter(KernelCode& code, const ShippedKernel& shipped, std::size_t block,
                 std::size_t position, LauncherArguments& call)
      : code_(code),
        spec_(shipped.spec),
        block_(block),
        argument_(spec_.arguments[position]),
        formal_(shipped.formals[block][position]),
        key_(std::to_string(position)),
        name_(argument_.owner.empty() ? argument_.name + "_" : "field" + key_),
        type_(launcher_type(shipped, block, position)),
        call_(call) {}

  void write() {
    if (!argument_.symbol.empty()) {
      call_.constant_checks += require(
          fmt::format("has_{}.has_current()", argument_.name),
          fmt::format(
              "the __constant__ data '{0}' was never set on this device; call set_{0} first",
              argument_.name));
    }
    call_.slots.push_back(argument_.passed ? "&" + name_ : "nullptr");
    if (!argument_.passed) return;
    call_.passed.push_back("&" + name_);
    if (formal_.is_struct) return add_struct();
    if (formal_.null_pointer) return take(fmt::format("Pointer<const {}>", type_));
    if (argument_.role != Role::scalar) return add_buffer();
    // The caller cannot know the winner, so the launcher passes what depends on it.
    const bool is_tuned = std::ranges::any_of(
        argument_.values(), [&](const Expression& value) { return spec_.reads_parameters(value); });
    is_tuned ? supply_scalar() : take_scalar();
  }

 private:
  // As a parameter of `launch`, or from the struct that it is a field of.
  void take(const std::string& type) {
    if (argument_.owner.empty()) {
      call_.parameters += fmt::format(", {} {}", type, name_);
      call_.names += ", " + name_;
    } else {
      call_.fields +=
          fmt::format("    [[maybe_unused]] auto {} = static_cast<{}>({}_whole{});\n", name_, type,
                      argument_.owner, argument_.name.substr(argument_.owner.size()));
    }
  }

  void add_struct() {
    call_.type_parameters += ", class Struct" + key_;
    call_.parameters += fmt::format(", const Struct{}& {}whole", key_, name_);
    call_.names += fmt::format(", {}whole", name_);
    call_.fields += fmt::format(
        "    [[maybe_unused]] detail::GivenStruct {0}{{&{0}whole, sizeof {0}whole}};\n", name_);
  }

  std::string scalar_type() const {
    return formal_.lanes == 1 ? type_ : fmt::format("Lanes<{}, {}>", formal_.lanes, type_);
  }

  std::string lane(std::size_t i) const {
    return formal_.lanes == 1 ? name_ : fmt::format("{}.values[{}]", name_, i);
  }

  // One for each lane. A single value fills a vector, and is the real part of a complex number.
  std::vector<Expression> values() const {
    std::vector<Expression> all = argument_.values();
    const Bindings bindings =
        spec_.bind({}, workload_in_spec(spec_, code_.blocks[block_].compiled_axes), {});
    const bool is_complex = all.size() < formal_.lanes && type_of(argument_, bindings).is_complex;
    all.resize(formal_.lanes, is_complex ? Expression() : argument_.value);
    return all;
  }

  std::string computed(const Expression& expression, const std::string& text) {
    if (reads_scored_axis(spec_, expression)) {
      throw InputError(fmt::format("{}: a launcher cannot compute '{}', which reads a scored axis",
                                   argument_.origin, argument_.name));
    }
    return derive(code_, text);
  }

  void supply_scalar() {
    call_.checks += fmt::format("    {} {}{{}};\n", scalar_type(), name_);
    std::size_t i = 0;
    for (const Expression& value : values()) {
      const std::string amount = computed(value, value.text());
      call_.checks += fmt::format("    {} = {}.template as<{}>();\n", lane(i), amount, type_);
      if (!info(formal_.type).is_float) {
        call_.checks += require(fmt::format("detail::agrees({}, {})", lane(i), amount),
                                fmt::format("'{}' does not fit its type", argument_.name));
      }
      ++i;
    }
  }

  void take_scalar() {
    take(scalar_type());
    const std::vector<Expression> all = values();
    for (std::size_t i = 0; i < all.size(); ++i) compare_with_workload(all[i], i);
    if (std::ranges::none_of(all, [](const Expression& value) { return value.reads(0, SIZE_MAX); }))
      add_captured("&" + name_, std::to_string(formal_.lanes), false);
  }

  // The caller may give such a value twice, in the workload and as the argument.
  void compare_with_workload(const Expression& value, std::size_t i) {
    const bool is_axis = value.root().kind == Node::Kind::variable;
    // Rounding may set two floats apart.
    const bool is_exact =
        !info(formal_.type).is_float || (info(formal_.type).bytes >= 4 && is_axis);
    if (!is_exact || !spec_.reads_workload(value) || value.reads(spec_.block_slot(), SIZE_MAX) ||
        reads_scored_axis(spec_, value))
      return;
    call_.checks +=
        require(fmt::format("detail::agrees({}, {})", lane(i), computed(value, value.text())),
                fmt::format("the argument '{}' is not what the workload makes it, `{}`",
                            argument_.name, value.text()));
    if (is_axis) call_.axes.emplace(value.root().name, lane(i));
  }

  void add_buffer() {
    std::string bytes = name_ + "bytes_";
    if (argument_.size) {
      take(fmt::format("Pointer<{}{}>", argument_.role == Role::in ? "const " : "", type_));
      check_size();
      capture_input();
    } else {
      take("Pointer<void>");
      call_.parameters += ", std::size_t& " + bytes;
      call_.names += ", " + bytes;
      call_.slots.push_back("&" + bytes);
      call_.is_real_call += fmt::format(" && {}.address != nullptr", name_);
    }
    if (const std::int64_t alignment = alignment_needed(); alignment > 1) {
      call_.checks +=
          require(fmt::format("detail::is_aligned({}.address, {})", name_, alignment),
                  fmt::format("'{}' is not aligned to {} bytes", argument_.name, alignment));
    }
    if (!argument_.clear) return;
    if (argument_.size) {
      bytes = computed(*argument_.size, bytes_text()) + ".template as<std::size_t>()";
    }
    call_.clearing +=
        "      " + fmt::format(fmt::runtime(backend_of(spec_).header.clear), name_, bytes) + "\n";
  }

  void check_size() {
    const Expression& size = *argument_.size;
    if (!argument_.owner.empty()) return;
    const bool is_known =
        !reads_scored_axis(spec_, size) && !size.reads(spec_.block_slot(), spec_.block_slot() + 1);
    const std::string fits =
        is_known ? fmt::format("detail::holds({}.bytes, {})", name_, derive(code_, bytes_text()))
                 : "false";
    call_.checks += require(
        fmt::format("({}.bytes == SIZE_MAX || {})", name_, fits),
        is_known
            ? fmt::format("'{}' has fewer elements than `{}`", argument_.name, size.text())
            : fmt::format(
                  "the size of '{}' cannot be checked, since it reads a scored axis or the block",
                  argument_.name));
  }

  std::string bytes_text() const {
    return fmt::format("({}) * sizeof({})", argument_.size->text(), argument_.type.text());
  }

  // A buffer whose size or type depends on more than the workload keeps its fill.
  void capture_input() {
    const Expression& size = *argument_.size;
    if (argument_.role == Role::out || argument_.role == Role::scratch || type_ == "void" ||
        spec_.reads_parameters(size) || size.reads(spec_.block_slot(), SIZE_MAX) ||
        reads_scored_axis(spec_, size))
      return;
    const std::string count =
        computed(size, fmt::format("max({}, 0) * {}", size.text(), formal_.lanes));
    add_captured(name_ + ".address", count + ".template as<std::size_t>()", true);
  }

  void add_captured(const std::string& address, const std::string& count, bool is_buffer) {
    call_.captured.push_back(fmt::format("{{{}, \"{}\", {}, {}, {}}}", cpp_string(argument_.name),
                                         npy_type(formal_.type), address, count, is_buffer));
  }

  // What the spec promises, what a vector needs, or what a default was found to need.
  std::int64_t alignment_needed() const {
    const std::size_t of_vector =
        formal_.lanes == 1 ? 1 : DataType{formal_.type, formal_.lanes}.alignment();
    std::int64_t bytes =
        std::max(argument_.alignment.value_or(1), static_cast<std::int64_t>(of_vector));
    for (const CacheEntry& entry : code_.blocks[block_].entries) {
      if (const Value* assumed = find_value(entry.alignments, argument_.name))
        bytes = std::max(bytes, to_integer(*assumed));
    }
    return bytes;
  }

  KernelCode& code_;
  const Spec& spec_;
  std::size_t block_;
  const Argument& argument_;
  const Formal& formal_;
  std::string key_, name_, type_;
  LauncherArguments& call_;
};

}  // namespace

LauncherArguments::LauncherArguments(KernelCode& code, const ShippedKernel& shipped,
                                     std::size_t block) {
  for (std::size_t i = 0; i < shipped.spec.arguments.size(); ++i)
    ArgumentWriter(code, shipped, block, i, *this).write();
}

std::string launcher_type(const ShippedKernel& shipped, std::size_t block, std::size_t argument) {
  const Spec& spec = shipped.spec;
  const Argument& stated = spec.arguments[argument];
  if (spec.reads_parameters(stated.type)) {
    if (stated.role != Role::scalar && stated.symbol.empty()) return "void";
    throw InputError(stated.origin + ": a launcher cannot take '" + stated.name +
                     "', whose type is tuned");
  }
  return launcher_type(spec, shipped.formals[block][argument].type);
}

std::string launcher_type(const Spec& spec, ScalarType type) {
  // Where there is no type for it, its bits are passed.
  if (!backend_of(spec).header.has_narrow_float_types &&
      (type == ScalarType::bf16 || type >= ScalarType::e4m3))
    type = info(type).bytes == 2 ? ScalarType::u16 : ScalarType::u8;
  return std::string(spec.backend->spell(type));
}

std::string derive(KernelCode& code, const std::string& text) {
  std::vector<CachedExpression>& derived = code.definition.derived;
  const std::string name = "tunewright." + digest(text).substr(0, 8);
  if (std::ranges::count(derived, name, &CachedExpression::name) == 0)
    derived.push_back({name, text});
  return "found.derived()." + cpp_identifier(name);
}

}  // namespace tunewright::inline codegen
