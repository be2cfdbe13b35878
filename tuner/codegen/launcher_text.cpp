#include "tuner/codegen/launcher_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tuner/codegen/cpp_text.h"
#include "tuner/codegen/header.h"
#include "tuner/codegen/launcher_arguments.h"
#include "tuner/evaluate/scored_conditions.h"
#include "tuner/support/errors.h"

namespace tunewright::inline codegen {
namespace {

class LauncherWriter {
 public:
  LauncherWriter(KernelCode& code, const ShippedKernel& shipped)
      : code_(code), shipped_(shipped), spec_(shipped.spec), backend_(backend_of(spec_).header) {}

  void write() {
    std::string text = "\nnamespace generated {\n\n" + declarations();
    text += "\ntemplate <int>\nstruct Launcher;\n\n";
    for (std::size_t block = 0; block < code_.blocks.size(); ++block) {
      const LauncherArguments call(code_, shipped_, block);
      text +=
          fmt::format("template <>\nstruct Launcher<{}> {{\n{}{}{}}};\n\n", block,
                      launch_function(block, call), launch_without_workload(call), setters(block));
    }
    text += "}  // namespace generated\n" + forwarder("Launched", "launch", "launch", true) +
            forwarder("std::enable_if_t<!detail::kStartsWith<Workload, Arguments...>, Launched>",
                      "launch", "launch_implied", false);
    for (const Argument& argument : spec_.arguments) {
      const std::string setter = "set_" + argument.name;
      if (!argument.symbol.empty()) text += forwarder(backend_.status_type, setter, setter, false);
    }
    code_.launcher = text;
  }

 private:
  static bool packs(const ShippedVariant& variant) {
    return variant.entry.kind == EntryPoint::Kind::kernel && variant.entry.has_structs();
  }

  std::string declarations() const {
    std::string text = "#pragma GCC visibility push(hidden)\nextern \"C\" {\n";
    for (const auto& [symbol, variant] : shipped_.variants) {
      text += fmt::format("detail::CompiledEntry {};\n", symbol);
      if (packs(variant)) text += fmt::format("detail::CompiledEntry {};\n", pack_symbol(symbol));
      for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
        if (!spec_.arguments[i].symbol.empty())
          text += fmt::format("detail::CompiledEntry {};\n", shipped_constant_symbol(symbol, i));
      }
    }
    return text + "}\n#pragma GCC visibility pop\n";
  }

  std::string stream_parameter() const {
    return backend_.stream_type.empty()
               ? ""
               : fmt::format(", {} stream = nullptr", backend_.stream_type);
  }

  std::string baseline_launch() const {
    const Launch& launch = *spec_.baseline->launch;
    std::vector<Expression> numbers = launch.grid;
    numbers.resize(3, Expression(std::int64_t{1}));
    numbers.insert(numbers.end(), launch.block.begin(), launch.block.end());
    numbers.resize(6, Expression(std::int64_t{1}));
    numbers.push_back(launch.shared_bytes);
    std::vector<std::string> values;
    for (const Expression& number : numbers) {
      if (reads_scored_axis(spec_, number))
        throw InputError(
            number.origin() +
            ": the baseline's launch reads a scored axis, which a launcher cannot know");
      values.push_back(derive(code_, number.text()));
    }
    return fmt::format("detail::launch_of(detail::Scalars<7>{})", cpp_array(values));
  }

  // Statements that return, unless the variant is a function.
  std::string kernel_launches(std::size_t block, const LauncherArguments& call) const {
    const bool has_baseline_kernel = spec_.baseline && spec_.baseline->launch;
    if (!spec_.launch && !has_baseline_kernel) return "";
    std::string text = fmt::format("    void* arguments[] = {{{}{}nullptr}};\n",
                                   fmt::join(call.passed, ", "), call.passed.empty() ? "" : ", ");
    if (spec_.has_structs()) {
      std::vector<std::string> packers;
      for (const std::string& symbol : shipped_.symbols[block])
        packers.push_back(packs(shipped_.variants.at(symbol)) ? pack_symbol(symbol) : "nullptr");
      text += fmt::format(R"(    static detail::CompiledEntry* const packers[] = {{{}}};
    if (packers[found.variant()] != nullptr && packers[found.variant()](slots, arguments) != 0)
      return detail::refuse("a struct has another size than the spec's");
)",
                          fmt::join(packers, ", "));
    }
    if (spec_.launch) {
      text +=
          "    if (!found.is_baseline())\n      return {found.match(), "
          "detail::launch_winner(detail::kernel_at(entry), found, arguments, stream)};\n";
    }
    if (!has_baseline_kernel) return text;
    return text + fmt::format(
                      "    if (found.is_baseline())\n      return {{found.match(), "
                      "detail::launch_kernel(detail::kernel_at(entry), {}, arguments, stream)}};\n",
                      baseline_launch());
  }

  std::string launch_function(std::size_t block, const LauncherArguments& call) const {
    return fmt::format(
        R"(  template <class Bound{type_parameters}>
  static Launched launch(const Workload& workload{parameters}{stream_parameter}) {{
    const auto found = detail::Dispatcher<Bound>::look_up({device}, workload);
    if (found.match() == Match::unsupported) return {{Match::unsupported, -1}};
    static detail::CompiledEntry* const entries[] = {{{entries}}};
    detail::CompiledEntry* const entry = entries[found.variant()];
{fields}{checks}    if ({is_real_call}) {{
{constant_checks}      if (detail::capture_folder() != nullptr) {{
        detail::{capture}Kernel::kName, "{file_name}", found.workload(), {{{captured}}});
      }}
{clearing}    }}
    void* slots[] = {{{slots}{comma}nullptr}};
{kernel_launches}    return {{found.match(), entry(slots, {stream})}};
  }}
)",
        fmt::arg("type_parameters", call.type_parameters), fmt::arg("parameters", call.parameters),
        fmt::arg("stream_parameter", stream_parameter()), fmt::arg("device", backend_.device),
        fmt::arg("entries", fmt::join(shipped_.symbols[block], ", ")),
        fmt::arg("fields", call.fields), fmt::arg("checks", call.checks),
        fmt::arg("is_real_call", call.is_real_call),
        fmt::arg("constant_checks", call.constant_checks), fmt::arg("capture", backend_.capture),
        fmt::arg("file_name", cpp_identifier(spec_.name).substr(0, 100)),
        fmt::arg("captured", fmt::join(call.captured, ", ")), fmt::arg("clearing", call.clearing),
        fmt::arg("slots", fmt::join(call.slots, ", ")),
        fmt::arg("comma", call.slots.empty() ? "" : ", "),
        fmt::arg("kernel_launches", kernel_launches(block, call)),
        fmt::arg("stream", backend_.stream_type.empty() ? "nullptr" : "stream"));
  }

  std::string launch_without_workload(const LauncherArguments& call) const {
    std::vector<std::string> values;
    for (const CachedAxis& axis : code_.definition.axes) {
      if (axis.compiled_in) continue;
      if (!call.axes.contains(axis.name)) {
        return fmt::format(R"(
  template <class Bound, class... Arguments>
  static Launched launch_implied(Arguments&&...) {{
    static_assert(sizeof(Bound) == 0, "no argument is equal to the axis '{}', so pass the workload first");
    return {{Match::unsupported, -1}};
  }}
)",
                           axis.name);
      }
      const char* type = axis.type == "integer" ? "std::int64_t"
                         : axis.type == "float" ? "double"
                                                : "bool";
      values.push_back(fmt::format("static_cast<{}>({})", type, call.axes.at(axis.name)));
    }
    const std::string parameters = call.parameters + stream_parameter();
    return fmt::format(R"(
  template <class Bound{}>
  static Launched launch_implied({}) {{
{}    return launch<Bound>(Workload{{{}}}{}{});
  }}
)",
                       call.type_parameters,
                       parameters.substr(std::min<std::size_t>(parameters.size(), 2)), call.fields,
                       fmt::join(values, ", "), call.names,
                       backend_.stream_type.empty() ? "" : ", stream");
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
  static inline detail::SetDevices has_{0};

  template <class>
  static {3} set_{0}(Pointer<const {1}> values, std::size_t count{4}) {{
    static const detail::ConstantCopy copies[] = {{{2}}};
    return has_{0}.add_current_after(detail::set_constant(copies, values.address, count * sizeof({1}) * {5}, stream));
  }}
)",
                          spec_.arguments[i].name, launcher_type(shipped_, block, i),
                          fmt::join(copies, ", "), backend_.status_type, stream_parameter(),
                          shipped_.formals[block][i].lanes);
    }
    return text;
  }

  std::string forwarder(std::string_view result, const std::string& name, const std::string& member,
                        bool takes_workload) const {
    return fmt::format(R"(
template <{0}>
{1} {2}({3}Arguments&&... arguments) {{
  using Bound = generated::Case<std::void_t<Arguments...>{4}>;
  static_assert(Bound::kBlock >= 0, "the spec has no workload with these template arguments");
  return generated::Launcher<Bound::kBlock>::template {6}<Bound>({5}std::forward<Arguments>(arguments)...);
}}
)",
                       (declared_axes(code_.definition) + ", class... Arguments").substr(2), result,
                       name, takes_workload ? "const Workload& workload, " : "",
                       passed_axes(code_.definition), takes_workload ? "workload, " : "", member);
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
