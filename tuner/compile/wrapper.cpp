#include "tuner/compile/wrapper.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "tuner/compile/directive.h"
#include "tuner/device/toolchain.h"
#include "tuner/support/codec.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"

extern "C" const char tunewright_prelude_pointees[];
extern "C" const char tunewright_prelude_calls[];

namespace tunewright::inline compile {
namespace {

// Once GCC 12 has been asked for a header that is missing, it silently skips every #include of that
// name. So the question spells it differently.
std::string include_if_present(const std::string& header) {
  return fmt::format("#if __has_include(<./{0}>)\n#include <{0}>\n#endif\n", header);
}

// A macro such as `n` or `width` breaks the system's headers, so those that the source starts with
// are included before any is defined.
std::string leading_system_includes(const fs::path& source, const Spec& spec) {
  std::istringstream lines(read_file(source));
  std::string includes;
  for (std::string line; std::getline(lines, line);) {
    const Directive directive(line);
    if (directive.name.empty() || directive.word == "once") continue;
    if (!directive.name.starts_with("include")) break;
    if (directive.name != "include" || !directive.has_angles) continue;
    const std::string& header = directive.header;
    const auto holds_header = [&](const fs::path& folder) { return fs::exists(folder / header); };
    if (std::ranges::none_of(spec.include_dirs, holds_header)) {
      includes += include_if_present(header);
    }
  }
  return includes;
}

std::string located(std::size_t index, const std::string& text) {
  return fmt::format("#line 1 \"{}\"\n{}", entry_location(index), text);
}

// Compilers give no warnings for a system header, so the user's strictest flags judge only their
// own code. Returns the line that includes it.
std::string write_quiet_header(const fs::path& beside, const std::string& name,
                               const std::string& text) {
  replace_file(beside.parent_path() / (name + ".generated"),
               "#ifndef __CUDACC_RTC__\n#pragma GCC system_header\n#endif\n" + text);
  return fmt::format("#include \"{}.generated\"\n", name);
}

// The spec's macros replace the project's. `#pragma unroll` does not expand macros, so each number
// is also a constant of its name, in a namespace where it can clash with nothing.
std::string define_macros(const std::vector<Macro>& macros) {
  std::string removed, constants, defined;
  for (const auto& [name, value] : macros) {
    removed += fmt::format("#undef {}\n", name);
    if (value.size() < 10 && value.find_first_not_of("0123456789") == std::string::npos)
      constants += fmt::format("[[maybe_unused]] constexpr int {} = {};\n", name, value);
    defined += fmt::format("#define {} {}\n", name, value);
  }
  if (macros.empty()) return "";
  return fmt::format(
      "{}namespace tunewright_macros {{\n{}}}\nusing namespace tunewright_macros;\n{}", removed,
      constants, defined);
}

// A source that also holds the call of its own launcher leaves that out under TUNEWRIGHT_VARIANT.
std::string preamble(const Dialect& dialect) {
  return fmt::format(
             "#define TUNEWRIGHT_VARIANT 1\n#ifndef {}\n#define TUNEWRIGHT_TUNING 1\n#endif\n",
             kShippingMacro) +
         tunewright_prelude_pointees + dialect.prelude;
}

std::string complex_header(const EntryPoint& model) {
  return serialize(model).find("std::complex") != std::string::npos ? "#include <complex>\n" : "";
}

}  // namespace

Dialect function_dialect(const BackendTraits& backend, const StreamText& stream) {
  return {tunewright_prelude_calls, [&backend, stream](const EntryPoint& entry, std::size_t index) {
            return fmt::format("{} {}{}", kExported, entry_symbol(index),
                               call_text(entry, backend, stream));
          }};
}

std::string entry_symbol(std::size_t entry) { return fmt::format("tunewright_entry_{}", entry); }

std::string constant_symbol(std::size_t entry, std::size_t argument) {
  return fmt::format("tunewright_constant_{}_{}", entry, argument);
}

std::string stub_symbol(const std::string& entry_symbol) { return entry_symbol + "_stub"; }

std::string entry_location(std::size_t entry) { return fmt::format("variant_{}.generated", entry); }

void write_wrapper(const fs::path& file, const Dialect& dialect, const EntryPoint& model,
                   std::span<const EntryPoint> entries, const Spec& spec) {
  std::string text = preamble(dialect);
  text += complex_header(model);
  for (const EntryPoint& entry : entries) text += complex_header(entry);
  if (!model.macros.empty()) text += leading_system_includes(model.source, spec);
  text = write_quiet_header(file, "prelude", text + define_macros(model.macros));
  // Compilers cite the source by this name, so it keeps its own wherever it can be written.
  const bool quotable = model.source.native().find_first_of("\"\\\n") == std::string::npos;
  text += fmt::format(
      "#include \"{}\"\n",
      (quotable ? model.source : harmless_path(model.source, file.parent_path())).string());
  std::string calls;
  for (const Macro& macro : model.macros) calls += fmt::format("#undef {}\n", macro.name);
  for (std::size_t i = 0; i < entries.size(); ++i)
    calls += located(i, dialect.entry_text(entries[i], i));
  replace_file(file, text + write_quiet_header(file, "calls", calls));
}

void write_copies(const fs::path& file, const Dialect& dialect, const FlatSource& source,
                  std::span<const EntryPoint> entries) {
  std::string text = preamble(dialect), save, restore;
  for (const EntryPoint& entry : entries) text += complex_header(entry);
  for (const std::string& header : source.system_headers) text += include_if_present(header);
  text = write_quiet_header(file, "prelude", text);
  for (const std::string& macro : source.macros) {
    save += fmt::format("#pragma push_macro(\"{}\")\n", macro);
    restore += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    text += fmt::format("namespace tunewright_copy_{} {{\n{}", i, save);
    text += define_macros(entries[i].macros) + source.text;
    for (const Macro& macro : entries[i].macros) text += fmt::format("#undef {}\n", macro.name);
    text += write_quiet_header(file, fmt::format("call_{}", i),
                               located(i, dialect.entry_text(entries[i], i))) +
            restore + "}\n";
  }
  replace_file(file, text);
}

std::string wrapper_version() {
  return Hasher().add("8").add(tunewright_prelude_pointees).add(tunewright_prelude_calls).finish();
}

}  // namespace tunewright::inline compile
