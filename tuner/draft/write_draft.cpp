#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "tuner/draft/draft.h"
#include "tuner/draft/guesses.h"
#include "tuner/support/errors.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::draft {
namespace {

constexpr std::size_t kLineWidth = 100;

// A macro that an #if tests is worth tuning with each value that changes the function's text, but
// not the types of its parameters.
TunableMacros tunable_macros(const Preprocessor& preprocessor, const Guesses& guesses,
                             const std::string& file) {
  TunableMacros macros;
  for (const auto& [name, usual] : preprocessor.settable) {
    std::vector<std::int64_t> values{usual};
    std::set<std::int64_t> others = preprocessor.tested.contains(name)
                                        ? preprocessor.tested.at(name)
                                        : std::set<std::int64_t>();
    if (others == std::set{usual}) others = {usual == 0 ? 1 : 0};
    const bool is_read = holds(guesses.reached, name);
    for (const std::int64_t value : is_read ? std::set<std::int64_t>() : others) try {
        MacroValues kept = preprocessor.settable;
        kept[name] = value;
        const Declarations other(preprocessor.run(kept));
        const Function& function = other.choose(guesses.function.full_name, file);
        const auto have_one_type = [&](const Variable& a, const Variable& b) {
          return other.resolved(a).type == guesses.source.resolved(b).type;
        };
        if (other.reached_from(function) != guesses.reached &&
            std::ranges::equal(function.parameters, guesses.function.parameters, have_one_type))
          values.push_back(value);
      } catch (const InputError&) {
        continue;
      }
    if (is_read || values.size() > 1) macros.emplace_back(name, values);
  }
  return macros;
}

std::string comment(const std::string& prose) {
  std::istringstream words(prose);
  std::string text, line = "#";
  for (std::string word; words >> word; line += " " + word) {
    if (line.size() + 1 + word.size() > kLineWidth) text += std::exchange(line, "#") + "\n";
  }
  return text + line + "\n";
}

std::string section(const std::string& heading, const std::vector<Line>& lines) {
  std::string text = lines.empty() ? "" : heading + "\n";
  for (const auto& [line, why] : lines)
    text += fmt::format("  {}{}{}\n", line, why.empty() ? "" : "  # ", why);
  return text;
}

std::string section(const std::string& heading, const std::vector<Setting>& settings) {
  std::vector<Line> lines;
  lines.reserve(settings.size());
  for (const Setting& setting : settings)
    lines.push_back({yaml_text(setting.name) + ": " + yaml_list(setting.values), setting.why});
  return section(heading, lines);
}

std::string code_text(const Guesses& guesses, const DraftRequest& request,
                      const Findings& findings) {
  const Function& function = guesses.function;
  const auto path_text = [&](const fs::path& path) {
    const fs::path full = fs::absolute(path);
    return (fs::relative(full.parent_path(), request.spec_folder) / full.filename())
        .lexically_normal()
        .string();
  };
  std::string text =
      fmt::format("name: {}\nbackend: {}\nsource: {}\n{}: {}\n", yaml_text(function.name),
                  guesses.backend, yaml_text(path_text(request.source)),
                  function.is_kernel() ? "kernel" : "function", yaml_text(function.full_name));
  if (!guesses.template_arguments.empty())
    text += "template: " + yaml_list(guesses.template_arguments) + "\n";
  if (guesses.template_arguments.empty() || !guesses.defines.empty())
    text += fmt::format("defines: [{}]\n", fmt::join(guesses.defines, ", "));
  if (findings.like)
    text += fmt::format("compile_commands: {{file: {}, like: {}}}\n",
                        yaml_text(path_text(*findings.compile_commands)),
                        yaml_text(path_text(*findings.like)));
  Tokens folders;
  for (const fs::path& folder : findings.include_dirs) folders.push_back(path_text(folder));
  return folders.empty() ? text
                         : text + "include_dirs: " + yaml_list(folders) +
                               "  # guess: its headers were found there\n";
}

std::string spec_text(const Guesses& guesses, const DraftRequest& request,
                      const Findings& findings) {
  std::string text = fmt::format("# yaml-language-server: $schema={}\n", request.schema.string()) +
                     comment("A draft: check each line that is marked as a guess or to do.");
  for (const std::string& task : guesses.to_do) text += comment("To do: " + task + ".");
  Tokens defaults;
  for (const Setting& parameter : guesses.parameters)
    defaults.push_back(yaml_text(parameter.name) + ": " + yaml_text(parameter.usual));
  text += fmt::format(
      "\n{}\n{}default: {{{}}}  # guess: what you run today, and want to beat\n{}{}\n{}arguments:  "
      "# in the order of the call{}\n",
      code_text(guesses, request, findings),
      section("parameters:  # the values to try", guesses.parameters), fmt::join(defaults, ", "),
      section("constraints:", guesses.constraints),
      section("workloads:  # each combination gets its own winner", guesses.axes),
      section("launch:", guesses.launch),
      guesses.arguments.empty() ? "\n" : section("", guesses.arguments));
  if (const Function* reference = guesses.source.reference_for(guesses.function))
    return text + fmt::format("reference: {{function: {}}}  # guess: from its name\n",
                              yaml_text(reference->full_name));
  return text +
         "# Outputs are compared with the default's. To check those too, name plain C++ that "
         "computes them:\n"
         "# reference: {function: my_reference, source: my_reference.h}\n";
}

}  // namespace

DraftedSpec write_draft(const DraftRequest& request, const Findings& findings) {
  const fs::path extension = request.source.extension();
  Command flags = findings.flags;
  if (extension != ".cl" && extension != ".cpp") flags.emplace_back("-D__CUDACC__");
  for (const fs::path& folder : findings.include_dirs) flags.push_back("-I" + folder.string());
  const Preprocessor preprocessor(request.source, flags);
  const Tokens text = preprocessor.run(preprocessor.settable);
  const Declarations source(text);
  const Function& function = source.choose(request.kernel, request.source);
  const bool is_cuda = function.is_kernel() || extension == ".cu" || extension == ".cuh" ||
                       holds(function.head, "cudaStream_t");
  Guesses guesses{source, function,
                  function.kind == Function::Kind::opencl_kernel ? "opencl"
                  : is_cuda                                      ? "cuda"
                                                                 : "host",
                  source.reached_from(function)};

  TunableMacros macros = tunable_macros(preprocessor, guesses, request.source);
  const Tokens variables = plain_declarations(text).names;
  for (const std::string& name : findings.undeclared) {
    // A function is no macro of the user's choice, and nor is a name that only follows from another
    // error.
    const bool is_called = !std::ranges::search(text, Tokens{name, "("}).empty();
    const bool is_declared = !std::ranges::search(text, Tokens{name, "="}).empty() ||
                             holds(variables, name) || source.definitions.contains(name) ||
                             std::ranges::count(function.parameters, name, &Variable::name) != 0;
    if (!is_called && !is_declared &&
        std::ranges::count(macros, name, &TunableMacros::value_type::first) == 0)
      macros.push_back({name, {}});
  }
  Indices indices(guess_settings(guesses, macros), source.constants);
  for (const auto* settings : {&guesses.axes, &guesses.parameters}) {
    for (const Setting& setting : *settings) indices.names.push_back(setting.name);
  }
  if (function.is_kernel()) guess_launch(guesses, indices);
  guess_arguments(guesses, indices);
  if (guesses.parameters.empty()) {
    guesses.add("variant", Hint::option, {}, "to do: it has no effect");
    guesses.to_do.emplace_back(
        "nothing to tune was found. Make each choice a template parameter, a macro under #ifndef "
        "or an argument");
  }
  guesses.to_do.insert(guesses.to_do.end(), findings.to_do.begin(), findings.to_do.end());
  return {function.full_name, guesses.backend, spec_text(guesses, request, findings),
          guesses.to_do};
}

}  // namespace tunewright::draft
