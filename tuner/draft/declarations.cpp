#include "tuner/draft/declarations.h"

#include <algorithm>
#include <utility>

namespace tunewright::draft {
namespace {

Tokens copy_of(TokenSpan tokens) {
  Tokens copy(tokens.begin(), tokens.end());
  std::erase_if(copy, [](const std::string& token) { return token.starts_with('#'); });
  return copy;
}

std::vector<Variable> read_variables(TokenSpan list) {
  std::vector<Variable> variables;
  if (list.size() == 1 && list[0] == "void") return variables;
  for (const TokenSpan item : split_at_commas(list, Angles::enclose))
    variables.push_back(read_variable(item));
  return variables;
}

std::size_t position_in(TokenSpan tokens, std::string_view token) {
  return std::ranges::find(tokens, token) - tokens.begin();
}

TokenSpan after_template_list(TokenSpan head) {
  const std::size_t word = position_in(head, "template");
  if (token_at(head, word + 1) != "<") return head;
  return head.subspan(std::min(closing(head, word + 1) + 1, head.size()));
}

// The last, since a macro that was defined elsewhere may come before it with its own parentheses.
std::optional<std::size_t> function_name_in(TokenSpan head) {
  std::optional<std::size_t> name;
  for (std::size_t i = 0; (i = find_outside(head, i, {"("}, Angles::enclose)) < head.size();
       i = closing(head, i) + 1) {
    const std::string_view word = token_at(head, i - 1);
    if (is_word(word) && !is_attribute(word) && token_at(head, i - 2) != "::") name = i - 1;
  }
  return holds(head, "operator") ? std::nullopt : name;
}

Function::Kind kind_of(TokenSpan specifiers) {
  using enum Function::Kind;
  if (holds(specifiers, "__global__")) return cuda_kernel;
  if (holds(specifiers, "__kernel") || holds(specifiers, "kernel")) return opencl_kernel;
  return holds(specifiers, "__device__") && !holds(specifiers, "__host__") ? device : host;
}

class DeclarationReader {
 public:
  explicit DeclarationReader(Declarations& found) : found_(found) {}

  void read(TokenSpan tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string& token = tokens[i];
      if (token == kInSource || token == kInHeader) {
        is_in_header_ = token == kInHeader;
      } else if (token == ";") {
        read_statement(std::exchange(head_, {}));
      } else if (token == "}") {
        if (!scopes_.empty()) scopes_.pop_back();
        head_.clear();
      } else if (token == "{" && opens_scope()) {
        enter_scope(std::exchange(head_, {}));
      } else if (token == "{") {
        read_braces(copy_of(inside(tokens, i)), token_at(tokens, closing(tokens, i) + 1));
        i = closing(tokens, i);
      } else {
        const std::size_t last = token == "(" ? std::min(closing(tokens, i), tokens.size() - 1) : i;
        std::ranges::copy(copy_of(tokens.subspan(i, last - i + 1)), std::back_inserter(head_));
        i = last;
      }
    }
  }

 private:
  std::string scope() const { return scopes_.empty() ? "" : scopes_.back(); }

  bool opens_scope() const {
    return holds(head_, "namespace") || token_at(head_, head_.size() - 2) == "extern";
  }

  void enter_scope(TokenSpan head) {
    std::string name = scope();
    for (std::size_t i = position_in(head, "namespace") + 1; i < head.size(); ++i) {
      if (is_word(head[i])) name += head[i] + "::";
    }
    scopes_.push_back(name);
  }

  void read_braces(TokenSpan body, std::string_view next) {
    const TokenSpan rest = after_template_list(head_);
    const bool is_initial = find_outside(rest, 0, {"="}) < rest.size() && !holds(rest, "operator");
    if (const auto name = function_name_in(rest); name && !is_initial) {
      add_function(rest, *name, body);
    } else if (!is_initial) {
      add_class(rest, body, std::string(next));
    }
    // A statement goes on after a class or an initial value, and ends after a function.
    if (!is_initial && holds(rest, "(")) head_.clear();
  }

  void add_function(TokenSpan rest, std::size_t name, TokenSpan body) {
    Function function{rest[name], scope() + rest[name], kind_of(rest.first(name)), is_in_header_};
    if (rest.size() < head_.size())
      function.template_parameters =
          read_variables(inside(head_, position_in(head_, "template") + 1));
    function.parameters = read_variables(inside(rest, name + 1));
    function.head = head_;
    function.body = copy_of(body);
    found_.definitions.emplace(function.name, function.head);
    found_.definitions.emplace(function.name, function.body);
    found_.functions.push_back(std::move(function));
  }

  // Methods, static members and types are left out.
  std::vector<Variable> read_fields(TokenSpan body) {
    std::vector<Variable> fields;
    for (std::size_t i = 0, end = 0; i < body.size(); i = end + 1) {
      end = find_outside(body, i, {";", "{"});
      TokenSpan statement = body.subspan(i, end - i);
      if (token_at(body, end) == "{") end = closing(body, end);
      if (token_at(statement, 1) == ":") statement = statement.subspan(2);
      if (is_one_of(token_at(statement, 0), {"using", "typedef"})) read_statement(statement);
      const TokenSpan declared = statement.first(find_outside(statement, 0, {"="}));
      if (holds(declared, "(") ||
          is_one_of(token_at(statement, 0), {"using", "typedef", "static", "enum", "union"}))
        continue;
      for (const TokenSpan item : split_at_commas(statement, Angles::enclose)) {
        Variable field = read_variable(item);
        // As in `int rows, columns;`
        if (item.data() != statement.data() && !fields.empty()) {
          field.name = std::exchange(field.type, fields.back().type);
          field.is_const = fields.back().is_const;
        }
        if (!field.name.empty()) fields.push_back(field);
      }
    }
    return fields;
  }

  // A typedef has its name after the braces.
  void add_class(TokenSpan rest, TokenSpan body, const std::string& next) {
    const TokenSpan named = rest.first(find_outside(rest, 0, {":", "<"}));
    if (named.empty() || !is_word(named.back())) return;
    const std::string& name = holds(named, "typedef") ? next : named.back();
    found_.definitions.emplace(name, copy_of(body));
    if (!holds(named, "enum") && !holds(named, "union"))
      found_.structs[name] = {scope() + name, read_fields(body)};
    if (!holds(named, "enum")) return;
    const bool is_scoped = holds(named, "class") || holds(named, "struct");
    for (const TokenSpan value : split_at_commas(body, Angles::compare))
      found_.enums[name].push_back(scope() + (is_scoped ? name + "::" : "") + value[0]);
  }

  void read_statement(TokenSpan head) {
    if (token_at(head, 0) == "using" && token_at(head, 2) == "=") {
      found_.aliases.emplace(head[1], read_variable(head.subspan(3)));
      found_.definitions.emplace(head[1], copy_of(head));
      return;
    }
    Variable variable = read_variable(after_template_list(head));
    if (variable.name.empty()) return;
    found_.definitions.emplace(variable.name, copy_of(head));
    if (holds(head, "typedef")) {
      found_.aliases.emplace(variable.name, variable);
    } else if (holds(head, "__constant__")) {
      if (holds(head, "=")) return;  // it has its values
      variable.name = scope() + variable.name;
      found_.constant_memory.push_back(variable);
    } else if (!variable.initial.empty() && !holds(head, "template")) {
      found_.constants.emplace(variable.name, variable.initial);
    }
  }

  Declarations& found_;
  Tokens head_;  // of the declaration that is being read
  Tokens scopes_;
  bool is_in_header_ = false;
};

}  // namespace

Variable Declarations::resolved(Variable variable) const {
  // `typedef struct A A` names itself.
  for (std::size_t step = 0; step < aliases.size(); ++step) {
    const auto alias = aliases.find(unqualified(variable.type));
    if (alias == aliases.end() || structs.contains(variable.type) || spec_type(variable.type))
      break;
    variable.type = alias->second.type;
    variable.is_const =
        alias->second.is_const || (variable.is_const && alias->second.pointers == 0);
    variable.pointers += alias->second.pointers;
  }
  return variable;
}

Tokens Declarations::reached_from(const Function& function) const {
  Tokens reached = function.head;
  reached.emplace_back(";");
  reached.insert(reached.end(), function.body.begin(), function.body.end());
  std::set<std::string> seen{function.name};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (!seen.insert(reached[i]).second) continue;
    const auto [first, end] = definitions.equal_range(reached[i]);
    for (auto named = first; named != end; ++named) {
      reached.emplace_back(";");
      reached.insert(reached.end(), named->second.begin(), named->second.end());
    }
  }
  return reached;
}

Declarations::Declarations(TokenSpan tokens) { DeclarationReader(*this).read(tokens); }

}  // namespace tunewright::draft
