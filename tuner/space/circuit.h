#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tuner/space/bounds.h"
#include "tuner/spec/spec.h"

namespace tunewright::inline space {

// Neighbouring values of a parameter, by position. Both ends are included.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  std::uint64_t size() const { return std::uint64_t{last} - first + 1; }
};

// A run for each parameter.
using Box = std::vector<Run>;

// Constraints, judged on a whole box at a time. Narrowing a parameter recomputes only what reads
// it.
class Circuit {
 public:
  using Digest = std::pair<std::uint64_t, std::uint64_t>;

  explicit Circuit(const std::vector<Parameter>& parameters);

  // `context` binds all but the parameters.
  void add(const Expression& constraint, const Bindings& context);

  // Both return false if a constraint rules out the whole box. Until `parameter` has been narrowed
  // with success, or the box has been set again, no other question may then be asked.
  bool set(const Box& box);
  bool narrow(std::size_t parameter, Run run);

  const Box& box() const { return box_; }

  // Whether a constraint that reads the parameter is still open.
  bool depends_on(std::size_t parameter) const;

  // Whether a constraint cannot be evaluated anywhere in the box.
  bool has_error() const;

  // Of all that the open constraints know so far, such as a partial sum. Boxes with the same free
  // parameters and the same digest have the same valid completions.
  Digest digest(std::uint64_t seed);

 private:
  using Index = std::uint32_t;
  enum class Verdict : std::uint8_t { open, holds, error };

  struct Gate {
    Node::Kind kind = Node::Kind::constant;
    Operator op = Operator::identity;
    std::array<Index, 3> inputs{};  // gate 0 where unused; a variable's first is its parameter
    std::string_view function;
    Bounds bounds;
    std::uint64_t described = 0;  // spares a digest a second visit
  };

  struct Rule {
    const Expression* constraint;
    Bindings bindings;
    Index root;
    Verdict verdict = Verdict::open;
  };

  struct Reader {
    Index rule;
    std::vector<Index> gates;  // those that depend on the parameter, inputs first
  };

  struct Input {
    Index gate = 0;
    std::vector<Bounds> values;
    bool sorted = false;
    std::vector<Reader> readers;
  };

  Index compile(const Node& node, const Bindings& bindings);
  Index compile_comparison(const Node& chain, const Bindings& bindings);
  Index input_gate(std::size_t parameter);
  Index add_gate(const Gate& gate);
  bool varies(const Node& node) const;
  Bounds constant(const Value& value);

  void load(std::size_t parameter);
  void compute(Gate& gate) const;
  bool judge(Rule& rule) const;
  void describe(Index index, bool types_matter);
  void describe_terms(Index index, Operator op, std::uint64_t& total, bool types_matter);

  const std::vector<Parameter>* parameters_;
  std::vector<Gate> gates_;
  std::vector<Rule> rules_;
  std::vector<Input> inputs_;
  std::vector<std::string> names_;
  Box box_;
  std::vector<std::uint64_t> description_;
  std::uint64_t digests_ = 0;
};

}  // namespace tunewright::inline space
