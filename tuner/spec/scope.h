#pragma once

#include <filesystem>
#include <string>

#include "tuner/spec/spec.h"
#include "tuner/spec/yaml_node.h"

namespace tunewright::inline spec {

// Gives meaning to the names and paths in a spec, as far as that has been read.
class Scope {
 public:
  enum class Reads { all, no_parameters, launch_block };

  explicit Scope(Spec& spec) : spec_(spec) {}

  Expression expression(const YamlNode& node, Reads reads = Reads::all);
  Expression expression(const std::string& text, const YamlNode& where, Reads reads = Reads::all);

  // For a name that the spec is about to introduce.
  std::string new_name(const YamlNode& node) const;

 private:
  Node resolve(const std::string& name, const YamlNode& where, Reads reads);
  std::vector<std::string> variable_names() const;
  std::vector<std::string> literal_names() const;

  Spec& spec_;
};

// Relative to the file that it is written in, and with environment variables filled in.
std::filesystem::path path_in(const YamlNode& node);
std::filesystem::path existing_file(const YamlNode& node);

// The text, with the value of the environment variable in place of each ${NAME}.
std::string with_variables(const YamlNode& node);

// An expression without variables, such as `2**20`. A lone word is a name.
Value read_constant(const std::string& text, const std::string& origin);
Value read_constant(const YamlNode& node);
double read_positive_number(const YamlNode& node);

// Letters, digits and underscores; with `qualified`, also `::`.
bool is_identifier(std::string_view text, bool qualified = false);

}  // namespace tunewright::inline spec
