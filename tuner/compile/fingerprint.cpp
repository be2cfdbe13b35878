#include "tuner/compile/fingerprint.h"

#include <algorithm>
#include <map>
#include <set>

#include "tuner/support/hash.h"

namespace tunewright::inline compile {
namespace {

bool is_under(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::vector<fs::path> source_folders(const Spec& spec) {
  std::vector<fs::path> folders{spec.callee.source.parent_path()};
  folders.insert(folders.end(), spec.include_dirs.begin(), spec.include_dirs.end());
  for (const std::string& library : spec.libraries) {
    if (library.starts_with('/')) folders.push_back(fs::path(library).parent_path());
  }
  return folders;
}

// Relative to the innermost folder, so that pointing `include_dirs` elsewhere changes what it
// means.
std::string portable_name(const Spec& spec, const fs::path& file) {
  std::optional<std::string> shortest;
  for (const fs::path& folder : source_folders(spec)) {
    const std::string name = file.lexically_relative(folder);
    if (!is_under(file, folder) || locate_source(spec, name) != fs::weakly_canonical(file))
      continue;
    if (!shortest || name.size() < shortest->size()) shortest = name;
  }
  return shortest.value_or(file.lexically_relative(spec.callee.source.parent_path()));
}

// With its links kept where that can be done, since one may be pointed at another version later.
fs::path tidied(const fs::path& listed) {
  const fs::path plain = listed.lexically_normal(), resolved = fs::weakly_canonical(listed);
  return fs::weakly_canonical(plain) == resolved ? plain : resolved;
}

// The tree and not the text, so that spacing does not count, and what `derived` hides does.
void add_tree(Hasher& hasher, const Node& node) {
  hasher.add(node.name).add(to_text(node.value)).add(std::to_string(static_cast<int>(node.kind)));
  for (const Operator op : node.operators) hasher.add(symbol(op));
  for (const Node& operand : node.operands) add_tree(hasher, operand);
  hasher.add({});
}

void add_pattern(Hasher& hasher, const CodePattern& pattern) {
  for (const auto& part : pattern) {
    if (const auto* hole = std::get_if<Expression>(&part)) {
      add_tree(hasher, hole->root());
    } else {
      hasher.add(std::get<std::string>(part));
    }
  }
}

void add_callee(Hasher& hasher, const Callee& callee) {
  hasher.add(callee.name).add(callee.source.filename().native());
  for (const CodePattern& pattern : callee.template_arguments) add_pattern(hasher, pattern);
}

void add_launch(Hasher& hasher, const std::optional<Launch>& launch) {
  if (!launch) return;
  for (const Expression& extent : launch->block) add_tree(hasher.add("block"), extent.root());
  for (const Expression& extent : launch->grid) add_tree(hasher.add("grid"), extent.root());
  add_tree(hasher, launch->shared_bytes.root());
}

void add_host_function(Hasher& hasher, const HostFunction& function) {
  add_callee(hasher, function);
  for (const auto& argument : function.arguments) {
    if (const auto* number = std::get_if<Expression>(&argument)) {
      add_tree(hasher, number->root());
    } else {
      hasher.add(std::to_string(std::get<std::size_t>(argument)));
    }
  }
}

// The data that was timed, and what passed for right. Any right reference gives the same verdicts,
// so it has no part in this.
void add_data_and_checks(Hasher& hasher, const Spec& spec) {
  if (spec.setup) add_host_function(hasher.add("setup"), *spec.setup);
  if (spec.verifier) add_host_function(hasher.add("verify"), *spec.verifier);
  if (spec.deterministic) hasher.add("deterministic");
  if (spec.time_weight) add_tree(hasher.add("objective"), spec.time_weight->root());
  for (const Argument& argument : spec.arguments) {
    const auto about = [&](std::string_view key) -> Hasher& {
      return hasher.add(argument.name).add(key);
    };
    const auto& [kind, numbers, file] = argument.fill;
    if (argument.null_pointer) about("pointer");
    if (kind != FillKind::uniform)
      about(kFillNames[static_cast<std::size_t>(kind)]).add(file.filename().native());
    for (const Expression& number : numbers) add_tree(about("fill"), number.root());
    if (const auto& term = argument.relative_tolerance) add_tree(about("relative"), term->root());
    if (const auto& term = argument.absolute_tolerance) add_tree(about("absolute"), term->root());
  }
}

}  // namespace

std::vector<SourceFile> own_sources(const Toolchain& host_code,
                                    std::span<const Build* const> builds) {
  const Spec& spec = host_code.spec();
  const std::vector<fs::path> system = host_code.system_folders(), own = source_folders(spec);
  // The innermost folder decides: a project may hold a toolkit, or be installed under /usr/include.
  const auto depth_under = [](const fs::path& file, const std::vector<fs::path>& folders) {
    std::size_t depth = 0;
    for (const fs::path& folder : folders)
      depth = std::max(depth, is_under(file, folder) ? folder.native().size() : 0);
    return depth;
  };
  std::set<SourceFile> sources;
  std::map<fs::path, std::string> inputs;
  for (const Build* build : builds) {
    for (const auto& [file, digest] : *build->inputs) inputs.emplace(file, digest);
  }
  for (const auto& [listed, digest] : inputs) {
    const fs::path file = fs::weakly_canonical(listed);
    const std::size_t system_depth = depth_under(file, system);
    if (system_depth == 0 || depth_under(file, own) > system_depth)
      sources.insert({portable_name(spec, tidied(listed)), digest});
  }
  if (!spec.project.flags.empty()) sources.insert({kProjectFlags, digest_of_project_flags(spec)});
  return {sources.begin(), sources.end()};
}

std::string digest_of_project_flags(const Spec& spec) {
  return spec.project.flags.empty() ? "" : Hasher().add_all(spec.project.flags).finish();
}

std::optional<fs::path> locate_source(const Spec& spec, const std::string& name) {
  for (const fs::path& folder : source_folders(spec)) {
    if (fs::is_regular_file(folder / name)) return fs::weakly_canonical(folder / name);
  }
  return std::nullopt;
}

// Caches keep this for years: what it covers for a given spec must never change.
std::string fingerprint_of(const Spec& spec, const std::vector<SourceFile>& sources) {
  Hasher hasher;
  for (const auto& [name, digest] : sources) hasher.add(name).add(digest);
  hasher.add_all(spec.flags).add(spec.ships_with_nvrtc ? "nvrtc" : "");
  for (const std::string& library : spec.libraries)
    hasher.add(fs::path(library).filename().native());
  add_callee(hasher, spec.callee);
  if (spec.baseline) add_callee(hasher, *spec.baseline);
  for (const Parameter& parameter : spec.parameters) {
    if (parameter.default_value)
      add_tree(hasher.add(parameter.name), parameter.default_value->root());
  }
  for (const auto& [name, value] : spec.defines) add_tree(hasher.add(name), value.root());
  for (const Argument& argument : spec.arguments) {
    add_tree(hasher.add(argument.symbol).add(argument.clear ? "clear" : ""), argument.type.root());
    add_tree(hasher, argument.size.value_or(argument.value).root());
    for (const Expression& value : argument.more_values) add_tree(hasher, value.root());
    if (argument.struct_type) add_pattern(hasher.add("struct"), *argument.struct_type);
    if (!argument.owner.empty()) hasher.add(argument.name);
  }
  add_launch(hasher, spec.launch);
  if (spec.baseline) add_launch(hasher, spec.baseline->launch);
  if (spec.least_cccl != 0) hasher.add("cccl").add(std::to_string(spec.least_cccl));
  for (const CodePattern& pattern : spec.flag_patterns) add_pattern(hasher.add("flag"), pattern);
  add_data_and_checks(hasher, spec);
  return hasher.finish();
}

std::string fingerprint_with_reference(const Spec& spec) {
  Hasher hasher;
  if (spec.reference) add_host_function(hasher, *spec.reference);
  if (spec.in_graph) hasher.add("graph");  // what cannot be recorded in one fails only there
  for (const Argument& argument : spec.arguments) hasher.add(name_of(argument.role));
  return hasher.add(fingerprint_of(spec, {})).finish();
}

}  // namespace tunewright::inline compile
