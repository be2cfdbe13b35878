#include <fmt/format.h>

#include <algorithm>

#include "tuner/draft/guesses.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::draft {
namespace {

using Kind = Body::Access::Kind;

class ArgumentGuess {
 public:
  ArgumentGuess(Guesses& guesses, Body& body) : guesses_(guesses), body_(body) {
    for (const Variable& parameter : guesses.function.parameters) {
      Variable& added = parameters_.emplace_back(guesses.source.resolved(parameter));
      if (added.name.empty() || !names_.insert(added.name).second)
        added.name = fmt::format("argument_{}", parameters_.size());
      added.pointers += added.extents.empty() ? 0 : 1;
    }
    // `shared_bytes` sizes a __local parameter.
    if (std::erase_if(parameters_, [](const Variable& one) { return one.is_local; }) > 1)
      guesses.to_do.emplace_back(
          "`shared_bytes` sizes one __local parameter; make the others parts of it");
    if (guesses.backend == "cuda" && !guesses.function.is_kernel()) leave_out_stream();
    for (const Variable& parameter : parameters_) limit_if_index(parameter);
  }

  void run() {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      const Variable& parameter = parameters_[i];
      const std::optional<Element> element = guesses_.element_of(parameter);
      if (parameter.type == "void" && i + 1 < parameters_.size() &&
          parameters_[i + 1].is_reference) {
        add(parameter.name, "role: scratch, size: query",
            "guess: it asks for its size, as CUB does");
        ++i;
      } else if (!element || parameter.pointers > 1 ||
                 (parameter.pointers == 0 && element->lanes > 1)) {
        ask_for_wrapper(parameter);
      } else if (parameter.pointers == 0) {
        add_scalar(parameter, *element);
      } else {
        add_buffer(parameter, *element);
      }
    }
    for (const Variable& array : guesses_.source.constant_memory) {
      if (holds(guesses_.reached, unqualified(array.name)) && !names_.contains(array.name))
        add_constant(guesses_.source.resolved(array));
    }
  }

 private:
  static std::string unqualified(const std::string& name) {
    return name.substr(name.rfind(':') + 1);
  }

  void add(const std::string& name, const std::string& keys, const std::string& why) {
    guesses_.arguments.push_back({fmt::format("- {{name: {}, {}}}", yaml_text(name), keys), why});
  }

  void leave_out_stream() {
    if (!parameters_.empty() && parameters_.back().type == "cudaStream_t")
      return parameters_.pop_back();
    guesses_.to_do.push_back(guesses_.function.name +
                             " must take a cudaStream_t last, and launch all its work on that");
  }

  // Random integers would lead outside the array that they index.
  void limit_if_index(const Variable& parameter) {
    const std::optional<Element> element = guesses_.element_of(parameter);
    if (parameter.pointers != 1 || !element || !guesses_.is_integer(*element)) return;
    const std::string atom = parameter.name + "[]";
    const auto reads_it = [&](const Polynomial& value, std::size_t at) {
      return body_.inlined(value, at).reads(atom);
    };
    const auto is_limit = [&](const Body::Guard& guard) { return reads_it(guard.limit, guard.at); };
    const auto is_index = [&](const auto& subscript) {
      return reads_it(subscript.second, subscript.first);
    };
    if (std::ranges::any_of(body_.guards(), is_limit)) {
      offsets_.insert(parameter.name);
      limits_[atom] = guesses_.whole_problem(body_) + 1;
    } else if (std::ranges::any_of(body_.subscripts(), is_index) ||
               has_word(parameter.name, {"index", "indices", "idx"})) {
      limits_[atom] = element->type == "u8" ? 256 : range_of_indices();
    }
  }

  Polynomial range_of_indices() {
    guesses_.whole_problem(body_);
    const Tokens axes = guesses_.size_axes();
    const auto is_no_extent = [&](const std::string& axis) {
      return std::ranges::none_of(guesses_.geometry,
                                  [&](const Geometry& one) { return one.extent.reads(axis); });
    };
    const auto found = std::ranges::find_if(axes, is_no_extent);
    return Polynomial::atom(found != axes.end() ? *found : axes[0]);
  }

  void ask_for_wrapper(const Variable& parameter) {
    const std::string type = parameter.type + std::string(parameter.pointers, '*');
    guesses_.arguments.push_back({fmt::format("# to do: {} {}", type, parameter.name)});
    guesses_.to_do.push_back(fmt::format(
        "'{}' has the type {}, but a spec passes only numbers and buffers of them. Write a wrapper "
        "that "
        "takes its parts{}, and {} {}; {}",
        parameter.name, type, guesses_.backend == "cuda" ? " and a cudaStream_t" : "",
        guesses_.function.is_kernel() && guesses_.backend == "cuda" ? "launches" : "calls",
        guesses_.function.name,
        guesses_.backend == "opencl" ? "name that kernel under `kernel:`"
        : guesses_.function.is_kernel()
            ? "name it under `function:`, in place of `kernel:` and `launch:`"
            : "name it under `function:`"));
  }

  void add_scalar(const Variable& parameter, const Element& element) {
    const std::string& name = parameter.name;
    const std::string type = "type: " + element.type + ", value: ";
    if (body_.is_given(name)) return add(name, type + name, "");
    std::string value = has_word(name, {"eps", "epsilon"}) ? "1e-5" : "0.5";
    if (element.type == "bool") value = "false";
    if (guesses_.is_integer(element)) value = std::to_string(guesses_.fixed_arguments[name]);
    add(name, type + value, "guess: the value");
  }

  static std::string role_of(const Variable& parameter, const std::vector<Body::Access>& accesses) {
    const auto are_all = [&](Kind kind) {
      return !accesses.empty() &&
             std::ranges::count(accesses, kind, &Body::Access::kind) == std::ssize(accesses);
    };
    if (parameter.is_const || are_all(Kind::read)) return "in";
    if (are_all(Kind::atomic_add)) return "out, clear: true";
    return are_all(Kind::write) ? "out" : "inout";
  }

  std::optional<Polynomial> size_from_indices(const Variable& parameter) {
    std::optional<Polynomial> used =
        elements_used(guesses_, body_, body_.accesses(parameter.name), limits_);
    if (!used || !guesses_.reads_parameter(*used)) return used;
    const bool is_per_block = !guesses_.geometry.empty() && used == guesses_.geometry[0].grid;
    if (!is_per_block) return std::nullopt;
    if (!parameter.is_const) {
      guesses_.to_do.push_back(fmt::format(
          "'{}' has an element for each block, so configurations cannot be compared element by "
          "element. Judge it with `verify: {{function: ...}}`",
          parameter.name));
    }
    return used;
  }

  std::string fill_of(const Variable& parameter) {
    if (offsets_.contains(parameter.name)) {
      guesses_.to_do.push_back(fmt::format(
          "'{}' seems to hold offsets. Its fill gives each range one element; `setup: {{function: "
          "...}}` can make realistic ones",
          parameter.name));
      return ", fill: iota";
    }
    const auto limit = limits_.find(parameter.name + "[]");
    if (limit == limits_.end() || limit->second == 256) return "";
    return fmt::format(", fill: {{uniform: [0, {}]}}", limit->second.text());
  }

  void add_buffer(const Variable& parameter, const Element& element) {
    const std::vector<Body::Access> accesses = body_.accesses(parameter.name);
    const std::string role = role_of(parameter, accesses);
    const std::optional<Polynomial> used = size_from_indices(parameter);
    const Polynomial count = used ? *used : guesses_.whole_problem(body_);
    const Polynomial size = count * element.lanes;
    std::string keys =
        fmt::format("type: {}, size: {}, role: {}", element.type, yaml_text(size.text()), role);
    if (role.starts_with("in")) keys += fill_of(parameter);
    std::string why = used ? "guess: size by its indices" : "guess: size (not told by its indices)";
    if (!parameter.is_const) why += ", role";
    if (!guesses_.is_integer(element) &&
        std::ranges::count(accesses, Kind::atomic_add, &Body::Access::kind) != 0) {
      keys += ", tolerance: {relative: 1e-3, absolute: 1e-2}";
      why += ", tolerance for sums in any order";
    }
    if (std::ranges::count(guesses_.source.constant_memory, parameter.name, &Variable::name) != 0 &&
        role == "in")
      keys += ", symbol: " + parameter.name;
    add(parameter.name, keys, why);
    guesses_.sizes.push_back(size);
    guesses_.bytes_moved =
        guesses_.bytes_moved + count * bytes_of(element) * (role == "inout" ? 2 : 1);
  }

  void add_constant(const Variable& array) {
    const std::optional<Element> element = guesses_.element_of(array);
    Polynomial size = element ? element->lanes : 1;
    for (const Tokens& extent : array.extents) size = size * body_.value_of(simplified(extent));
    const std::string name = unqualified(array.name);
    if (!element || array.pointers > 0 || !body_.is_given(size) || !names_.insert(name).second) {
      guesses_.to_do.push_back(fmt::format(
          "the __constant__ '{}' stays zero. To fill it, add a buffer with `memory: constant`",
          array.name));
      return;
    }
    add(name,
        fmt::format("type: {}, size: {}, role: in, memory: constant{}", element->type,
                    yaml_text(size.text()),
                    name == array.name ? "" : ", symbol: " + yaml_text(array.name)),
        "guess: that any values will do");
  }

  Guesses& guesses_;
  Body& body_;
  std::vector<Variable> parameters_;
  std::set<std::string> names_, offsets_;
  std::map<std::string, Polynomial> limits_;  // of the elements of arrays of indices
};

}  // namespace

void guess_arguments(Guesses& guesses, Body& body) { ArgumentGuess(guesses, body).run(); }

}  // namespace tunewright::draft
