// The code that nvcc and NVRTC are given around the user's source.
#include <fmt/format.h>

#include <algorithm>

#include "tuner/backends/cuda/toolkit.h"

namespace tunewright::inline cuda_backend {
namespace {

// `word` is what the names of a header's types, vectors included, have in common.
bool mentions(const Spec& spec, const EntryPoint& entry, std::string_view word) {
  std::string text = entry.callee;
  for (const Macro& macro : entry.macros) text += macro.value;
  for (const Formal& formal : entry.formals)
    text.append(spec.backend->spell(formal.type)).append(formal.compound_type);
  return text.find(word) != std::string::npos;
}

std::string type_headers(const Spec& spec, const EntryPoint& model,
                         std::span<const EntryPoint> entries) {
  std::string text;
  for (const auto& [word, header] : {std::pair{"__half", "cuda_fp16.h"},
                                     {"__nv_bfloat16", "cuda_bf16.h"},
                                     {"__nv_fp8", "cuda_fp8.h"}}) {
    const auto needs_type = [&, name = word](const EntryPoint& entry) {
      return mentions(spec, entry, name);
    };
    if (needs_type(model) || std::ranges::any_of(entries, needs_type))
      text += fmt::format("#include <{}>\n", header);
  }
  return text;
}

std::string signature_checks(const Spec& spec, const EntryPoint& entry, std::size_t index) {
  const std::string parameters = fmt::format("tunewright_parameters_{}", index);
  std::string text = fmt::format(
      "template <class Later>\n"
      "auto {0}_of(Later later) -> decltype(tunewright_signature::parameters_of(&{1}, later));\n"
      "tunewright_signature::Unknown {0}_of(...);\n"
      "using {0} = decltype({0}_of(0));\n"
      "static_assert({0}::kCount >= 0, \"tunewright: '{2}' is overloaded, is not declared, or does "
      "not "
      "fit the spec's 'template'. Give an overloaded kernel a name of its own, or tune a "
      "'function' that launches it\");\n",
      parameters, entry.callee, entry.callee.substr(0, entry.callee.find('<')));
  int position = 0;
  for (const Formal& formal : entry.formals) {
    if (!formal.passed || !formal.owner.empty()) continue;
    // Nothing is filled or compared in scratch and null pointers.
    const bool has_elements = formal.role != Role::scratch && !formal.null_pointer;
    std::string type(has_elements ? spec.backend->spell(formal.type) : "void");
    if (formal.is_pointer()) {
      type += "*";
    } else if (formal.is_struct) {
      type = formal.compound_type;
    } else if (formal.lanes > 1) {
      type = fmt::format("tunewright_signature::Vector<{}, {}>", type, formal.lanes);
    }
    text += assertion(
        fmt::format("{}::kAccepts<{}, {}>", parameters, position, type),
        fmt::format("the spec passes '{}' as {}, but the kernel's parameter {} has another type",
                    formal.name, describe_type(formal), position + 1));
    ++position;
  }
  return text + fmt::format(
                    "static_assert({0}::kCount < 0 || {0}::kCount == {1}, \"tunewright: the spec "
                    "passes {1} "
                    "arguments, but the kernel takes another number\");\n",
                    parameters, position);
}

std::string kernel_entry(const Spec& spec, const EntryPoint& entry, std::size_t index) {
  const std::string pack = entry.has_structs()
                               ? fmt::format("{} {}{}", kExported, pack_symbol(entry_symbol(index)),
                                             pack_text(entry, *spec.backend))
                               : "";
  return pack +
         fmt::format(
             "{0} {1}(void** tunewright_result, size_t*) {{\n  return cudaGetFuncBySymbol("
             "reinterpret_cast<cudaFunction_t*>(tunewright_result), (const void*)&{2});\n}}\n"
             "{0} {3}(void** tunewright_result, size_t*) {{\n  *tunewright_result = (void*)&{2};\n "
             " "
             "return 0;\n}}\n",
             kExported, entry_symbol(index), entry.callee, stub_symbol(entry_symbol(index)));
}

std::string constant_entries(const EntryPoint& entry, std::size_t index) {
  std::string text;
  for (std::size_t i = 0; i < entry.formals.size(); ++i) {
    if (entry.formals[i].constant_symbol.empty()) continue;
    text += fmt::format(
        "{0} {1}(void** tunewright_result, size_t* tunewright_bytes) {{\n"
        "  *tunewright_bytes = sizeof({2});\n"
        "  return cudaGetSymbolAddress(tunewright_result, {2});\n}}\n",
        kExported, constant_symbol(index, i), entry.formals[i].constant_symbol);
  }
  return text;
}

}  // namespace

Dialect nvrtc_dialect(const Spec& spec, const EntryPoint& model,
                      std::span<const EntryPoint> entries) {
  return {"#include <stdint.h>\n" + type_headers(spec, model, entries) + backend_of(spec).prelude,
          [&spec](const EntryPoint& entry, std::size_t index) {
            return signature_checks(spec, entry, index);
          }};
}

Dialect nvcc_dialect(const Spec& spec, const EntryPoint& model,
                     std::span<const EntryPoint> entries) {
  const Dialect functions = function_dialect(*spec.backend, {"cudaStream_t", "cudaGetLastError()"});
  return {functions.prelude + type_headers(spec, model, entries) + backend_of(spec).prelude,
          [&spec, functions](const EntryPoint& entry, std::size_t index) {
            return (entry.kind == EntryPoint::Kind::kernel
                        ? signature_checks(spec, entry, index) + kernel_entry(spec, entry, index)
                        : functions.entry_text(entry, index)) +
                   constant_entries(entry, index);
          }};
}

}  // namespace tunewright::inline cuda_backend
