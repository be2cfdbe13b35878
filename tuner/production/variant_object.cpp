#include "tuner/production/variant_object.h"

#include <fmt/core.h>

#include <list>
#include <regex>

#include "tuner/backends/backend.h"
#include "tuner/backends/elf.h"
#include "tuner/backends/wrapper.h"
#include "tuner/run/compile_pool.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

// The tuner's own toolchain, stopped before it links.
class UnlinkedToolchain : public Toolchain {
 public:
  UnlinkedToolchain(const Spec& spec, const DeviceModel& target)
      : Toolchain(spec),
        whole_(backend_for(spec.backend).toolchains(spec, {target}).host_code),
        description_(whole_->description()) {
    description_.settings.emplace_back("unlinked");
  }

  const Description& description() const override { return description_; }

  Plan prepare(const fs::path& folder, const Entry& model,
               std::span<const Entry> entries) const override {
    Plan plan = whole_->prepare(folder, model, entries);
    return {{plan.steps[0]}, plan.list_dependencies, "batch.o"};
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const Entry> entries,
                                const std::string& log) const override {
    return whole_->inspect(folder, entries, log);
  }

 private:
  std::unique_ptr<Toolchain> whole_;
  Description description_;
};

void add_architecture(std::set<std::string>& flags, const std::string& word) {
  if (word == "native" || word == "all" || word == "all-major") {
    flags.insert("-arch=" + word);
    return;
  }
  std::smatch parts;
  if (!std::regex_match(word, parts, std::regex("(?:sm_)?([0-9]+[af]?)(-real|-virtual)?"))) {
    throw InputError("'" + word +
                     "' is no CUDA architecture; write one as 90, 90-real, 75-virtual or native");
  }
  if (parts[2] != "-virtual")
    flags.insert(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", parts.str(1)));
  if (parts[2] != "-real")
    flags.insert(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", parts.str(1)));
}

// A winner is chosen only on the architectures that it won on.
std::set<std::string> architecture_flags(const Spec& spec, const ShippedVariant& variant,
                                         const ObjectOptions& options) {
  std::set<std::string> flags;
  if (spec.backend != BackendKind::cuda || names_architecture(spec.flags)) return flags;
  for (const auto& [architecture, hash] : variant.timed_hash)
    add_architecture(flags, architecture + "-real");
  if (!variant.is_fallback) return flags;
  for (const std::string& word : options.architectures) add_architecture(flags, word);
  if (options.architectures.empty()) add_architecture(flags, "75");
  return flags;
}

void run_tool(const Command& command, const fs::path& folder) {
  constexpr double kPatienceSeconds = 600;
  const std::optional<fs::path> program = find_program(command[0]);
  if (!program) throw EnvironmentError("'" + command[0] + "' was not found; install binutils");
  const Completion done =
      run_command(Command{*program} + Command(command.begin() + 1, command.end()), folder,
                  now_seconds() + kPatienceSeconds);
  if (!done.exit || !done.exit->succeeded())
    throw EnvironmentError(command[0] + " failed: " + done.log);
}

// Of the code that the flags make, that for this model's architecture is the one that is hashed.
DeviceModel target_of(const Spec& spec, const ShippedVariant& variant) {
  if (spec.backend == BackendKind::host) return describe_host().model;
  if (variant.timed_hash.size() != 1) return {};
  return {.architecture = variant.timed_hash.begin()->first};
}

using Renames = std::map<std::string, std::string>;

// By kernel and compiled file.
using Objects = std::map<std::pair<std::string, fs::path>, Renames>;

std::string link_apart(const Objects& objects) {
  const TemporaryFolder folder;
  Command join{"ld", "-r", "-o", "all.o"};
  for (const auto& [object, renames] : objects) {
    const std::string part = fmt::format("{}.o", join.size());
    run_tool({"ld", "-r", "--force-group-allocation", "-o", part, object.second}, folder.path());
    // objcopy hides a template's static data only once that is weak.
    Command weaken{"objcopy", part}, hide{"objcopy", part};
    for (const std::string& name : ElfFile(folder.path() / part).unique_symbols())
      weaken.push_back("--weaken-symbol=" + name);
    for (const auto& [from, to] : renames) {
      weaken.push_back(fmt::format("--redefine-sym={}={}", from, to));
      hide.push_back("--keep-global-symbol=" + to);
    }
    run_tool(weaken, folder.path());
    run_tool(hide, folder.path());
    join.push_back(part);
  }
  run_tool(join, folder.path());
  return read_file(folder.path() / "all.o");
}

void add_renames(Renames& renames, const std::string& symbol, const Entry& entry,
                 const Executable& code) {
  renames[entry.kind == Entry::Kind::kernel ? stub_symbol(code.symbol) : code.symbol] = symbol;
  auto constant = code.constant_symbols.begin();
  for (std::size_t i = 0; i < entry.formals.size(); ++i) {
    if (!entry.formals[i].constant_symbol.empty())
      renames[*constant++] = shipped_constant_symbol(symbol, i);
  }
}

struct Submitted {
  const std::string& kernel;
  const std::string& symbol;
  const ShippedVariant& variant;
  bool comparable;  // it is built for just the architecture that it was timed on
  PendingBuild build;
};

}  // namespace

VariantObject build_variants(std::span<const ShippedKernel> kernels, const ObjectOptions& options,
                             const Listener& listener) {
  std::list<Spec> specs;
  std::list<UnlinkedToolchain> toolchains;
  CompilePool pool(options.cache_folder, options.jobs);
  std::vector<Submitted> submitted;
  for (const ShippedKernel& kernel : kernels) {
    std::map<std::pair<std::set<std::string>, DeviceModel>, std::vector<const std::string*>> groups;
    for (const auto& [symbol, variant] : kernel.variants) {
      groups[{architecture_flags(kernel.spec, variant, options), target_of(kernel.spec, variant)}]
          .push_back(&symbol);
    }
    for (const auto& [group, symbols] : groups) {
      const auto& [flags, target] = group;
      Spec& spec = specs.emplace_back(kernel.spec);
      spec.flags.insert(spec.flags.end(), flags.begin(), flags.end());
      std::vector<Entry> entries;
      for (const std::string* symbol : symbols)
        entries.push_back(kernel.variants.at(*symbol).entry);
      const std::vector<PendingBuild> builds =
          pool.submit(toolchains.emplace_back(spec, target), entries);
      for (std::size_t i = 0; i < builds.size(); ++i) {
        const ShippedVariant& variant = kernel.variants.at(*symbols[i]);
        submitted.push_back({kernel.spec.name, *symbols[i], variant,
                             flags.size() <= 1 && variant.timed_hash.size() == 1, builds[i]});
      }
    }
  }

  VariantObject result;
  Objects objects;
  for (const auto& [kernel, symbol, variant, comparable, pending] : submitted) {
    const Build& build = await(pending);
    if (!build.ok()) throw InputError(variant.description + " does not compile:\n" + build.message);
    const std::string timed = comparable ? variant.timed_hash.begin()->second : "";
    if (!timed.empty() && timed != build.compiled.code_hash) {
      listener.warn(variant.description + " compiles to other machine code than was timed");
    }
    add_renames(objects[{kernel, build.compiled.code.file}], symbol, variant.entry,
                build.compiled.code);
    for (const InputFile& input : *build.inputs) result.files_read.insert(input.file);
  }
  result.bytes = link_apart(objects);
  return result;
}

}  // namespace tunewright
