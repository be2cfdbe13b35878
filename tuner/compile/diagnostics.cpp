#include "tuner/compile/diagnostics.h"

#include <algorithm>
#include <sstream>

#include "tuner/compile/call_text.h"

namespace tunewright::inline compile {
namespace {

std::size_t find_any(std::string_view line, std::initializer_list<std::string_view> phrases) {
  std::size_t first = std::string_view::npos;
  for (const std::string_view phrase : phrases) first = std::min(first, line.find(phrase));
  return first;
}

bool has_any(std::string_view line, std::initializer_list<std::string_view> phrases) {
  return find_any(line, phrases) != std::string_view::npos;
}

bool is_generated_place(std::string_view place) {
  return place.starts_with("batch.") || has_any(place, {".generated"});
}

// The names of the generated code. The compile cache's folder, in a path, has no underscore.
bool has_generated_names(std::string_view text) {
  return has_any(text, {"tunewright_a", "tunewright_call", "tunewright_f", "tunewright_p",
                        "tunewright_s", "tunewright_e", ".generated"});
}

// Lines that only lead up to an error, or sum the errors up.
bool is_filler(std::string_view line) {
  return line.starts_with("ptxas info") || line.starts_with("In file included from") ||
         has_any(line,
                 {": In ", ": At ", "  required ", "detected in the compilation",
                  "compilation terminated", " generated.", "Remark: ", "being treated as errors"});
}

class ErrorReader {
 public:
  void read(const std::string& line) {
    const std::size_t error = find_any(line, {": error", ": fatal error", ": catastrophic error"});
    const std::size_t kind = std::min(error, find_any(line, {": warning", ": remark", ": note"}));
    if (line.empty() || line[0] == ' ' || line[0] == '\t') {
      // The source line, or what nvcc adds.
      if (keeps_details_ && !line.empty() && !has_generated_names(line)) text_ += line + "\n";
    } else if (kind == std::string::npos) {
      keeps_details_ = !is_filler(line) && !line.starts_with("ptxas warning");
      if (keeps_details_) text_ += line + "\n";
    } else if (kind == error) {
      read_error(line, kind);
    } else {
      follows_error_ = follows_error_ && line.substr(kind).starts_with(": note");
      keeps_details_ = follows_error_ && !is_generated_place(line.substr(0, kind)) &&
                       !has_generated_names(line) && add_once(line + "\n");
    }
  }

  const std::string& text() const { return text_; }

 private:
  void read_error(const std::string& line, std::size_t kind) {
    follows_error_ = true;
    keeps_details_ = !is_generated_place(line.substr(0, kind));
    const std::size_t mark = line.find(kAssertionMark, kind);
    const std::string cause = line.substr(std::min(line.find(": ", kind + 1), line.size() - 2) + 2);
    if (keeps_details_) {
      text_ += line + "\n";
    } else if (mark != std::string::npos) {
      const std::string ours = line.substr(mark + kAssertionMark.size());
      add_once("error: " + ours.substr(0, ours.find('"')) + "\n");
    } else if (text_.empty() && !has_generated_names(cause)) {
      // After an earlier error, one in the generated code is only its consequence.
      text_ = "error: in the call that the spec describes: " + cause + "\n";
    }
  }

  bool add_once(const std::string& line) {
    const bool is_new = text_.find(line) == std::string::npos;
    if (is_new) text_ += line;
    return is_new;
  }

  std::string text_;
  bool follows_error_ = false;  // so that a note belongs to an error
  bool keeps_details_ = false;
};

}  // namespace

std::string explain_errors(const std::string& log) {
  ErrorReader reader;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) reader.read(line);
  return reader.text().empty() ? log : reader.text();
}

}  // namespace tunewright::inline compile
