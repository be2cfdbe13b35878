#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/interchange/t1_draft.h"
#include "tuner/space/space.h"
#include "tuner/spec/scope.h"
#include "tuner/support/files.h"
#include "tuner/support/json_file.h"
#include "tuner/support/lower_case.h"

namespace tunewright::inline interchange {
namespace {

class T1Converter {
 public:
  T1Converter(const fs::path& file, fs::path folder)
      : json_(file, read_gzipped_or_plain(file)),
        kernel_(member(json_.root(), "KernelSpecification")),
        spec_(read_t1_space(file, json_)),
        folder_(std::move(folder)) {
    draft_.scope = spec_;
    draft_.notes = spec_.warnings;
    for (const Parameter& p : spec_.parameters) draft_.names.lists[p.name] = p.values;
  }

  ConvertedSpec convert() && {
    write_code();
    write_flags();
    write_t1_space(json_.root()["ConfigurationSpace"]["TuningParameters"], spec_, draft_);
    if (!member(kernel_, "ProblemSize").empty()) write_kernel_tuner_parts();
    write_t1_launch(kernel_, draft_);
    write_t1_arguments(kernel_, draft_);
    write_budget();
    draft_.yaml = comments("TODO: ", draft_.to_do) + comments("Note: ", draft_.notes) + draft_.yaml;
    return std::move(static_cast<ConvertedSpec&>(draft_));
  }

 private:
  static std::string comments(const std::string& label, const std::vector<std::string>& texts) {
    std::string lines;
    for (std::string text : texts) {
      std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
      lines += fmt::format("# {}{}\n", label, text);
    }
    return lines;
  }

  // Kernel Tuner also looks one folder up.
  fs::path locate(const std::string& path) const {
    const fs::path home = fs::absolute(spec_.file).parent_path();
    const bool is_above = !fs::exists(home / path) && fs::exists(home.parent_path() / path);
    return (is_above ? home.parent_path() : home) / path;
  }

  void write_code() {
    const std::string language = text_member(kernel_, "Language");
    std::string backend = lower_case(language);
    if (backend != "cuda" && backend != "opencl" && backend != "host") {
      backend =
          draft_.gap("port the kernel: there is no back end for the language '" + language + "'");
    }
    const fs::path source = locate(text_member(kernel_, "KernelFile"));
    const std::string relative = fs::proximate(source, folder_);
    if (!fs::is_regular_file(source)) draft_.gap("give the source: there is no file " + relative);
    const std::string name =
        is_identifier(spec_.name, true)
            ? spec_.name
            : draft_.gap("name the kernel; template arguments go under `template`");
    draft_.yaml +=
        fmt::format("name: {}\nbackend: {}\nsource: {}\nkernel: {}\n", yaml_text(spec_.name),
                    backend, yaml_text(relative), yaml_text(name));
  }

  void write_flags() {
    const std::set<std::string> old_standards{"c++98", "c++03", "c++11", "c++14"};
    std::vector<std::string> flags, folders;
    for (const Json::Value& option : member(kernel_, "CompilerOptions")) {
      const std::string flag = to_text(recorded_json_value(option));
      if (old_standards.contains(flag.substr(flag.find('=') + 1))) {
        draft_.notes.push_back(flag + " is left out, since kernels are compiled as C++17 or later");
      } else if (const std::size_t path = flag.find_first_not_of(' ', 2);
                 flag.starts_with("-I") && path != std::string::npos) {
        folders.push_back(fs::proximate(locate(flag.substr(path)), folder_));
      } else {
        flags.push_back(flag);
      }
    }
    if (!flags.empty()) draft_.yaml += "flags: " + yaml_list(flags) + "\n";
    if (!folders.empty()) draft_.yaml += "include_dirs: " + yaml_list(folders) + "\n";
  }

  // Its kernels have their sizes built in, and often test for its macro.
  void write_kernel_tuner_parts() {
    const Json::Value& sizes = kernel_["ProblemSize"];
    std::vector<std::string> axes, macros;
    for (Json::ArrayIndex i = 0; i < std::min<std::size_t>(sizes.isArray() ? sizes.size() : 1, 3);
         ++i) {
      const Json::Value& size = sizes.isArray() ? sizes[i] : sizes;
      std::string text = draft_.expression(size, "the ProblemSize");
      if (number_in(size)) {
        axes.push_back(fmt::format("{}: [{:.15g}]", kProblemSizeAxes[i], *number_in(size)));
        text = kProblemSizeAxes[i];
        draft_.scope.parameters.push_back({text});
      }
      draft_.names.subscripts["ProblemSize"].push_back(number_in(size) ? text : "(" + text + ")");
    }
    macros.reserve(spec_.parameters.size());
    for (const Parameter& parameter : spec_.parameters) macros.push_back(yaml_text(parameter.name));
    draft_.yaml += fmt::format("defines: [{}, {{kernel_tuner: 1}}]\n", fmt::join(macros, ", "));
    if (axes.empty()) return;
    draft_.yaml += fmt::format(
        "workloads: {{{}}}\nverify: {{workloads: []}}  # remove if the kernel serves other sizes "
        "too\n",
        fmt::join(axes, ", "));
  }

  void write_budget() {
    std::optional<double> trials;
    for (const Json::Value& budget : member(json_.root(), "Budget")) {
      const std::optional<double> stated = number_in(member(budget, "BudgetValue"));
      if (!stated) continue;
      double value = *stated;
      if (budget["Type"] == "TuningDuration") {
        draft_.notes.push_back(
            fmt::format("for the T1 file's duration, tune with --time-limit {}", value));
        continue;
      }
      if (budget["Type"] == "ConfigurationFraction") {
        value *= static_cast<double>(count_valid_anywhere(spec_, {}).valid);
      }
      trials = std::min(trials.value_or(value), value);
    }
    if (trials)
      draft_.yaml +=
          fmt::format("search: {{budget: {:.0f}}}\n", std::max(std::round(*trials), 1.0));
  }

  JsonFile json_;
  const Json::Value& kernel_;
  Spec spec_;
  fs::path folder_;
  T1Draft draft_;
};

}  // namespace

ConvertedSpec convert_t1(const fs::path& file, const fs::path& folder) {
  return T1Converter(file, folder).convert();
}

}  // namespace tunewright::inline interchange
