// The readers of a spec's sections, in the order in which they must run.
#pragma once

#include "tuner/spec/scope.h"

namespace tunewright::inline spec {

// parameters, workloads, derived, default, constraints, requires, verify
void read_space(const YamlNode& root, Scope& scope, Spec& spec);

// kernel or function, template, launch, baseline
void read_callees(const YamlNode& root, Scope& scope, Spec& spec);

void read_arguments(const YamlNode& root, Scope& scope, Spec& spec);

// reference, setup, and the function of verify
void read_host_functions(const YamlNode& root, Scope& scope, Spec& spec);
void read_rivals(const YamlNode& root, Scope& scope, Spec& spec);

void read_objective(const YamlNode& node, Scope& scope, Spec& spec);

// defines, compiler, compile_commands, flags, include_dirs, libraries; and which axes are compiled
// in
void read_build(const YamlNode& root, Scope& scope, Spec& spec);

// From a map's function, source and template.
Callee read_named_function(const YamlNode& map, Scope& scope, const Spec& spec);

// From a map's function, or its kernel and launch.
Alternative read_alternative(const YamlNode& map, Scope& scope, const Spec& spec);

// In `text`, `{...}` holds an expression, and `{{` and `}}` are braces.
CodePattern read_holes(const std::string& text, const YamlNode& node, Scope& scope);

// The items of an optional key.
std::span<const YamlNode> items_of(const YamlNode& map, std::string_view key);
std::span<const YamlNode::Member> entries_of(const YamlNode& map, std::string_view key);

}  // namespace tunewright::inline spec
