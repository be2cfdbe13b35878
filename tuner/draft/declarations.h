// What a source declares outside its functions and classes.
#pragma once

#include "tuner/draft/preprocess.h"
#include "tuner/draft/variable.h"

namespace tunewright::draft {

struct Function {
  enum class Kind { cuda_kernel, opencl_kernel, host, device };

  std::string name;
  std::string scope;  // "a::b::", or empty
  Kind kind = Kind::host;
  bool is_included = false;  // it stands in a header, and not in the source itself
  std::vector<Variable> template_parameters;
  std::vector<Variable> parameters;
  Tokens launch_bound;                 // of __launch_bounds__
  std::vector<Tokens> required_block;  // of reqd_work_group_size
  Tokens head;
  Tokens body;

  std::string full_name() const { return scope + name; }
  bool is_kernel() const { return kind == Kind::cuda_kernel || kind == Kind::opencl_kernel; }
};

struct Declarations {
  Preprocessed text;
  std::vector<Function> functions;  // those with a body
  std::map<std::string, Variable> aliases;
  std::map<std::string, Tokens> enums;  // the values of each, by their full names
  std::vector<Variable> constant_memory;
  std::map<std::string, Tokens> constants;  // what each is equal to
  // The text behind every name above, and behind classes.
  std::multimap<std::string, Tokens> definitions;

  // With its aliases followed.
  Variable resolved(Variable variable) const;

  // The function's own text, and that of all that it names, directly or not.
  Tokens reached_from(const Function& function) const;
};

Declarations read_declarations(Preprocessed text);

}  // namespace tunewright::draft
