#include "tuner/codegen/variant_object.h"

#include <fmt/format.h>

#include <list>
#include <ranges>
#include <tuple>

#include "tuner/compile/compile_pool.h"
#include "tuner/compile/elf.h"
#include "tuner/compile/wrapper.h"
#include "tuner/device/backend.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"

namespace tunewright::inline codegen {
namespace {

// The tuner's own toolchain, stopped before it links.
class UnlinkedToolchain : public Toolchain {
 public:
  UnlinkedToolchain(const Spec& spec, const DeviceModel& target)
      : Toolchain(spec),
        whole_(backend_of(spec).toolchains(spec, {target}).host_code),
        description_(whole_->description()) {
    description_.settings.emplace_back("unlinked");
  }

  const Description& description() const override { return description_; }

  Plan prepare(const fs::path& folder, const EntryPoint& model,
               std::span<const EntryPoint> entries) const override {
    Plan plan = whole_->prepare(folder, model, entries);
    const Command shipping{std::string("-D") + kShippingMacro};
    return {{plan.steps[0] + shipping}, plan.list_dependencies + shipping, "batch.o"};
  }

  std::vector<Compiled> inspect(const fs::path& folder, std::span<const EntryPoint> entries,
                                const std::string& log) const override {
    return whole_->inspect(folder, entries, log);
  }

 private:
  std::unique_ptr<Toolchain> whole_;
  Description description_;
};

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
  if (!backend_of(spec).cross_compiles) return backend_of(spec).describe()[0].model;
  if (variant.timed_hash.size() != 1) return {};
  return {.architecture = variant.timed_hash.begin()->first};
}

using Renames = std::map<std::string, std::string>;

// By kernel, compiled file and copy. Two variants may compile to one file and symbol, which can be
// renamed only once.
using Objects = std::map<std::tuple<std::string, fs::path, int>, Renames>;

std::string link_apart(const Objects& objects) {
  const TemporaryFolder folder;
  Command join{"ld", "-r", "-o", "all.o"};
  for (const auto& [object, renames] : objects) {
    const std::string part = fmt::format("{}.o", join.size());
    // What no entry reaches is dropped, so the program need not have the symbols that it uses.
    Command trim{"ld", "-r", "--force-group-allocation", "--gc-sections",
                 "-o", part, std::get<fs::path>(object)};
    for (const auto& [from, to] : renames) trim.push_back("--undefined=" + from);
    run_tool(trim, folder.path());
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

void add_renames(Renames& renames, const std::string& symbol, const EntryPoint& entry,
                 const Executable& code) {
  renames[entry.kind == EntryPoint::Kind::kernel ? stub_symbol(code.symbol) : code.symbol] = symbol;
  if (code.packs_structs) renames[pack_symbol(code.symbol)] = pack_symbol(symbol);
  auto constant = code.constant_symbols.begin();
  for (std::size_t i = 0; i < entry.formals.size(); ++i) {
    if (!entry.formals[i].constant_symbol.empty())
      renames[*constant++] = shipped_constant_symbol(symbol, i);
  }
}

using Flags = std::set<std::string>;

Flags joined(Flags left, const Flags& right) {
  left.insert(right.begin(), right.end());
  return left;
}

struct Submitted {
  const Spec& spec;
  const std::string& symbol;
  const ShippedVariant& variant;
  VariantTargets targets;
  PendingBuild build;
};

class VariantCompiler {
 public:
  VariantCompiler(const ObjectOptions& options, const Listener& listener)
      : options_(options), listener_(listener), pool_(options.settings, options.jobs) {}

  // For all of each variant's targets. Those with the same ones share a file.
  void submit(const ShippedKernel& kernel, std::list<Submitted>& submitted) {
    std::map<std::pair<Flags, DeviceModel>, std::vector<Submitted*>> groups;
    for (const auto& [symbol, variant] : kernel.variants) {
      const auto won_on = std::views::keys(variant.timed_hash);
      const VariantTargets targets =
          backend_of(kernel.spec)
              .variant_targets(kernel.spec, {won_on.begin(), won_on.end()}, variant.is_fallback,
                               options_.architectures);
      groups[{joined(targets.required, targets.optional), target_of(kernel.spec, variant)}]
          .push_back(&submitted.emplace_back(Submitted{kernel.spec, symbol, variant, targets}));
    }
    for (const auto& [group, members] : groups) {
      std::vector<EntryPoint> entries;
      for (const Submitted* member : members) entries.push_back(member->variant.entry);
      const std::vector<PendingBuild> builds =
          pool_.submit(toolchain_for(*members[0], group.first), entries);
      for (std::size_t i = 0; i < builds.size(); ++i) members[i]->build = builds[i];
    }
  }

  // Throws InputError if it does not compile for a required target.
  Build finish(const Submitted& item) {
    Build build = await(item.build);
    if (!build.ok() && !item.targets.optional.empty()) build = build_for_what_compiles(item);
    if (!build.ok())
      throw InputError(item.variant.description + " does not compile:\n" + build.message);
    return as_timed(item, std::move(build));
  }

 private:
  const Toolchain& toolchain_for(const Submitted& item, const Flags& flags) {
    // Of two -arch flags nvcc takes the last, which must be the spec's.
    Spec& spec = specs_.emplace_back(item.spec);
    spec.flags.insert(spec.flags.begin(), flags.begin(), flags.end());
    return toolchains_.emplace_back(spec, target_of(item.spec, item.variant));
  }

  PendingBuild submit_alone(const Submitted& item, const Flags& flags) {
    return pool_.submit(toolchain_for(item, flags), {item.variant.entry})[0];
  }

  Build build_for_what_compiles(const Submitted& item) {
    Flags flags = item.targets.required;
    const PendingBuild least = submit_alone(item, flags);
    std::map<std::string, PendingBuild> tried;
    for (const std::string& flag : item.targets.optional)
      tried[flag] = submit_alone(item, joined(flags, {flag}));
    if (!await(least).ok()) return await(least);
    for (const auto& [flag, pending] : tried) {
      if (await(pending).ok()) {
        flags.insert(flag);
        continue;
      }
      listener_.warn(fmt::format("{} is built without {}, for which it does not compile: {}",
                                 item.variant.description, flag,
                                 first_error(await(pending).message)));
    }
    return await(submit_alone(item, flags));
  }

  // Only code that is built for just the architecture that it was timed on can be compared.
  Build as_timed(const Submitted& item, Build build) {
    const std::size_t targets = item.targets.required.size() + item.targets.optional.size();
    if (targets > 1 || item.variant.timed_hash.size() != 1) return build;
    const std::string& timed = item.variant.timed_hash.begin()->second;
    if (timed.empty() || timed == build.compiled.code_hash) return build;
    if (item.targets.alternative) {
      Build plain = await(submit_alone(item, {*item.targets.alternative}));
      if (plain.compiled.code_hash == timed) return plain;
    }
    listener_.warn(item.variant.description + " compiles to other machine code than was timed");
    return build;
  }

  const ObjectOptions& options_;
  const Listener& listener_;
  std::list<Spec> specs_;
  std::list<UnlinkedToolchain> toolchains_;
  CompilePool pool_;
};

}  // namespace

VariantObject build_variants(std::span<const ShippedKernel> kernels, const ObjectOptions& options,
                             const Listener& listener) {
  VariantCompiler compiler(options, listener);
  std::list<Submitted> submitted;
  for (const ShippedKernel& kernel : kernels) compiler.submit(kernel, submitted);

  VariantObject result;
  Objects objects;
  for (const Submitted& item : submitted) {
    const Build build = compiler.finish(item);
    Renames own;
    add_renames(own, item.symbol, item.variant.entry, build.compiled.code);
    for (int copy = 0; !own.empty(); ++copy)
      objects[{item.spec.name, build.compiled.code.file, copy}].merge(own);
    for (const InputFile& input : *build.inputs) result.files_read.insert(input.file);
  }
  result.bytes = link_apart(objects);
  return result;
}

}  // namespace tunewright::inline codegen
