#include <fmt/format.h>

#include <algorithm>

#include "tuner/cli/subcommand.h"
#include "tuner/cli/sweep_options.h"
#include "tuner/evaluate/compile_only.h"
#include "tuner/report/table.h"
#include "tuner/spec/select.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"

namespace tunewright::inline cli {
namespace {

Json::Value summary_json(const std::string& kernel, const CompileSummary& summary) {
  Json::Value json;
  json["kernel"] = kernel;
  json["architecture"] = summary.architecture;
  json["toolkit"] = summary.toolkit;
  json["variants"] = Json::arrayValue;
  for (const auto& [workload, configuration, build] : summary.variants) {
    Json::Value& variant = json["variants"].append({});
    variant["workload"] = to_json(workload);
    variant["configuration"] = to_json(configuration);
    variant["status"] = std::string(name_of(build.status));
    variant["message"] = build.message;
    variant["code_hash"] = build.compiled.code_hash;
    variant["cpu_seconds"] = build.cpu_seconds;
    if (const std::optional<Resources>& used = build.compiled.resources) {
      variant["static_shared_bytes"] = used->shared_bytes;
      if (used->registers == 0) continue;
      variant["registers"] = used->registers;
      variant["spill_bytes"] = used->spill_bytes;
    }
  }
  return json;
}

std::string summary_text(const CompileSummary& summary) {
  Table table(
      {"workload", "status", ">registers", ">spill bytes", ">static shared", "configuration"});
  for (const auto& [workload, configuration, build] : summary.variants) {
    const std::optional<Resources>& used = build.compiled.resources;
    const auto cell = [&](int Resources::* amount) {
      const bool is_known = used && (used->registers != 0 || amount == &Resources::shared_bytes);
      return is_known ? std::to_string(*used.*amount) : "";
    };
    table.add({to_text(workload), std::string(name_of(build.status)), cell(&Resources::registers),
               cell(&Resources::spill_bytes), cell(&Resources::shared_bytes),
               to_text(configuration)});
  }
  return fmt::format("{}\nCompiled for {} by {}.\n", table.render(), summary.architecture,
                     summary.toolkit);
}

struct CompileCommand {
  static constexpr bool kCompiles = true;
  std::filesystem::path file;
  std::vector<std::string> workloads;
  CompileOptions settings;

  void declare(Options& options) {
    options.add("spec", file, "A YAML spec, or the name of a shipped one").required().names_specs();
    options.add("--arch", settings.architecture, "Such as sm_90 [the first device's]");
    add_sweep_options(options, workloads, settings);
    options.example("tunewright compile kernel.yaml --arch sm_90 --budget 20",
                    "Registers and spills, with no GPU");
  }

  ExitStatus run(Console& console) const {
    Spec spec = console.context().read_spec(file);
    choose_workloads({&spec, 1}, workloads);
    console.catch_interrupts();
    const std::string kernel = spec.name;
    const CompileSummary summary = compile_variants(std::move(spec), settings, console.context());

    const auto compiled = [](const CompiledVariant& variant) { return variant.build.ok(); };
    if (const auto failed = std::ranges::find_if_not(summary.variants, compiled);
        failed != summary.variants.end()) {
      console.listener().warn("the first that does not compile is " +
                              to_text(failed->configuration) + ": " + failed->build.message);
    }
    console.print(summary_json(kernel, summary), summary_text(summary));
    return std::ranges::any_of(summary.variants, compiled) ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CompileCommand> kCompile(
    "compile", "Compile with no device; show registers, spills and shared memory");

}  // namespace
}  // namespace tunewright::inline cli
