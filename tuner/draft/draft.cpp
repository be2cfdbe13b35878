#include "tuner/draft/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "tuner/draft/choose_function.h"
#include "tuner/draft/guesses.h"
#include "tuner/draft/undefined_macros.h"
#include "tuner/support/files.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::draft {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string backend_of(const Function& function, const fs::path& source) {
  if (function.kind == Function::Kind::opencl_kernel) return "opencl";
  const bool is_cuda = function.is_kernel() || source.extension() == ".cu" ||
                       source.extension() == ".cuh" || holds(function.head, "cudaStream_t");
  return is_cuda ? "cuda" : "host";
}

std::string comment(const std::string& prose) {
  std::istringstream words(prose);
  std::string text, line = "#";
  for (std::string word; words >> word; line += " " + word) {
    if (line.size() + 1 + word.size() > kLineWidth) text += std::exchange(line, "#") + "\n";
  }
  return text + line + "\n";
}

std::string line_text(const Line& line, std::string_view indent = "") {
  if (line.why.empty()) return fmt::format("{}{}\n", indent, line.text);
  const std::string beside = fmt::format("{}{}  # {}\n", indent, line.text, line.why);
  return beside.size() <= kLineWidth + 1
             ? beside
             : fmt::format("{0}# {1}\n{0}{2}\n", indent, line.why, line.text);
}

std::string section(const std::string& key, const std::string& meaning,
                    const std::vector<Line>& lines) {
  if (lines.empty()) return "";
  std::string text = line_text({key + ":", meaning});
  for (const Line& line : lines) text += line_text(line, "  ");
  return text;
}

std::vector<Line> lines_of(const std::vector<Setting>& settings) {
  std::vector<Line> lines;
  lines.reserve(settings.size());
  for (const Setting& setting : settings)
    lines.push_back({yaml_text(setting.name) + ": " + yaml_list(setting.values), setting.why});
  return lines;
}

std::string code_text(const Guesses& guesses, const DraftRequest& request) {
  const Function& function = guesses.function;
  const auto path_text = [&](const fs::path& path) {
    const fs::path full = fs::absolute(path);
    return fs::relative(full.parent_path(), request.spec_folder) / full.filename();
  };
  std::string text =
      fmt::format("name: {}\nbackend: {}\nsource: {}\n{}: {}\n", yaml_text(function.name),
                  guesses.backend, yaml_text(path_text(request.source).lexically_normal()),
                  function.is_kernel() ? "kernel" : "function", yaml_text(function.full_name()));
  if (!guesses.template_arguments.empty()) {
    text += "template: " + yaml_list(guesses.template_arguments) + "\n";
  } else if (guesses.defines.empty()) {
    text += line_text({"template: []", "without this, each parameter would be a macro"});
  }
  if (!guesses.defines.empty())
    text += line_text({fmt::format("defines: [{}]", fmt::join(guesses.defines, ", ")),
                       guesses.has_stand_in_macros
                           ? "guess: the numbers, which only other code of the file needs"
                           : ""});
  Tokens folders;
  for (const fs::path& folder : guesses.source.text.include_dirs)
    folders.push_back(fs::relative(folder, request.spec_folder));
  if (!folders.empty())
    text +=
        line_text({"include_dirs: " + yaml_list(folders), "guess: its headers were found there"});
  return text;
}

// What looks like a choice, but is out of a spec's reach.
std::string advice_on_macros(const Guesses& guesses) {
  Tokens fixed, switches;
  for (const auto& [name, value] : guesses.source.text.fixed) {
    if (is_tunable(hint_of(name)) && holds(guesses.reached, name)) fixed.push_back(name);
  }
  for (const auto& [name, initial] : guesses.source.constants) {
    if (integer_in(initial) && is_tunable(hint_of(name)) && holds(guesses.function.body, name) &&
        !has_word(name, {"warp"}))
      fixed.push_back(name);
  }
  for (const std::string& name : guesses.source.text.asked_for) {
    if (is_tunable(hint_of(name)) && !is_not_for_tuning(name) && !guesses.names().contains(name))
      switches.push_back(name);
  }
  std::string text;
  if (!fixed.empty())
    text += comment(
        fmt::format("The source fixes {}. To tune such a number, make it a macro under an #ifndef.",
                    fmt::join(fixed, ", ")));
  if (!switches.empty())
    text += comment(
        fmt::format("A spec cannot undefine a macro. To tune {}, test with #if, not #ifdef.",
                    fmt::join(switches, ", ")));
  return text;
}

std::string space_text(const Guesses& guesses) {
  Tokens defaults;
  for (const Setting& parameter : guesses.parameters)
    defaults.push_back(yaml_text(parameter.name) + ": " + yaml_text(parameter.usual));
  return advice_on_macros(guesses) +
         section("parameters", "the values to try", lines_of(guesses.parameters)) +
         line_text({fmt::format("default: {{{}}}", fmt::join(defaults, ", ")),
                    "guess: what you run today, and want to beat"}) +
         section("constraints", "", guesses.constraints) +
         section("workloads", "each combination gets its own winner", lines_of(guesses.axes));
}

std::string checks_text(const Guesses& guesses) {
  const Function* reference = find_reference(guesses.source, guesses.function);
  std::string text = reference != nullptr
                         ? line_text({fmt::format("reference: {{function: {}}}",
                                                  yaml_text(reference->full_name())),
                                      "guess: from its name"})
                         : "# Outputs are compared with the default's. To check those too, name "
                           "plain C++ that computes them:\n"
                           "# reference: {function: my_reference, source: my_reference.h}\n";
  if (guesses.bytes_moved == 0 || guesses.bytes_moved.reads(std::string(Polynomial::kUnknown)))
    return text;
  return text + section("metrics", "",
                        {{"bytes: " + guesses.bytes_moved.text(),
                          "guess: each element is read or written once"}});
}

std::string spec_text(const Guesses& guesses, const DraftRequest& request) {
  std::string text = fmt::format("# yaml-language-server: $schema={}\n", request.schema.string());
  text += comment(
      "A draft: check each line that is marked as a guess. `tunewright space` checks the spec, and "
      "`tunewright tune` runs it.");
  for (const std::string& task : guesses.to_do) text += comment("To do: " + task + ".");
  const std::string arguments = section("arguments", "in the order of the call", guesses.arguments);
  return fmt::format("{}\n{}\n{}\n{}{}\n{}", text, code_text(guesses, request), space_text(guesses),
                     section("launch", "", guesses.launch),
                     arguments.empty() ? "arguments: []\n" : arguments, checks_text(guesses));
}

}  // namespace

DraftedSpec draft_spec(const DraftRequest& request) {
  const Declarations source = read_declarations(preprocess(request.source));
  const Function& function = choose_function(source, request);
  Guesses guesses{source, function, backend_of(function, request.source),
                  source.reached_from(function)};
  Body body = guess_settings(guesses);
  if (function.is_kernel()) guess_launch(guesses, body);
  guess_arguments(guesses, body);
  guess_values(guesses, body);
  return {function.full_name(), guesses.backend, spec_text(guesses, request), guesses.to_do};
}

}  // namespace tunewright::draft
