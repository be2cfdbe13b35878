#include "tuner/cache/formulas.h"

#include <algorithm>
#include <map>

#include "tuner/expression/functions.h"
#include "tuner/expression/syntax.h"

namespace tunewright {
namespace {

using Slot = Formulas::Slot;

constexpr Operation kBoth = TUNEWRIGHT_OPERATION(both), kEither = TUNEWRIGHT_OPERATION(either),
                    kChoose = TUNEWRIGHT_OPERATION(choose),
                    kCountUpTo = TUNEWRIGHT_OPERATION(count_up_to);

// Equal steps are made once.
class FormulaCompiler {
 public:
  FormulaCompiler(const KernelDefinition& kernel, Formulas::Parameters source, Formulas& formulas)
      : kernel_(kernel), source_(source), formulas_(formulas) {}

  void compile_all() {
    for (const CachedExpression& value : kernel_.defaults)
      formulas_.defaults.push_back(compile(parse_expression(value.text)));
    for (const std::string& name : kernel_.parameters)
      formulas_.parameters.push_back(resolve(name));
    for (const CachedExpression& value : kernel_.derived)
      formulas_.derived.push_back(resolve(value.name));
    for (const std::string& text : kernel_.requirements)
      formulas_.requirements.push_back(compile(parse_expression(text)));
    for (const std::string& text : kernel_.constraints)
      formulas_.constraints.push_back(compile(parse_expression(text)));
    formulas_.unknown = add({});
    if (!kernel_.launch.empty()) compile_launch();
    for (const std::string& text : kernel_.limits)
      formulas_.limits.push_back(compile(parse_expression(text)));
  }

 private:
  Slot add(const Formulas::Step& step) {
    const auto key = std::tuple(step.operation != nullptr ? step.operation->name : "",
                                step.operands, step.input, step.constant);
    const auto [known, is_new] = slots_.try_emplace(key, formulas_.steps.size());
    if (is_new) formulas_.steps.push_back(step);
    return known->second;
  }

  Slot constant(const Value& value) { return add({.constant = value}); }
  Slot number(std::int64_t value) { return constant(value); }
  Slot apply(const Operation& operation, Slot a, std::optional<Slot> b = {},
             std::optional<Slot> c = {}) {
    return add({&operation, {a, b.value_or(a), c.value_or(a)}});
  }

  // The device's limits count as constraints: a grid that fitted at the tuned size may not at
  // another.
  void compile_launch() {
    constexpr std::array kNames{"grid.x",  "grid.y",  "grid.z",      "block.x",
                                "block.y", "block.z", "shared_bytes"};
    constexpr std::array kCudaLimits{INT32_MAX, 65535, 65535, 1024, 1024, 64, INT32_MAX};
    const bool cuda = kernel_.backend == "cuda";
    auto& launch = formulas_.launch;
    launch.assign(kNames.size(), number(1));
    if (chooses_block_by_occupancy(kernel_))
      launch[3] = named_["block"] = add({.input = formulas_.block_input});
    for (std::size_t i = 0; i < launch.size(); ++i) {
      const auto stated = std::ranges::find(kernel_.launch, kNames[i], &CachedExpression::name);
      if (stated != kernel_.launch.end()) launch[i] = compile(parse_expression(stated->text));
      if (launch[i] != number(1))
        launch[i] = apply(kCountUpTo, launch[i], number(cuda ? kCudaLimits[i] : INT32_MAX));
    }
    const Operation& multiply = operation_of(Operator::multiply);
    const Slot threads = apply(multiply, launch[3], apply(multiply, launch[4], launch[5]));
    formulas_.constraints.push_back(
        apply(kCountUpTo, threads, cuda ? number(1024) : resolve("device.max_threads_per_block")));
    const Slot room = apply(operation_of(Operator::subtract), resolve("device.max_shared_bytes"),
                            add({.input = formulas_.static_shared_input}));
    launch[6] = apply(kCountUpTo, launch[6], room);
  }

  Slot resolve(const std::string& name) {
    if (const auto known = named_.find(name); known != named_.end()) return known->second;
    constexpr int kDeepest = 200;
    if (++depth_ > kDeepest) throw ExpressionError("'" + name + "' is defined by too long a chain");
    const Slot slot = define(name);
    --depth_;
    return named_[name] = slot;
  }

  Slot define(const std::string& name) {
    if (name.starts_with("device.")) {
      formulas_.attributes.push_back(name.substr(name.find('.') + 1));
      return add({.input = formulas_.first_attribute_input + formulas_.attributes.size() - 1});
    }
    for (std::size_t i = 0; i < kernel_.axes.size(); ++i) {
      if (kernel_.axes[i].name == name) return add({.input = i});
    }
    for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
      if (kernel_.parameters[i] != name) continue;
      return source_ == Formulas::Parameters::given
                 ? add({.input = formulas_.first_parameter_input + i})
                 : compile(parse_expression(kernel_.defaults[i].text));
    }
    const auto derived = std::ranges::find(kernel_.derived, name, &CachedExpression::name);
    return derived != kernel_.derived.end() ? compile(parse_expression(derived->text))
                                            : constant(name);
  }

  Slot compile_membership(Operator op, Slot wanted, const Node& list) {
    Slot found = apply(operation_of(Operator::not_equal), wanted, wanted);
    for (const Node& item : list.operands) {
      found = apply(operation_of(Operator::bit_or), found,
                    apply(operation_of(Operator::equal), wanted, compile(item)));
    }
    return op == Operator::in ? found : apply(operation_of(Operator::logical_not), found);
  }

  Slot compile_chain(const Node& chain) {
    Slot all = 0, left = compile(chain.operands[0]);
    for (std::size_t i = 0; i < chain.operators.size(); ++i) {
      const Node& operand = chain.operands[i + 1];
      const bool is_list = operand.kind == Node::Kind::list;
      const Slot right = is_list ? left : compile(operand);
      const Slot link = is_list ? compile_membership(chain.operators[i], left, operand)
                                : apply(operation_of(chain.operators[i]), left, right);
      all = i == 0 ? link : apply(kBoth, all, link);
      left = right;
    }
    return all;
  }

  // Each expression's depth is bounded, but not that of several which name each other.
  Slot compile(const Node& node) {
    constexpr int kDeepest = 2500;
    if (++node_depth_ > kDeepest) throw ExpressionError("it is nested too deeply");
    const Slot slot = compile_node(node);
    --node_depth_;
    return slot;
  }

  Slot compile_node(const Node& node) {
    using enum Node::Kind;
    if (node.kind == comparison) return compile_chain(node);
    std::vector<Slot> operands;
    operands.reserve(node.operands.size());
    for (const Node& operand : node.operands) operands.push_back(compile(operand));
    switch (node.kind) {
      case variable: return resolve(node.name);
      case unary:
      case binary: return apply(operation_of(node.operators[0]), operands.front(), operands.back());
      case conjunction: return apply(kBoth, operands[0], operands[1]);
      case disjunction: return apply(kEither, operands[0], operands[1]);
      case conditional: return apply(kChoose, operands[0], operands[1], operands[2]);
      case call: return fold(find_function(node.name)->operation, operands);
      default: return this->constant(node.value);
    }
  }

  Slot fold(const Operation& operation, std::span<const Slot> operands) {
    if (operation.arity == 1) return apply(operation, operands[0]);
    Slot result = operands[0];
    for (const Slot operand : operands.subspan(1)) result = apply(operation, result, operand);
    return result;
  }

  const KernelDefinition& kernel_;
  Formulas::Parameters source_;
  Formulas& formulas_;
  std::map<std::tuple<std::string_view, std::array<Slot, 3>, std::optional<std::size_t>,
                      std::optional<Value>>,
           Slot>
      slots_;
  std::map<std::string, Slot> named_;
  int depth_ = 0, node_depth_ = 0;
};

}  // namespace

Formulas::Formulas(const KernelDefinition& kernel, Parameters source)
    : block_input(kernel.axes.size()),
      static_shared_input(block_input + 1),
      first_parameter_input(block_input + 2),
      first_attribute_input(first_parameter_input + kernel.parameters.size()) {
  try {
    FormulaCompiler(kernel, source, *this).compile_all();
  } catch (const ExpressionError& error) {
    throw CacheError("an expression of '" + kernel.name + "' cannot be read: " + error.what());
  }
}

std::vector<bool> Formulas::needed_for(std::span<const Slot> wanted) const {
  std::vector<bool> needed(steps.size());
  for (const Slot slot : wanted) needed[slot] = true;
  for (Slot slot = steps.size(); slot-- > 0;) {
    if (!needed[slot] || steps[slot].operation == nullptr) continue;
    for (const Slot operand : steps[slot].operands) needed[operand] = true;
  }
  return needed;
}

bool chooses_block_by_occupancy(const KernelDefinition& kernel) {
  return !kernel.launch.empty() &&
         std::ranges::count(kernel.launch, "block.x", &CachedExpression::name) == 0;
}

}  // namespace tunewright
