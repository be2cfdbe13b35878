#include "tuner/draft/draft.h"

#include <regex>
#include <sstream>

#include "tuner/draft/tokens.h"
#include "tuner/evaluate/compile_only.h"
#include "tuner/spec/project_settings.h"

namespace tunewright::draft {
namespace {

// The folders above a source up to its repository's root, or else two, each followed by those in
// it.
std::vector<fs::path> folders_around(const fs::path& source) {
  std::vector<fs::path> above{fs::weakly_canonical(fs::absolute(source)).parent_path()}, all;
  while (!fs::exists(above.back() / ".git") && above.back().has_relative_path())
    above.push_back(above.back().parent_path());
  if (!above.back().has_relative_path()) above.resize(std::min<std::size_t>(above.size(), 2));
  for (const fs::path& folder : above) {
    std::error_code unreadable;
    const std::set<fs::path> inside(fs::directory_iterator(folder, unreadable), {});
    all.insert(all.end(), {folder, folder / "include"});
    all.insert(all.end(), inside.begin(), inside.end());
  }
  return all;
}

// The entry of the source itself, or for a header that of a source that names it.
void find_project(const DraftRequest& request, Findings& findings) {
  const fs::path source = fs::weakly_canonical(fs::absolute(request.source));
  for (fs::path file : request.compile_commands
                           ? std::vector{fs::absolute(*request.compile_commands)}
                           : folders_around(source)) {
    std::error_code unreadable;
    if (fs::is_directory(file, unreadable)) file /= "compile_commands.json";
    if (!request.compile_commands &&
        (file.filename() != "compile_commands.json" || !fs::exists(file, unreadable)))
      continue;
    const std::vector<fs::path> listed = compiled_sources(file);
    auto like = std::ranges::find(listed, source);
    if (like == listed.end()) {
      like = std::ranges::find_if(listed, [&](const fs::path& other) {
        return fs::is_regular_file(other) &&
               std::regex_search(read_file(other),
                                 std::regex("[\"</]" +
                                            std::regex_replace(source.filename().string(),
                                                               std::regex("\\W"), ".") +
                                            "[\">]"));
      });
    }
    if (like == listed.end()) continue;
    // As for CUDA, so that the toolkit's headers are left out: they would define __global__ away.
    BackendTraits cuda;
    cuda.has_nvrtc = true;
    Spec settings{.backend = &cuda};
    take_project_settings(*find_compile_command(file, *like), settings);
    findings = {file, *like, {}, settings.project.flags};
    std::erase_if(findings.flags, [](const std::string& flag) {
      return flag.starts_with('-') && !is_one_of(flag.substr(0, 2), {"-D", "-U", "-i"});
    });
    for (const fs::path& folder : settings.include_dirs)
      findings.flags.push_back("-I" + folder.string());
    return;
  }
  if (request.compile_commands)
    throw InputError(request.compile_commands->string() + " has no entry for " + source.string() +
                     ", or for a file that includes it");
}

// The errors of the draft's default, or nothing if it compiles.
std::string errors_of(const DraftedSpec& draft, const fs::path& folder,
                      const Context& context) try {
  replace_file(folder / "draft.yaml", draft.yaml);
  Spec spec = context.read_spec(folder / "draft.yaml");
  CompileOptions options{.budget = 1};
  if (backend_of(spec).cross_compiles) options.architecture = "sm_90";
  const CompileSummary summary = compile_variants(std::move(spec), options, context);
  return summary.variants.empty() ? "" : summary.variants[0].build.message;
} catch (const std::runtime_error& error) {
  return error.what();
}

// Whether the errors of nvcc, GCC or Clang name a macro or a header that the last draft lacked.
bool learn_from(const std::string& errors, const fs::path& source, Findings& findings) {
  const std::string name = R"((?:["']|‘)([A-Za-z]\w*)(?:["']|’))";
  static const std::regex undeclared(
      "(?:identifier|unknown type name) " + name + "|" + name +
      " (?:was not declared|has not been declared|does not name a type)");
  static const std::regex header(R"(error: (\S+): No such file|'(\S+)' file not found)");
  const std::size_t known = findings.undeclared.size() + findings.include_dirs.size();
  std::istringstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    std::smatch found;
    if (line.size() > 1000 || line.starts_with("error: in the call")) continue;
    if (std::regex_search(line, found, undeclared) &&
        !holds(findings.undeclared, found.str(1) + found.str(2)))
      findings.undeclared.push_back(found.str(1) + found.str(2));
    if (!std::regex_search(line, found, header)) continue;
    for (const fs::path& folder : folders_around(source)) {
      std::error_code unreadable;
      if (!fs::is_regular_file(folder / (found.str(1) + found.str(2)), unreadable) ||
          std::ranges::count(findings.include_dirs, folder) != 0)
        continue;
      findings.include_dirs.push_back(folder);
      return true;
    }
  }
  return findings.undeclared.size() + findings.include_dirs.size() > known;
}

}  // namespace

DraftedSpec draft_spec(const DraftRequest& request, const Context& context) {
  constexpr int kMostRounds = 12;
  Findings findings;
  find_project(request, findings);
  const TemporaryFolder scratch;
  DraftRequest trial = request;
  trial.spec_folder = fs::canonical(scratch.path());
  std::string errors;
  for (int round = 0; round < kMostRounds; ++round) {
    errors = errors_of(write_draft(trial, findings), trial.spec_folder, context);
    if (!learn_from(errors, request.source, findings)) break;
  }
  if (!errors.empty())
    findings.to_do.push_back("compiling the draft failed: " + first_error(errors));
  return write_draft(request, findings);
}

}  // namespace tunewright::draft
