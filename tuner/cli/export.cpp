#include <fmt/core.h>

#include <algorithm>

#include "tuner/cli/export_report.h"
#include "tuner/cli/output_files.h"
#include "tuner/cli/production_output.h"
#include "tuner/cli/subcommand.h"
#include "tuner/exchange/csv.h"
#include "tuner/exchange/t4.h"
#include "tuner/expression/suggest.h"
#include "tuner/production/header.h"
#include "tuner/production/launcher_text.h"
#include "tuner/production/spec_fit.h"
#include "tuner/production/variant_object.h"
#include "tuner/run/peer.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

// A build then recompiles only what a new cache has really changed.
void update_file(const fs::path& file, const std::string& content) {
  if (!fs::is_regular_file(file) || read_file(file) != content) replace_file(file, content);
}

struct ExportCommand {
  std::vector<fs::path> databases, caches, spec_files;
  std::vector<std::string> kernels;
  std::optional<std::size_t> max_variants;
  fs::path output;
  std::optional<fs::path> object, depfile;
  ObjectOptions object_options{.jobs = usable_cores()};

  void declare(Options& options) {
    options.add("--db", databases, "Results databases");
    options.add("--cache", caches, "Tuning caches, whose winners the databases' replace");
    options
        .add("--spec", spec_files,
             "Specs whose look-up rules to use, even if they were never tuned")
        .names_specs();
    options.add("--kernel", kernels, "Only these kernels").shown_as("NAME");
    options
        .add("--max-variants", max_variants,
             "Keep this many configurations of each kernel, beside its default")
        .within(1);
    options.add("-o,--output", output, "Ends in .twc, .hpp, .csv or .json (T4)").required();
    options.add(
        "--object", object,
        "Give each --spec a launcher in the header, and compile its variants to this .o file");
    options.add("--arch", object_options.architectures,
                "What the object's defaults must run on, such as 80 or 90-real [75]");
    options.add("--depfile", depfile,
                "Write a make rule with the files that were read to this .d file");
    options.example("tunewright export --db results.db -o tunings.twc",
                    "The winners, as a tuning cache");
    options.example("tunewright export --cache tunings.twc --max-variants 4 -o tunings.hpp",
                    "A header with at most four variants of each kernel");
    options.example("tunewright export --db results.db -o trials.csv", "Every trial, as a table");
  }

  ExitStatus run(Console& console) const {
    check_options();
    Json::Value json;
    json["output"] = output.string();
    if (!writes_winners()) {
      replace_file(output, output.extension() == ".csv" ? trials_as_csv(databases)
                                                        : trials_as_t4(databases));
      console.print(json, "Wrote every trial to " + output.string() + ".\n");
      return ExitStatus::success;
    }

    std::vector<Spec> specs;
    specs.reserve(spec_files.size());
    for (const fs::path& file : spec_files) specs.push_back(read_spec(file));
    Winners winners = gather(specs, console.listener());
    std::size_t entries = 0;
    for (const CachedKernel& kernel : winners.cache.kernels) entries += kernel.entries.size();
    json["kernels"] = winners.cache.kernels.size();
    json["entries"] = entries;
    // An empty result must not replace a good cache.
    if (entries == 0 && (specs.empty() || (output.extension() == ".twc" && fs::exists(output)))) {
      json["output"] = Json::nullValue;
      console.print(
          json, "There are no winners to export; `tunewright tune` finishes an interrupted run.\n");
      return ExitStatus::no;
    }
    std::string report = fmt::format("Wrote {}. Kernels: {}. Entries: {}.\n", output.string(),
                                     winners.cache.kernels.size(), entries);
    report += report_fallback(leave_each_size_out(winners), json);
    if (max_variants)
      report += report_loss(limit_variants(winners, *max_variants), json, console.listener());
    write(winners.cache, specs, console.listener());
    console.print(json, report);
    return ExitStatus::success;
  }

 private:
  bool writes_winners() const {
    return output.extension() == ".twc" || output.extension() == ".hpp";
  }

  // A build gives each target's object a folder of its own.
  std::string object_name() const {
    return fs::absolute(*object).parent_path().filename() / object->filename();
  }

  void check_options() const {
    if (!writes_winners() && output.extension() != ".csv" && output.extension() != ".json") {
      throw InputError(output.string() +
                       ": the name must end in .twc (a tuning cache), .hpp (a C++ header), " +
                       ".csv or .json (every trial)");
    }
    if (databases.empty() && (!writes_winners() || caches.size() + spec_files.size() == 0)) {
      throw InputError("there is nothing to export: give a results database with --db");
    }
    if (!writes_winners() &&
        (max_variants || depfile || caches.size() + spec_files.size() + kernels.size() > 0)) {
      throw InputError(output.string() +
                       " gets every trial of the databases, so only --db goes with it");
    }
    if (object &&
        (output.extension() != ".hpp" || spec_files.empty() || object->extension() != ".o")) {
      throw InputError(
          "--object needs a name that ends in .o, a --spec, and an output that ends in .hpp");
    }
    if (!object && !object_options.architectures.empty())
      throw InputError("--arch goes with --object");
    if (depfile) check_depfile(*depfile);
    for (const auto& file : {std::optional(output), object}) {
      if (file) check_output(*file, databases);
    }
  }

  Winners gather(const std::vector<Spec>& specs, const Listener& listener) const {
    std::vector<TuningCache> read;
    read.reserve(caches.size());
    for (const fs::path& file : caches) read.push_back(read_cache(file));
    Winners winners = collect_winners(read, databases, listener);
    for (const Spec& spec : specs) adopt_spec(winners.cache, spec, listener);
    const std::vector<std::string> known = kernel_names(winners.cache);
    for (const std::string& name : kernels) {
      if (std::ranges::count(known, name) == 0)
        throw InputError(unknown_name("kernel", name, known));
    }
    std::erase_if(winners.cache.kernels, [&](const CachedKernel& kernel) {
      return !kernels.empty() && std::ranges::count(kernels, kernel.definition.name) == 0;
    });
    drop_unused_devices(winners.cache);
    return winners;
  }

  std::string compile_header(const TuningCache& cache, const std::vector<Spec>& specs,
                             const Listener& listener, std::set<fs::path>& files_read) const {
    std::vector<KernelCode> code;
    std::vector<ShippedKernel> shipped;
    for (const CachedKernel& kernel : cache.kernels) {
      const auto spec = std::ranges::find(specs, kernel.definition.name, &Spec::name);
      std::vector<NamedValues> workloads;
      if (spec != specs.end()) {
        for (const Workload& workload : spec->workloads)
          workloads.push_back(spec->name_workload(workload));
      }
      KernelCode& added = code.emplace_back(kernel, cache.devices, workloads);
      if (const auto warning = added.warning_of_default()) listener.warn(*warning);
      if (object && spec != specs.end())
        add_launcher(added, shipped.emplace_back(*spec, added, object_name()));
    }
    if (object) {
      ObjectOptions settings = object_options;
      settings.cache_folder = fs::absolute(*object).replace_extension(".cache");
      VariantObject built = build_variants(shipped, settings, listener);
      update_file(*object, built.bytes);
      files_read.merge(built.files_read);
    }
    return generate_header(code);
  }

  void write(const TuningCache& cache, const std::vector<Spec>& specs,
             const Listener& listener) const {
    std::set<fs::path> files_read;
    for (const auto* files : {&databases, &caches, &spec_files})
      files_read.insert(files->begin(), files->end());
    update_file(output, output.extension() == ".hpp"
                            ? compile_header(cache, specs, listener, files_read)
                            : encode_cache(cache));
    if (depfile) write_depfile(*depfile, files_read);
  }
};

const Subcommand<ExportCommand> kExport("export",
                                        "Write a tuning cache, a C++ header or a table of trials");

}  // namespace
}  // namespace tunewright
