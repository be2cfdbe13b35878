#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tuner/codegen/call_signature.h"
#include "tuner/codegen/cpp_text.h"
#include "tuner/codegen/launcher_arguments.h"
#include "tuner/device/backend.h"

extern "C" const char tunewright_slot_readers[];

namespace tunewright::inline codegen {
namespace {

class CallEntryWriter {
 public:
  CallEntryWriter(const Spec& spec, const CallSignature& signature, std::size_t overload)
      : spec_(spec),
        signature_(signature),
        overload_(signature.overloads[overload]),
        symbol_(call_entry_symbol(overload)),
        stream_(signature.is_on_host ? ""
                                     : fmt::format(", static_cast<{}>(stream)",
                                                   backend_of(spec).header.stream_type)) {
    for (std::size_t i = 0; i < signature.axes.size(); ++i) add_axis(i);
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) add_parameter(i);
  }

  std::string text() const {
    return fmt::format(
        R"(
{tags}extern "C" __attribute__((visibility("default"))) int {symbol}(const tunewright::CallSlot* slots, int device, void* stream, const char** reason) {{
  return detail::report(reason, [&]() -> int {{
{scope}{before}    const auto launch = [&] {{ return tunewright_kernel::launch<{compiled}>(tunewright_kernel::Workload{{{workload}}}{arguments}{stream}).status; }};
{query}{storage}    return launch();
  }});
}}
)",
        fmt::arg("tags", tags_), fmt::arg("symbol", symbol_),
        fmt::arg("scope", signature_.is_on_host
                              ? ""
                              : "    const detail::DeviceScope scope(device);\n    if "
                                "(scope.status() != 0) return scope.status();\n"),
        fmt::arg("before", before_), fmt::arg("compiled", fmt::join(compiled_, ", ")),
        fmt::arg("workload", fmt::join(workload_, ", ")), fmt::arg("arguments", arguments_),
        fmt::arg("stream", stream_),
        fmt::arg("query",
                 storage_.empty() ? "" : "    if (const int status = launch()) return status;\n"),
        fmt::arg("storage", storage_));
  }

 private:
  void add_axis(std::size_t i) {
    const CachedAxis& axis = signature_.axes[i].about;
    if (!axis.compiled_in) {
      const std::string slot = fmt::format("slots[{}]", signature_.parameters.size() + i);
      workload_.push_back(axis.type == "name"
                              ? fmt::format("static_cast<const char*>({}.address)", slot)
                              : fmt::format("detail::value_in<{}>({}){}",
                                            axis.type == "float" ? "double" : "std::int64_t", slot,
                                            axis.type == "bool" ? " != 0" : ""));
      return;
    }
    const Value& value = *find_value(overload_.axes, axis.name);
    if (axis.type == "integer" || axis.type == "bool") {
      compiled_.push_back(to_text(value));
      return;
    }
    tags_ +=
        fmt::format("struct {} {{ static constexpr {}; }};\n",
                    compiled_.emplace_back(fmt::format("{}_axis_{}", symbol_, i)),
                    axis.type == "name" ? "const char* name = " + cpp_string(to_text(value))
                                        : fmt::format("double value = {:a}", to_double(value)));
  }

  void add_parameter(std::size_t i) {
    using enum CallSignature::Parameter::Kind;
    const DataType type = overload_.types[i];
    if (!spec_.arguments[i].symbol.empty()) {
      before_ += fmt::format(
          "    if (const int status = tunewright_kernel::set_{0}<{1}>(slots[{2}].address, "
          "slots[{2}].bytes / {3}{4})) return status;\n",
          spec_.arguments[i].name, fmt::join(compiled_, ", "), i, type.bytes(), stream_);
    }
    const std::string element = launcher_type(spec_, type.scalar);
    switch (signature_.parameters[i].kind) {
      case buffer: arguments_ += fmt::format(", detail::SizedBuffer{{slots[{}]}}", i); break;
      case null_pointer: arguments_ += ", nullptr"; break;
      case scalar:
        arguments_ += fmt::format(
            ", detail::value_in<{}>(slots[{}])",
            type.lanes == 1 ? element : fmt::format("Lanes<{}, {}>", type.lanes, element), i);
        break;
      case storage:
        before_ += fmt::format(
            "    std::shared_ptr<void> storage{0};\n    std::size_t bytes{0} = 0;\n", i);
        arguments_ += fmt::format(", storage{0}.get(), bytes{0}", i);
        storage_ += fmt::format(
            "    storage{0} = detail::temporary_storage(bytes{0} + 1{1});\n"
            "    if (!storage{0}) return detail::refuse(\"there is no room for its "
            "scratch\").status;\n",
            i, stream_);
        break;
      default: break;
    }
  }

  const Spec& spec_;
  const CallSignature& signature_;
  const CallSignature::Overload& overload_;
  std::string symbol_, stream_;
  std::vector<std::string> compiled_, workload_;
  std::string tags_, before_, arguments_, storage_;
};

}  // namespace

std::string call_entries_text(const Spec& spec, const CallSignature& signature) {
  std::string text = fmt::format(
      "#include \"tunings.hpp\"\n\n{}using namespace tunewright::tunings;\nnamespace "
      "tunewright_kernel = tunewright::tunings::{};\n",
      without_project_includes(tunewright_slot_readers), cpp_identifier(spec.name));
  for (std::size_t i = 0; i < signature.overloads.size(); ++i)
    text += CallEntryWriter(spec, signature, i).text();
  return text;
}

}  // namespace tunewright::inline codegen
