#include <algorithm>
#include <cctype>
#include <cmath>

#include "tuner/spec/extends.h"
#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

std::string read_name(const YamlNode& node) {
  const std::string& name = node.text();
  if (name.empty() || std::ranges::any_of(name, [](unsigned char c) { return std::iscntrl(c); })) {
    node.fail("'name' must be one line of text");
  }
  return name;
}

void read_timeouts(const YamlNode& node, Timeouts& timeouts) {
  node.allow_keys({"run_seconds", "compile_seconds", "reference_seconds"});
  const auto read = [&](std::string_view key, double& seconds) {
    if (const YamlNode* value = node.find(key)) seconds = read_positive_number(*value);
  };
  read("run_seconds", timeouts.run_seconds);
  read("compile_seconds", timeouts.compile_seconds);
  read("reference_seconds", timeouts.reference_seconds);
}

void read_search(const YamlNode& node, Spec& spec) {
  node.allow_keys({"strategy", "budget"});
  if (const YamlNode* strategy = node.find("strategy")) {
    spec.strategy = static_cast<StrategyKind>(strategy->choice("strategy", kStrategyNames));
  }
  if (const YamlNode* budget = node.find("budget")) {
    const double trials = read_positive_number(*budget);
    if (trials != std::floor(trials) || trials > 1e15) {
      budget->fail("'budget' must be a whole number of trials");
    }
    spec.budget = static_cast<std::size_t>(trials);
  }
}

void read_measure(const YamlNode& node, Spec& spec) {
  node.allow_keys({"cache", "mode"});
  constexpr std::array<std::string_view, 2> kModes{"single", "graph"};
  if (const YamlNode* mode = node.find("mode")) {
    spec.in_graph = mode->choice("mode", kModes) == 1;
    spec.cold_cache = !spec.in_graph;
    if (spec.in_graph && !spec.backend->has_graphs)
      mode->fail("`mode: graph` is for cuda; the " + spec.backend->name +
                 " back end has no graphs");
  }
  constexpr std::array<std::string_view, 2> kStates{"cold", "warm"};
  if (const YamlNode* cache = node.find("cache")) {
    spec.cold_cache = cache->choice("cache state", kStates) == 0;
    if (spec.cold_cache && spec.in_graph)
      cache->fail(
          "in a graph, launches follow each other with no flush between; leave out `cache: cold`");
  }
}

}  // namespace

std::span<const YamlNode> items_of(const YamlNode& map, std::string_view key) {
  const YamlNode* value = map.find(key);
  return value != nullptr ? value->items() : std::span<const YamlNode>();
}

std::span<const YamlNode::Member> entries_of(const YamlNode& map, std::string_view key) {
  const YamlNode* value = map.find(key);
  return value != nullptr ? value->entries() : std::span<const YamlNode::Member>();
}

Spec read_spec(const std::filesystem::path& file, KnownBackends backends,
               const std::filesystem::path& data_folder) {
  Spec spec;
  const YamlNode root = load_with_bases(file, data_folder, spec);
  root.allow_keys({"name",          "backend",    "source",    "kernel",      "function",
                   "template",      "defines",    "compiler",  "flags",       "include_dirs",
                   "libraries",     "parameters", "default",   "constraints", "derived",
                   "workloads",     "requires",   "launch",    "arguments",   "baseline",
                   "reference",     "verify",     "metrics",   "measure",     "timeouts",
                   "search",        "setup",      "objective", "rivals",      "compile_commands",
                   "deterministic", "extends",    "cccl"});
  spec.file = file;
  spec.name = read_name(root.at("name"));
  std::vector<std::string_view> names;
  for (const BackendTraits* backend : backends) names.emplace_back(backend->name);
  spec.backend = backends[root.at("backend").choice("back end", names)];

  Scope scope(spec);
  read_space(root, scope, spec);
  read_callees(root, scope, spec);
  read_arguments(root, scope, spec);
  read_host_functions(root, scope, spec);
  read_rivals(root, scope, spec);
  read_build(root, scope, spec);
  for (const auto& [key, value] : entries_of(root, "metrics")) {
    spec.metrics.push_back({key.text(), scope.expression(value)});
  }
  if (const YamlNode* node = root.find("objective")) read_objective(*node, scope, spec);
  if (const YamlNode* node = root.find("deterministic")) spec.deterministic = node->flag();
  if (const YamlNode* node = root.find("timeouts")) read_timeouts(*node, spec.timeouts);
  if (const YamlNode* node = root.find("search")) read_search(*node, spec);
  if (const YamlNode* node = root.find("measure")) read_measure(*node, spec);
  return spec;
}

}  // namespace tunewright::inline spec
