// Reads compile_commands.json, as CMake, Meson, Bear and Ninja write it.
#include <fmt/format.h>
#include <wordexp.h>

#include "tuner/spec/project_settings.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/json_file.h"

namespace tunewright::inline spec {
namespace {

// As a shell would, but it runs nothing.
std::vector<std::string> shell_words(std::string line, const fs::path& file) {
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  wordexp_t words{};
  if (::wordexp(line.c_str(), &words, WRDE_NOCMD) != 0) {
    throw InputError(
        fmt::format("{}: this is more than one plain command, so its flags cannot be read: {}",
                    file.string(), line.substr(0, 200)));
  }
  const std::unique_ptr<wordexp_t, void (*)(wordexp_t*)> owner(&words, ::wordfree);
  return {words.we_wordv, words.we_wordv + words.we_wordc};
}

std::vector<std::string> with_response_files(const std::vector<std::string>& words,
                                             const fs::path& folder) {
  std::vector<std::string> all;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool names_next =
        (words[i] == "--options-file" || words[i] == "-optf") && i + 1 < words.size();
    if (!names_next && !words[i].starts_with('@')) {
      all.push_back(words[i]);
      continue;
    }
    const fs::path file = folder / (names_next ? words[++i] : words[i].substr(1));
    // CMake's maps of C++ modules exist only after a build, and say nothing of the code.
    if (file.extension() != ".modmap")
      std::ranges::copy(shell_words(read_file(file), file), std::back_inserter(all));
  }
  return all;
}

Json::Value read_entries(const fs::path& file) try {
  Json::Value entries = parse_json(read_file(file));
  if (!entries.isArray()) throw InputError(file.string() + " is no list of compile commands");
  return entries;
} catch (const JsonError& error) {
  throw InputError(fmt::format("{}:{}: {}", file.string(), error.line, error.what()));
}

}  // namespace

std::vector<fs::path> compiled_sources(const fs::path& file) {
  std::vector<fs::path> sources;
  for (const Json::Value& entry : read_entries(file))
    sources.push_back(fs::weakly_canonical(file.parent_path() / text_member(entry, "directory") /
                                           text_member(entry, "file")));
  return sources;
}

std::optional<ProjectCommand> find_compile_command(const fs::path& file, const fs::path& source) {
  const fs::path wanted = fs::weakly_canonical(source);
  for (const Json::Value& entry : read_entries(file)) {
    const fs::path folder = file.parent_path() / text_member(entry, "directory");
    const fs::path listed = folder / text_member(entry, "file");
    if (fs::weakly_canonical(listed) != wanted) continue;
    std::vector<std::string> words = shell_words(
        member(entry, "arguments").isArray() ? "" : text_member(entry, "command"), file);
    for (const Json::Value& word : member(entry, "arguments")) {
      if (word.isString()) words.push_back(word.asString());
    }
    if (words.empty())
      throw InputError(
          fmt::format("{}: the entry for {} has no command", file.string(), listed.string()));
    return ProjectCommand{folder, wanted, with_response_files(words, folder)};
  }
  return std::nullopt;
}

void read_compile_commands(const YamlNode& node, Spec& spec) {
  if (node.is_map()) node.allow_keys({"file", "like"});
  const YamlNode& named = node.is_map() ? node.at("file") : node;
  const YamlNode* like = node.is_map() ? node.find("like") : nullptr;
  const fs::path source = like != nullptr ? path_in(*like) : spec.callee.source;

  fs::path& file = spec.project.file;
  std::optional<ProjectCommand> command;
  if (const char* own = std::getenv(kCompileCommandsVariable);
      own != nullptr && fs::is_regular_file(own))
    command = find_compile_command(file = fs::absolute(own), source);
  if (!command) {
    file = path_in(named);
    if (fs::is_directory(file)) file /= "compile_commands.json";
    if (!fs::is_regular_file(file)) {
      named.fail("there is no file " + file.string() +
                 "; CMake writes it when it is configured with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    }
    command = find_compile_command(file, source);
  }
  if (!command) {
    node.fail(
        fmt::format("{} has no entry for {}. With `like:`, name a file that the project compiles "
                    "with the same settings, relative to the spec",
                    file.string(), source.string()));
  }
  take_project_settings(*command, spec);
}

}  // namespace tunewright::inline spec
