// The parts of a draft, which the functions below add in their order.
#pragma once

#include "tuner/draft/body.h"
#include "tuner/draft/name_hints.h"

namespace tunewright::draft {

// A parameter or an axis.
struct Setting {
  std::string name;
  Hint hint = Hint::none;
  std::optional<std::int64_t> in_source;  // the value that the source gives it
  std::string why;
  Tokens values;      // once they are settled
  std::string usual;  // the default
};

// A line of YAML, and its comment.
struct Line {
  std::string text;
  std::string why;
};

// In each dimension that a kernel uses.
struct Geometry {
  Polynomial block = 1, grid = 1;
  Polynomial extent = 1;                      // how many items the grid covers
  std::optional<Polynomial> whole_blocks_of;  // a block's items, if nothing stops the last one
};

struct Guesses {
  const Declarations& source;
  const Function& function;
  std::string backend;
  Tokens reached;  // the function's text, with that of all that it uses

  std::vector<Setting> parameters, axes;
  Tokens template_arguments, defines;
  bool has_stand_in_macros = false;
  std::map<std::string, std::string> type_axes;  // by the source's name for the type
  std::map<std::string, std::int64_t> fixed_arguments;
  std::vector<Geometry> geometry;
  std::vector<Line> constraints, launch, arguments;
  std::vector<Polynomial> sizes;  // of buffers
  Polynomial bytes_moved;
  Tokens to_do;

  std::set<std::string> names() const;
  // `wanted`, or a name like it that a new parameter or axis can have.
  std::string free_name(std::string wanted) const;
  std::optional<Element> element_of(const Variable& resolved) const;
  bool is_integer(const Element& element) const;

  Polynomial threads() const;  // of a block
  Tokens size_axes() const;
  // The size of a buffer of which nothing is known. It adds an axis if there is none.
  Polynomial whole_problem(Body& body);
  // With each parameter at its default. Nothing if it reads an axis that has no values yet.
  std::optional<std::int64_t> usual_value(const Polynomial& value) const;
  bool reads_parameter(const Polynomial& value) const;
};

Polynomial bytes_of(const Element& element);

// The names that a spec's expression reads.
std::set<std::string> names_read_by(const std::string& expression);

// Parameters and axes, from template parameters, macros and scalar arguments.
Body guess_settings(Guesses& guesses);
void guess_launch(Guesses& guesses, Body& body);
void guess_arguments(Guesses& guesses, Body& body);
// Of parameters and axes, and the constraints on them.
void guess_values(Guesses& guesses, const Body& body);

// How many elements these accesses reach, if their indices can be followed.
std::optional<Polynomial> elements_used(const Guesses& guesses, const Body& body,
                                        const std::vector<Body::Access>& accesses,
                                        const std::map<std::string, Polynomial>& limits = {});

}  // namespace tunewright::draft
