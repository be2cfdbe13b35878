#include "tuner/support/output_files.h"

#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::inline support {
namespace {

std::string make_word(const fs::path& file) {
  std::string word;
  for (const char c : fs::absolute(file).string()) {
    if (c == ' ' || c == '#') word += '\\';
    word.append(c == '$' ? 2 : 1, c);
  }
  return word;
}

}  // namespace

void check_output(const fs::path& file, const std::vector<fs::path>& inputs) {
  if (file.empty()) throw InputError("the name of the output is empty");
  if (const fs::path folder = fs::absolute(file).parent_path(); !fs::is_directory(folder)) {
    throw InputError("there is no folder " + folder.string());
  }
  if (fs::exists(file) && !fs::is_regular_file(file)) {
    throw InputError(file.string() + " is not a plain file");
  }
  for (const fs::path& input : inputs) {
    if (fs::weakly_canonical(input) == fs::weakly_canonical(file))
      throw InputError(file.string() + " is being read; give the output another name");
  }
}

void check_new_output(const fs::path& file) {
  check_output(file, {});
  if (fs::exists(fs::symlink_status(file)))
    throw InputError(file.string() + " exists; remove it or choose another name");
}

void write_output(const fs::path& file, std::string_view content,
                  const std::vector<fs::path>& inputs) {
  check_output(file, inputs);
  replace_file(file, content);
}

void write_depfile(const fs::path& file, const std::set<fs::path>& inputs) {
  std::string rule = make_word(file) + ":";
  for (const fs::path& input : inputs) rule += " \\\n  " + make_word(input);
  replace_file(file, rule + "\n");
}

void check_depfile(const fs::path& file) {
  if (file.extension() != ".d")
    throw InputError(file.string() + ": a depfile's name must end in .d");
  check_output(file, {});
}

}  // namespace tunewright::inline support
