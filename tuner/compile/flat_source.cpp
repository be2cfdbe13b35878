#include "tuner/compile/flat_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "tuner/compile/directive.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"

namespace tunewright::inline compile {
namespace {

class Flattener {
 public:
  explicit Flattener(const Spec& spec) : spec_(spec) {}

  bool add(const fs::path& file) {
    constexpr std::size_t kMostBytes = 100'000;
    const fs::path identity = fs::canonical(file);
    if (std::ranges::count(open_, identity) != 0) return true;
    if (flat.text.size() > kMostBytes || file.native().find_first_of("\"\\\n") != std::string::npos)
      return false;
    open_.push_back(identity);
    flat.files.insert(file);
    const std::string once = "TUNEWRIGHT_ONCE_" + digest(identity.native()),
                      content = read_file(file);
    flat.macros.insert(once);
    flat.text += fmt::format("#ifndef {}\n#line 1 \"{}\"\n", once, file.string());
    std::istringstream lines(
        content.substr(content.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      const Directive directive(line);
      const std::string &name = directive.name, &argument = directive.word;
      if (name.starts_with("include")) {
        if (name != "include" || !include(directive, file)) return false;
        line = fmt::format("#line {} \"{}\"", number + 1, file.string());
      }
      if (name == "pragma" && argument == "once") line = "#define " + once;
      if (name == "define" || name == "undef")
        flat.macros.insert(argument.substr(0, argument.find_first_of("(/\\")));
      // Such a name would be the same in every namespace.
      if (const std::size_t at = line.find("extern \"C\""); at != std::string::npos)
        line.insert(at + 9, "++");
      flat.text += line + "\n";
    }
    flat.text += "#endif\n";
    open_.pop_back();
    return true;
  }

  FlatSource flat;

 private:
  bool include(const Directive& directive, const fs::path& from) {
    const std::string& header = directive.header;
    if (header.empty()) return false;
    std::vector<fs::path> folders = spec_.include_dirs;
    if (!directive.has_angles) folders.insert(folders.begin(), from.parent_path());
    for (const fs::path& folder : folders) {
      if (fs::is_regular_file(folder / header)) return add(folder / header);
    }
    flat.system_headers.push_back(header);
    return directive.has_angles;
  }

  const Spec& spec_;
  std::vector<fs::path> open_;
};

}  // namespace

std::optional<FlatSource> flatten_source(const Spec& spec) {
  Flattener flattener(spec);
  return flattener.add(spec.callee.source) ? std::optional(std::move(flattener.flat))
                                           : std::nullopt;
}

}  // namespace tunewright::inline compile
