#include "tuner/codegen/launcher_text.h"

#include <fmt/format.h>

#include "tuner/codegen/cpp_text.h"
#include "tuner/codegen/header.h"
#include "tuner/evaluate/scored_conditions.h"
#include "tuner/support/errors.h"

namespace tunewright::inline codegen {
namespace {

// In generated code an argument's name ends in '_', which keeps it apart from the locals.
class LauncherWriter {
 public:
  LauncherWriter(KernelCode& code, const ShippedKernel& shipped)
      : code_(code), shipped_(shipped), spec_(shipped.spec), backend_(backend_of(spec_).header) {}

  void write() {
    std::string text = "\nnamespace generated {\n\n" + declarations();
    text += "\ntemplate <int>\nstruct Launcher;\n\n";
    for (std::size_t block = 0; block < code_.blocks.size(); ++block) {
      text += fmt::format("template <>\nstruct Launcher<{}> {{\n{}{}}};\n\n", block,
                          launch_function(block), setters(block));
    }
    text += "}  // namespace generated\n" + forwarder("Launched", "launch", true);
    for (const Argument& argument : spec_.arguments) {
      if (!argument.symbol.empty())
        text += forwarder(backend_.status_type, "set_" + argument.name, false);
      if (is_supplied(argument) || follows_from_workload(argument))
        supply(argument, argument.value, argument.value.text());
      if (argument.clear && argument.size) {
        supply(argument, *argument.size,
               fmt::format("({}) * sizeof({})", argument.size->text(), argument.type.text()));
      }
    }
    code_.launcher = text;
  }

 private:
  bool reads_parameters(const Expression& expression) const {
    return expression.reads(0, spec_.parameters.size());
  }

  // The caller cannot know the winner, so the launcher passes what depends on it.
  bool is_supplied(const Argument& argument) const {
    return argument.role == Role::scalar && reads_parameters(argument.value);
  }

  // The caller gives such a value twice, in the workload and as the argument.
  bool follows_from_workload(const Argument& argument) const {
    const Expression& value = argument.value;
    return argument.role == Role::scalar && spec_.reads_workload(value) &&
           !reads_parameters(value) && !value.reads(spec_.block_slot(), SIZE_MAX) &&
           !reads_scored_axis(spec_, value);
  }

  // What the spec promises, or a default was found to need.
  std::int64_t alignment_of(std::size_t block, const Argument& argument) const {
    std::int64_t bytes = argument.alignment.value_or(1);
    for (const CacheEntry& entry : code_.blocks[block].entries) {
      if (const Value* assumed = find_value(entry.alignments, argument.name))
        bytes = std::max(bytes, to_integer(*assumed));
    }
    return bytes;
  }

  static std::string require(const std::string& condition, const std::string& reason) {
    return fmt::format("    if (!{}) return detail::refuse({});\n", condition, cpp_string(reason));
  }

  void supply(const Argument& argument, const Expression& expression, const std::string& text) {
    for (std::size_t i = 0; i < spec_.axes.size(); ++i) {
      if (spec_.axes[i].match != Match::scored || !expression.reads(spec_.axis_slot(i))) continue;
      throw InputError(
          fmt::format("{}: a launcher cannot compute '{}', which reads the scored axis '{}'",
                      argument.origin, argument.name, spec_.axes[i].name));
    }
    code_.definition.derived.push_back({"tunewright." + argument.name, text});
  }

  std::string type_of(std::size_t block, std::size_t i) const {
    const Argument& argument = spec_.arguments[i];
    if (reads_parameters(argument.type)) {
      if (argument.role != Role::scalar && argument.symbol.empty()) return "void";
      throw InputError(argument.origin + ": a launcher cannot take '" + argument.name +
                       "', whose type is tuned");
    }
    const ScalarType type = shipped_.formals[block][i].type;
    // Where there is no type for it, its bits are passed.
    return std::string(spec_.backend->spell(
        !backend_.has_bfloat_type && type == ScalarType::bf16 ? ScalarType::u16 : type));
  }

  std::string declarations() const {
    std::string text = "#pragma GCC visibility push(hidden)\nextern \"C\" {\n";
    for (const auto& [symbol, variant] : shipped_.variants) {
      text += fmt::format("detail::CompiledEntry {};\n", symbol);
      for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
        if (!spec_.arguments[i].symbol.empty())
          text += fmt::format("detail::CompiledEntry {};\n", shipped_constant_symbol(symbol, i));
      }
    }
    return text + "}\n#pragma GCC visibility pop\n";
  }

  struct Call {
    std::string parameters, preparation, clearing, queries;
    std::vector<std::string> slots, passed;
  };

  void add_argument(Call& call, std::size_t block, std::size_t i) const {
    const Argument& argument = spec_.arguments[i];
    const std::string name = argument.name + "_", type = type_of(block, i);
    std::string amount = "found.derived().tunewright_" + argument.name;
    const std::string agrees = fmt::format("detail::agrees({}, {})", name, amount);
    const ScalarType scalar_type = shipped_.formals[block][i].type;
    call.slots.push_back(argument.passed ? "&" + name : "nullptr");
    if (!argument.passed) return;
    call.passed.push_back("&" + name);
    if (is_supplied(argument)) {
      call.preparation += fmt::format("    auto {} = {}.template as<{}>();\n", name, amount, type);
      if (!info(scalar_type).is_float)
        call.preparation +=
            require(agrees, fmt::format("'{}' does not fit its type", argument.name));
    } else if (argument.null_pointer) {
      call.parameters += fmt::format(", Pointer<const {}> {}", type, name);
    } else if (argument.role == Role::scalar) {
      call.parameters += fmt::format(", {} {}", type, name);
      // Rounding may set two floats apart.
      const bool is_exact =
          !info(scalar_type).is_float ||
          (info(scalar_type).bytes >= 4 && argument.value.root().kind == Node::Kind::variable);
      if (follows_from_workload(argument) && is_exact) {
        call.preparation +=
            require(agrees, fmt::format("the argument '{}' is not what the workload makes it, `{}`",
                                        argument.name, argument.value.text()));
      }
    } else if (argument.size) {
      call.parameters +=
          fmt::format(", Pointer<{}{}> {}", argument.role == Role::in ? "const " : "", type, name);
      amount += ".template as<std::size_t>()";
    } else {
      amount = name + "bytes_";
      call.parameters += fmt::format(", Pointer<void> {}, std::size_t& {}", name, amount);
      call.slots.push_back("&" + amount);
      call.queries += fmt::format(" && {}.address != nullptr", name);
    }
    if (const std::int64_t bytes = alignment_of(block, argument); bytes > 1) {
      call.preparation +=
          require(fmt::format("detail::is_aligned({}.address, {})", name, bytes),
                  fmt::format("'{}' is not aligned to {} bytes", argument.name, bytes));
    }
    if (!argument.clear) return;
    call.clearing += "      " + fmt::format(fmt::runtime(backend_.clear), name, amount) + "\n";
  }

  std::string stream_parameter() const {
    return backend_.stream_type.empty()
               ? ""
               : fmt::format(", {} stream = nullptr", backend_.stream_type);
  }

  std::string launch_function(std::size_t block) const {
    Call call;
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i) add_argument(call, block, i);
    call.slots.emplace_back("nullptr");
    call.passed.emplace_back("nullptr");
    std::string body = call.preparation;
    // Nothing is cleared by the call that only asks for a size.
    if (!call.clearing.empty())
      body += fmt::format("    if (true{}) {{\n{}    }}\n", call.queries, call.clearing);
    if (spec_.launch) {
      body += fmt::format(
          "    void* arguments[] = {{{}}};\n    if (!found.is_baseline()) return {{found.match(), "
          "detail::launch_kernel(entry, found, arguments, stream)}};\n",
          fmt::join(call.passed, ", "));
    }
    return fmt::format(R"(  template <class Bound>
  static Launched launch(const Workload& workload{}{}) {{
    const auto found = detail::Dispatcher<Bound>::look_up({}, workload);
    if (found.match() == Match::unsupported) return {{Match::unsupported, -1}};
    static detail::CompiledEntry* const entries[] = {{{}}};
    detail::CompiledEntry* const entry = entries[found.variant()];
{}    void* slots[] = {{{}}};
    return {{found.match(), entry(slots, {})}};
  }}
)",
                       call.parameters, stream_parameter(), backend_.device,
                       fmt::join(shipped_.symbols[block], ", "), body, fmt::join(call.slots, ", "),
                       backend_.stream_type.empty() ? "nullptr" : "stream");
  }

  std::string setters(std::size_t block) const {
    std::string text;
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
      if (spec_.arguments[i].symbol.empty()) continue;
      std::set<std::string> copies;
      for (const std::string& symbol : shipped_.symbols[block]) {
        const ShippedVariant& variant = shipped_.variants.at(symbol);
        const auto add = [&](const std::string& where) {
          copies.insert(fmt::format("{{{}, {}}}", shipped_constant_symbol(symbol, i), where));
        };
        for (const auto& [architecture, hash] : variant.timed_hash) {
          if (!variant.is_fallback) add(cpp_string(architecture));
        }
        if (variant.is_fallback) add("nullptr");
      }
      text += fmt::format(R"(
  template <class>
  static {3} set_{0}(Pointer<const {1}> values, std::size_t count{4}) {{
    static const detail::ConstantCopy copies[] = {{{2}}};
    return detail::set_constant(copies, values.address, count * sizeof({1}), stream);
  }}
)",
                          spec_.arguments[i].name, type_of(block, i), fmt::join(copies, ", "),
                          backend_.status_type, stream_parameter());
    }
    return text;
  }

  std::string forwarder(std::string_view result, const std::string& name,
                        bool takes_workload) const {
    return fmt::format(R"(
template <{0}>
{1} {2}({3}Arguments&&... arguments) {{
  using Bound = generated::Case<std::void_t<Arguments...>{4}>;
  static_assert(Bound::kBlock >= 0, "the spec has no workload with these template arguments");
  return generated::Launcher<Bound::kBlock>::template {2}<Bound>({5}std::forward<Arguments>(arguments)...);
}}
)",
                       (declared_axes(code_.definition) + ", class... Arguments").substr(2), result,
                       name, takes_workload ? "const Workload& workload, " : "",
                       passed_axes(code_.definition), takes_workload ? "workload, " : "");
  }

  KernelCode& code_;
  const ShippedKernel& shipped_;
  const Spec& spec_;
  const HeaderText& backend_;
};

}  // namespace

void add_launcher(KernelCode& code, const ShippedKernel& shipped) {
  LauncherWriter(code, shipped).write();
}

}  // namespace tunewright::inline codegen
