#include "tuner/spec/project_settings.h"

#include <iterator>
#include <sstream>

#include "tuner/support/files.h"

namespace tunewright::inline spec {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words) { return std::ranges::count(words, word) != 0; }

bool starts_with_any(std::string_view word, Words starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return word.starts_with(start); });
}

struct Option {
  std::string name, value;

  std::string text() const { return value.empty() ? name : name + "=" + value; }
};

// Compilers take -I DIR and -IDIR, and nvcc also -I=DIR and --include-path DIR.
Option read_option(std::span<const std::string>& words) {
  const std::string word = words[0];
  words = words.subspan(1);
  Option option{word.substr(0, word.find('='))};
  for (const std::string_view name : {"-isystem", "-iquote", "-idirafter", "-I", "-D", "-U"}) {
    if (word.starts_with(name)) option.name = name;
  }
  option.value = word.substr(option.name.size() + (word[option.name.size()] == '=' ? 1 : 0));
  const bool takes_flags = option.name.starts_with("-X") || option.name.ends_with("-options");
  const bool takes_word = is_among(option.name, {"-isystem",
                                                 "-iquote",
                                                 "-idirafter",
                                                 "-I",
                                                 "-D",
                                                 "-U",
                                                 "-include",
                                                 "-imacros",
                                                 "--include-path",
                                                 "--system-include",
                                                 "--define-macro",
                                                 "--pre-include",
                                                 "--param",
                                                 "-std",
                                                 "--std",
                                                 "-maxrregcount",
                                                 "--maxrregcount",
                                                 "--default-stream",
                                                 "-default-stream",
                                                 "--fmad",
                                                 "--ftz",
                                                 "--prec-div",
                                                 "--prec-sqrt"});
  if (word == option.name && (takes_flags || takes_word) && !words.empty()) {
    option.value = words[0];
    words = words.subspan(1);
  }
  return option;
}

bool is_left_out(const Option& option) {
  return is_among(option.name, {"-c", "-o", "-x", "-w", "-t", "-G", "-O0", "-dc", "-dw", "-pipe",
                                "-pg", "-m64", "--"}) ||
         starts_with_any(option.name, {"-M",
                                       "-W",
                                       "--W",
                                       "-g",
                                       "-pedantic",
                                       "-arch",
                                       "-code",
                                       "--gpu-",
                                       "--generate-",
                                       "--device-",
                                       "--debug",
                                       "-lineinfo",
                                       "-rdc",
                                       "--relocatable",
                                       "-dlto",
                                       "-ccbin",
                                       "--compiler-bindir",
                                       "-forward-unknown",
                                       "--forward-unknown",
                                       "-Xcudafe",
                                       "-Xfatbin",
                                       "-Xclang",
                                       "-Xlinker",
                                       "--threads",
                                       "-diag",
                                       "--diag",
                                       "-compress",
                                       "--compress",
                                       "--keep",
                                       "--source-in-ptx",
                                       "--coverage",
                                       "-fPI",
                                       "-fpi",
                                       "-fvisibility",
                                       "-flto",
                                       "-fno-fat-lto",
                                       "-ffat-lto",
                                       "-fno-plt",
                                       "-fsanitize",
                                       "-fprofile",
                                       "-fmodule",
                                       "-fdeps",
                                       "-fdiagnostics",
                                       "-fcolor",
                                       "--cuda-",
                                       "--offload",
                                       "-l",
                                       "-L"});
}

// nvcc has a few options that look like the host compiler's.
bool is_for_host_compiler(const Option& option) {
  return starts_with_any(option.name,
                         {"-f", "-m", "-pthread", "--param", "-Ofast", "-Os", "-Og"}) &&
         !is_among(option.name, {"-fmad", "-ftz", "-maxrregcount"});
}

class SettingsReader {
 public:
  SettingsReader(const ProjectCommand& command, Spec& spec) : folder_(command.folder), spec_(spec) {
    read(command.words);
    for (const fs::path& folder : system_folders_) add_folder(folder);
  }

 private:
  // Words that are no options are the compiler, its launcher, files, and values of what is left
  // out.
  void read(std::span<const std::string> words) {
    while (!words.empty()) {
      const Option option = read_option(words);
      if (option.name == "-G" || option.name == "-O0") {
        spec_.warnings.push_back(spec_.project.file.string() + " is of a debug build. Its " +
                                 option.name +
                                 " is left out; tune with the settings that you ship");
      }
      if (option.name.starts_with('-') && !is_left_out(option)) take(option);
    }
  }

  void take(const Option& option) {
    const auto& [name, value] = option;
    std::vector<std::string>& flags = spec_.project.flags;
    const bool is_nvcc = spec_.backend->has_nvrtc;
    if (is_among(name, {"-I", "-iquote", "--include-path"})) return add_folder(folder_ / value);
    if (is_among(name, {"-isystem", "-idirafter", "--system-include"}))
      return system_folders_.push_back(folder_ / value);
    if (name == "-D" || name == "--define-macro") return flags.push_back("-D" + value);
    if (spec_.backend->source_is_opencl_c) return;
    if (name == "-U") return flags.push_back(name + value);
    if (is_among(name, {"-Xcompiler", "--compiler-options"})) return read(split_list(value));
    if (is_among(name, {"-include", "-imacros", "--pre-include"})) {
      const bool is_beside = fs::exists(folder_ / value);
      flags.insert(flags.end(), {"-include", is_beside ? (folder_ / value).string() : value});
    } else if (name == "-std" || name == "--std") {
      // The generated code needs C++17, and nvcc knows no GNU dialects.
      const std::string year = value.substr(value.rfind('+') + 1);
      const bool is_new = value.find("++") != std::string::npos && year.starts_with('2');
      flags.push_back((value.starts_with("gnu") && !is_nvcc ? "-std=gnu++" : "-std=c++") +
                      (is_new ? year : "17"));
    } else if (is_for_host_compiler(option)) {
      flags.push_back((is_nvcc ? "-Xcompiler=" : "") + option.text());
    } else if (is_nvcc || name.starts_with("-O")) {
      flags.push_back(option.text());
    }
  }

  static std::vector<std::string> split_list(std::string list) {
    std::ranges::replace(list, ',', ' ');
    std::erase(list, '"');
    std::istringstream words(list);
    return {std::istream_iterator<std::string>(words), {}};
  }

  // The compiler finds the system's and its own toolkit's headers by itself, and in the right
  // order.
  void add_folder(const fs::path& listed) {
    const fs::path folder = fs::weakly_canonical(listed);
    const bool is_toolkit = spec_.backend->has_nvrtc && (fs::exists(folder / "cuda_runtime.h") ||
                                                         fs::exists(folder / "../cuda_runtime.h"));
    if (fs::is_directory(folder) && !is_toolkit && folder != "/usr/include" &&
        std::ranges::count(spec_.include_dirs, folder) == 0)
      spec_.include_dirs.push_back(folder);
  }

  fs::path folder_;
  Spec& spec_;
  std::vector<fs::path> system_folders_;  // which are searched last
};

}  // namespace

void take_project_settings(const ProjectCommand& command, Spec& spec) {
  const SettingsReader reader(command, spec);
}

Spec with_definitions(Spec spec, const std::vector<std::string>& definitions) {
  for (const std::string& definition : definitions) {
    const std::string name = definition.substr(0, definition.find('=')), flag = "-D" + definition;
    if (std::ranges::count(spec.compiler_flags(), flag) != 0) continue;
    const auto sets_it = [&](const std::string& other) {
      return other == "-D" + name || other == "-U" + name || other.starts_with("-D" + name + "=");
    };
    std::erase_if(spec.flags, sets_it);
    std::erase_if(spec.project.flags, sets_it);
    std::erase_if(spec.defines, [&](const NamedExpression& macro) {
      return macro.name == name && macro.value.variables().empty();
    });
    spec.project.flags.push_back(flag);
  }
  return spec;
}

}  // namespace tunewright::inline spec
