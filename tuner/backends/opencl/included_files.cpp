#include "tuner/backends/opencl/included_files.h"

#include <algorithm>
#include <sstream>
#include <string>

#include "tuner/compile/directive.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::inline opencl_backend {
namespace {

std::string with_lines_joined(std::string text) {
  std::erase(text, '\r');
  for (std::size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) text.erase(at, 2);
  return text;
}

std::string without_comments(const std::string& text) {
  std::string code;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view pair = std::string_view(text).substr(i, 2);
    if (quote == 0 && (pair == "//" || pair == "/*")) {
      const std::size_t end = std::min(text.find(pair == "//" ? "\n" : "*/", i + 2), text.size());
      i = pair == "//" ? end - 1 : end + 1;
      code += ' ';
      continue;
    }
    code += text[i];
    if (quote == 0) {
      if (text[i] == '"' || text[i] == '\'') quote = text[i];
    } else if (text[i] == quote || text[i] == '\n') {
      quote = 0;
    } else if (text[i] == '\\' && pair.size() == 2) {
      code += text[++i];
    }
  }
  return code;
}

std::vector<std::string> headers_named_in(const fs::path& file) {
  std::istringstream lines(without_comments(with_lines_joined(read_file(file))));
  std::vector<std::string> headers;
  for (std::string line; std::getline(lines, line);) {
    const Directive directive(line);
    if (!directive.name.starts_with("include")) continue;
    if (directive.header.empty()) {
      throw InputError(file.string() + ": `" + line + "` must name its file, or a change to that " +
                       "file would go unnoticed; choose among files with #if");
    }
    headers.push_back(directive.header);
  }
  return headers;
}

}  // namespace

IncludedFiles find_included_files(const fs::path& source, const std::vector<fs::path>& folders) {
  IncludedFiles found{{source}};
  std::set<fs::path> seen{fs::canonical(source)};
  for (std::vector<fs::path> waiting{source}; !waiting.empty();) {
    const fs::path file = std::move(waiting.back());
    waiting.pop_back();
    std::vector<fs::path> searched = folders;
    searched.push_back(file.parent_path());
    for (const std::string& header : headers_named_in(file)) {
      bool exists = false;
      for (const fs::path& folder : searched) {
        if (!fs::is_regular_file(folder / header)) continue;
        exists = true;
        if (!seen.insert(fs::canonical(folder / header)).second) continue;
        found.files.insert(waiting.emplace_back(folder / header));
      }
      found.lacks_any |= !exists;
    }
  }
  return found;
}

}  // namespace tunewright::inline opencl_backend
