#include "tuner/compile/wrapper.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "tuner/compile/call_text.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"

extern "C" const char tunewright_prelude_pointees[];
extern "C" const char tunewright_prelude_calls[];
extern "C" const char tunewright_prelude_signatures[];

namespace tunewright {
namespace {

constexpr std::string_view kExported = R"(extern "C" __attribute__((visibility("default"))) int)";

std::string include_if_present(const std::string& header) {
  return fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
}

// A macro such as `n` or `width` breaks the system's headers, so those that the source starts with
// are included before any is defined.
std::string leading_system_includes(const fs::path& source, const Spec& spec) {
  std::istringstream lines(read_file(source));
  std::string includes;
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0 || c >= 0x80; });
    if (!line.starts_with('#') || line.starts_with("#pragmaonce")) continue;
    if (!line.starts_with("#include")) break;
    const std::size_t open = line.find('<'), close = line.find('>');
    if (open != std::string_view("#include").size() || close == std::string::npos) continue;
    const std::string header = line.substr(open + 1, close - open - 1);
    const auto holds_header = [&](const fs::path& folder) { return fs::exists(folder / header); };
    if (std::ranges::none_of(spec.include_dirs, holds_header)) {
      includes += include_if_present(header);
    }
  }
  return includes;
}

bool mentions(const EntryPoint& entry, ScalarType type) {
  const std::string_view spelling = spell_type(type, BackendKind::cuda);
  return entry.callee.find(spelling) != std::string::npos ||
         std::ranges::count(entry.macros, spelling, &Macro::value) != 0 ||
         std::ranges::count(entry.formals, type, &Formal::type) != 0;
}

std::string prelude(Dialect dialect, const EntryPoint& model, std::span<const EntryPoint> entries) {
  std::string text = tunewright_prelude_pointees;
  text += dialect == Dialect::nvrtc ? "#include <stdint.h>\n" : tunewright_prelude_calls;
  if (dialect == Dialect::host) return text;
  for (const auto& [type, header] :
       {std::pair{ScalarType::f16, "cuda_fp16.h"}, {ScalarType::bf16, "cuda_bf16.h"}}) {
    const auto needs_type = [&](const EntryPoint& entry) { return mentions(entry, type); };
    if (needs_type(model) || std::ranges::any_of(entries, needs_type)) {
      text += fmt::format("#include <{}>\n", header);
    }
  }
  return text + tunewright_prelude_signatures;
}

std::string signature_checks(const EntryPoint& entry, std::size_t index) {
  const std::string parameters = fmt::format("tunewright_parameters_{}", index);
  std::string text = fmt::format(
      "template <class Later>\n"
      "auto {0}_of(Later later) -> decltype(tunewright_signature::parameters_of(&{1}, later));\n"
      "tunewright_signature::Unknown {0}_of(...);\n"
      "using {0} = decltype({0}_of(0));\n"
      "static_assert({0}::kCount >= 0, \"'{2}' is overloaded, is not declared, or does not "
      "fit the spec's 'template'. Give an overloaded kernel a name of its own, or tune a "
      "'function' that launches it\");\n",
      parameters, entry.callee, entry.callee.substr(0, entry.callee.find('<')));
  int position = 0;
  for (const Formal& formal : entry.formals) {
    if (!formal.passed) continue;
    const bool scalar = !formal.is_pointer();
    // Nothing is filled or compared in scratch and null pointers.
    const bool has_elements = formal.role != Role::scratch && !formal.null_pointer;
    const std::string type(has_elements ? spell_type(formal.type, BackendKind::cuda) : "void");
    text += fmt::format(
        "static_assert({}::kAccepts<{}, {}>, \"the spec passes '{}' as {} {}, but the kernel's "
        "parameter {} has another type\");\n",
        parameters, position, scalar ? type : type + "*", formal.name,
        scalar ? "a scalar" : "a pointer to", info(formal.type).name, position + 1);
    ++position;
  }
  return text + fmt::format(
                    "static_assert({0}::kCount < 0 || {0}::kCount == {1}, \"the spec passes {1} "
                    "arguments, but the kernel takes another number\");\n",
                    parameters, position);
}

std::string kernel_entry(const EntryPoint& entry, std::size_t index) {
  return fmt::format(
      "{0} {1}(void** tunewright_result, size_t*) {{\n  return cudaGetFuncBySymbol("
      "reinterpret_cast<cudaFunction_t*>(tunewright_result), (const void*)&{2});\n}}\n"
      "{0} {3}(void** tunewright_result, size_t*) {{\n  *tunewright_result = (void*)&{2};\n  "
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

std::string entry_text(const EntryPoint& entry, std::size_t index, Dialect dialect) {
  std::string text = fmt::format("#line 1 \"{}\"\n", entry_location(index));
  if (entry.kind == EntryPoint::Kind::kernel) text += signature_checks(entry, index);
  if (dialect == Dialect::nvrtc) return text;
  const BackendKind backend = dialect == Dialect::host ? BackendKind::host : BackendKind::cuda;
  text += entry.kind == EntryPoint::Kind::kernel
              ? kernel_entry(entry, index)
              : fmt::format("{} {}{}", kExported, entry_symbol(index), call_text(entry, backend));
  return text + constant_entries(entry, index);
}

}  // namespace

std::string entry_symbol(std::size_t entry) { return fmt::format("tunewright_entry_{}", entry); }

std::string constant_symbol(std::size_t entry, std::size_t argument) {
  return fmt::format("tunewright_constant_{}_{}", entry, argument);
}

std::string stub_symbol(const std::string& entry_symbol) { return entry_symbol + "_stub"; }

std::string entry_location(std::size_t entry) { return fmt::format("variant_{}.generated", entry); }

fs::path harmless_path(const fs::path& path, const fs::path& folder) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("/._+-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(path.native(), plain)) return path;
  const fs::path name = path.filename();
  if (std::ranges::all_of(name.native(), plain))
    return harmless_path(path.parent_path(), folder) / name;
  fs::path link = "link_" + digest(path.native()).substr(0, 8) + path.extension().string();
  if (!std::ranges::all_of(link.native(), plain)) link.replace_extension();
  if (!fs::is_symlink(folder / link)) fs::create_symlink(path, folder / link);
  return link;
}

void write_wrapper(const fs::path& file, Dialect dialect, const EntryPoint& model,
                   std::span<const EntryPoint> entries, const Spec& spec) {
  std::string text =
      fmt::format("#ifndef {}\n#define TUNEWRIGHT_TUNING 1\n#endif\n", kShippingMacro) +
      prelude(dialect, model, entries);
  if (!model.macros.empty()) text += leading_system_includes(model.source, spec);
  for (const auto& [name, value] : model.macros)
    text += fmt::format("#define {} {}\n", name, value);
  // Compilers cite the source by this name, so it keeps its own wherever it can be written.
  const bool quotable = model.source.native().find_first_of("\"\\\n") == std::string::npos;
  text += fmt::format(
      "#include \"{}\"\n",
      (quotable ? model.source : harmless_path(model.source, file.parent_path())).string());
  for (const Macro& macro : model.macros) text += fmt::format("#undef {}\n", macro.name);
  for (std::size_t i = 0; i < entries.size(); ++i) text += entry_text(entries[i], i, dialect);
  replace_file(file, text);
}

void write_copies(const fs::path& file, const FlatSource& source, std::span<const EntryPoint> entries) {
  std::string text = std::string(tunewright_prelude_pointees) + tunewright_prelude_calls, save,
              restore;
  for (const std::string& header : source.system_headers) text += include_if_present(header);
  for (const std::string& macro : source.macros) {
    save += fmt::format("#pragma push_macro(\"{}\")\n", macro);
    restore += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    text += fmt::format("namespace tunewright_copy_{} {{\n{}", i, save);
    for (const auto& [name, value] : entries[i].macros)
      text += fmt::format("#define {} {}\n", name, value);
    text += source.text;
    for (const Macro& macro : entries[i].macros) text += fmt::format("#undef {}\n", macro.name);
    text += entry_text(entries[i], i, Dialect::host) + restore + "}\n";
  }
  replace_file(file, text);
}

std::string wrapper_version() {
  return Hasher()
      .add("6")
      .add(tunewright_prelude_pointees)
      .add(tunewright_prelude_calls)
      .add(tunewright_prelude_signatures)
      .finish();
}

}  // namespace tunewright
