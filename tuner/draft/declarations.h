// What a source declares outside its functions.
#pragma once

#include "tuner/draft/preprocess.h"
#include "tuner/draft/variable.h"

namespace tunewright::draft {

struct Function {
  enum class Kind { cuda_kernel, opencl_kernel, host, device };

  std::string name, full_name;
  Kind kind = Kind::host;
  bool is_in_header = false;
  std::vector<Variable> template_parameters, parameters;
  Tokens head, body;

  bool is_kernel() const { return kind == Kind::cuda_kernel || kind == Kind::opencl_kernel; }
};

struct Declarations {
  explicit Declarations(TokenSpan tokens);

  // With its aliases followed.
  Variable resolved(Variable variable) const;

  // The function's own text, and that of all that it names, directly or not.
  Tokens reached_from(const Function& function) const;

  // The one that was asked for; else the only kernel; else the only function that no other calls.
  // Throws InputError, which lists the choices.
  const Function& choose(const std::optional<std::string>& wanted, const std::string& file) const;

  // A host function with the same arguments, and a name such as `axpy_reference`.
  const Function* reference_for(const Function& tuned) const;

  std::vector<Function> functions;  // those with a body
  std::map<std::string, Variable> aliases;
  std::map<std::string, Tokens> enums;  // the values of each, by their full names
  std::map<std::string, std::pair<std::string, std::vector<Variable>>>
      structs;  // full name and fields
  std::vector<Variable> constant_memory;
  std::map<std::string, Tokens> constants;         // what each is equal to
  std::multimap<std::string, Tokens> definitions;  // the text behind every name above
};

// "b" of "a::b"
inline std::string unqualified(const std::string& name) { return name.substr(name.rfind(':') + 1); }

}  // namespace tunewright::draft
