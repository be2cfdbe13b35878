#include "tuner/draft/body.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace tunewright::draft {
namespace {

bool is_cast_type(TokenSpan words) {
  const Variable variable = read_variable(words);
  return std::ranges::all_of(words, is_word) && variable.name.empty() &&
         built_in_element(variable.type);
}

Tokens work_item_function(std::string_view name, std::size_t d) {
  const std::string block = built_in("blockIdx", d), threads = built_in("blockDim", d),
                    thread = built_in("threadIdx", d), blocks = built_in("gridDim", d);
  const std::map<std::string_view, Tokens> meanings{
      {"get_global_id", {"(", block, "*", threads, "+", thread, ")"}},
      {"get_global_size", {"(", blocks, "*", threads, ")"}},
      {"get_group_id", {block}},
      {"get_local_id", {thread}},
      {"get_local_size", {threads}},
      {"get_num_groups", {blocks}}};
  return meanings.contains(name) ? meanings.at(name) : Tokens();
}

bool ends_operand(std::string_view token) {
  return is_one_of(token, {"(", "[", "{", "}", ";", ",", "&&", "||", "?", ":", "=", "return"});
}

std::size_t operand_start(TokenSpan tokens, std::size_t end) {
  for (int depth = 0; end > 0 && (depth > 0 || !ends_operand(tokens[end - 1])); --end) {
    if (is_one_of(tokens[end - 1], {")", "]"})) ++depth;
    if (is_one_of(tokens[end - 1], {"(", "["})) --depth;
  }
  return end;
}

std::size_t statement_end(TokenSpan tokens, std::size_t first) {
  const std::size_t end = find_outside(tokens, first, {";", "{"});
  return token_at(tokens, end) == "{" ? closing(tokens, end) : end;
}

// Whether the statement after a condition ends a loop's turn or the function.
bool leaves(TokenSpan tokens, std::size_t first) {
  if (token_at(tokens, first) == "{") ++first;
  return is_one_of(token_at(tokens, first), {"return", "break", "continue"});
}

}  // namespace

std::string built_in(std::string_view variable, std::size_t dimension) {
  return fmt::format("{}.{}", variable, "xyz"[dimension]);
}

Tokens simplified(TokenSpan code) {
  Tokens tokens;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::string& token = code[i];
    const std::string_view next = token_at(code, i + 1), second = token_at(code, i + 2);
    if (is_one_of(token, {"blockIdx", "blockDim", "threadIdx", "gridDim"}) && next == ".") {
      tokens.push_back(fmt::format("{}.{}", token, second));
      i += 2;
    } else if (token.starts_with("get_") && is_one_of(second, {"0", "1", "2"}) &&
               !work_item_function(token, 0).empty()) {
      std::ranges::copy(work_item_function(token, second[0] - '0'), std::back_inserter(tokens));
      i += 3;
    } else if (token.ends_with("_cast") && next == "<") {
      i = closing(code, i + 1);
    } else if (token == "(" && !is_word(token_at(code, i - 1)) && is_cast_type(inside(code, i))) {
      i = closing(code, i);
    } else if (token == "std" && next == "::") {
      ++i;
    } else if (next != "(" || !built_in_element(token)) {
      tokens.push_back(token);
    }
  }
  return tokens;
}

Polynomial rounded_down_quotient(const Polynomial& a, const Polynomial& b) {
  if (a.number() && b.number()) return *a.number() / *b.number();
  return Polynomial::atom(fmt::format("({} // {})", a.operand_text(), b.operand_text()));
}

Polynomial rounded_up_quotient(const Polynomial& a, const Polynomial& b) {
  if (b == 1) return a;
  return Polynomial::atom(fmt::format("ceil_div({}, {})", a.text(), b.text()));
}

Body::Body(const Function& function, const Declarations& source, std::set<std::string> given,
           std::map<std::string, std::int64_t> fixed)
    : tokens_(simplified(function.body)), given_(std::move(given)) {
  constants_.insert(fixed.begin(), fixed.end());
  constants_.emplace("warpSize", kWarpSize);
  read_constants(source);
  std::size_t head_end = 0, controlled_end = 0;  // of the latest if, for or while
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    const std::string& token = tokens_[i];
    if (is_one_of(token, {"if", "for", "while"})) {
      head_end = closing(tokens_, i + 1);
      controlled_end = statement_end(tokens_, head_end + 1);
    } else if (token == "=") {
      read_assignment(i);
    } else if (token == "[") {
      subscripts_.emplace_back(i, value_of(inside(tokens_, i), i));
    } else if (is_one_of(token, {"<", "<="})) {
      read_comparison(i, i < head_end ? controlled_end : statement_end(tokens_, i));
    } else if (token == ">=" && i < head_end && leaves(tokens_, head_end + 1)) {
      read_comparison(i, tokens_.size());
    }
  }
}

// A constant may be defined by others, which the map does not list in their order.
void Body::read_constants(const Declarations& source) {
  for (const auto& [name, number] : source.text.fixed) {
    if (!given_.contains(name)) constants_.emplace(name, number);
  }
  for (bool found = true; std::exchange(found, false);) {
    for (const auto& [name, initial] : source.constants) {
      if (constants_.contains(name) || given_.contains(name)) continue;
      const Polynomial value = value_of(simplified(initial));
      if (is_given(value)) found = constants_.emplace(name, value).second;
    }
  }
}

void Body::read_assignment(std::size_t at) {
  const std::string name(token_at(tokens_, at - 1));
  if (!is_word(name) || given_.contains(name) || is_one_of(token_at(tokens_, at - 2), {".", "->"}))
    return;
  const std::size_t end = find_outside(tokens_, at + 1, {";", ","});
  const Polynomial written = value_of(TokenSpan(tokens_).subspan(at + 1, end - at - 1), at);
  assignments_.push_back({at, name, written, inlined(written, at)});
}

void Body::read_comparison(std::size_t at, std::size_t until) {
  const TokenSpan all = tokens_;
  const std::size_t first = operand_start(all, at);
  const std::size_t end = find_outside(all, at + 1, {";", ",", "&&", "||", "?", ":"});
  const Polynomial value = value_of(all.subspan(first, at - first), at);
  const Polynomial limit = value_of(all.subspan(at + 1, end - at - 1), at);
  if (is_given(value) || limit == 0 || (value + limit).reads(std::string(Polynomial::kUnknown)))
    return;
  guards_.push_back({at, until, value, limit + (tokens_[at] == "<=" ? 1 : 0)});
}

// What a spec's expression stands for has parentheses.
bool Body::is_given(const std::string& atom) const {
  return given_.contains(atom) || atom.ends_with(')');
}

bool Body::is_given(const Polynomial& value) const {
  return std::ranges::all_of(value.atoms(),
                             [&](const std::string& atom) { return is_given(atom); });
}

Polynomial Body::value_of(TokenSpan expression, std::size_t at) const {
  const auto with_constants = [&](const Polynomial& value) {
    return value.replaced([&](const std::string& name) {
      const bool is_constant = constants_.contains(name) && latest_assignment(name, at) == nullptr;
      return is_constant ? constants_.at(name) : Polynomial::atom(name);
    });
  };
  return with_constants(read_polynomial(
      expression, [&](std::string_view operation, const Polynomial& a, const Polynomial& b) {
        return apply(operation, inlined(with_constants(a), at), inlined(with_constants(b), at));
      }));
}

// A remainder or a minimum is taken for the most that it can be.
Polynomial Body::apply(std::string_view operation, const Polynomial& a, const Polynomial& b) const {
  if (operation == "%" && is_given(b)) return b - 1;
  if (operation == "min" && (is_given(a) || is_given(b))) return is_given(b) ? b : a;
  if (operation == "/" && b == kWarpSize && !is_given(a)) return in_warps(a);
  if (operation != "/" || !is_given(a) || !is_given(b) || b == 0)
    return Polynomial::atom(Polynomial::kUnknown);
  const Polynomial rest = a - b + 1;
  const bool rounds_up = !a.number() && rest.terms().size() < a.terms().size();
  return rounds_up ? rounded_up_quotient(rest, b) : rounded_down_quotient(a, b);
}

// Of the size of a block, or of a thread's place in its block or in the grid.
Polynomial Body::in_warps(const Polynomial& threads) const {
  if (threads == Polynomial::atom(built_in("blockDim", 0))) return Polynomial::atom(kWarpsInBlock);
  const std::string block = built_in("blockIdx", 0);
  const Polynomial per_block = threads.factor_of(block);
  if (threads != Polynomial::atom(block) * per_block + Polynomial::atom(built_in("threadIdx", 0)))
    return Polynomial::atom(Polynomial::kUnknown);
  return Polynomial::atom(block) * apply("/", per_block, kWarpSize) +
         Polynomial::atom(kWarpOfBlock);
}

const Body::Assignment* Body::latest_assignment(const std::string& name, std::size_t at) const {
  for (const Assignment& assignment : std::views::reverse(assignments_)) {
    if (assignment.at < at && assignment.name == name) return &assignment;
  }
  return nullptr;
}

Polynomial Body::inlined(const Polynomial& value, std::size_t at) const {
  return value.replaced([&](const std::string& name) {
    const Assignment* assignment = latest_assignment(name, at);
    return assignment != nullptr ? assignment->inlined : Polynomial::atom(name);
  });
}

std::vector<Body::Access> Body::accesses(const std::string& pointer) const {
  std::vector<Access> all;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i] == pointer && !is_one_of(token_at(tokens_, i - 1), {".", "->"}))
      all.push_back(access_at(i));
  }
  return all;
}

Body::Access Body::access_at(std::size_t at) const {
  using enum Access::Kind;
  const TokenSpan all = tokens_;
  const bool is_addressed = token_at(all, at - 1) == "&" && ends_operand(token_at(all, at - 2));
  const bool is_subscripted = token_at(all, at + 1) == "[";
  std::optional<Polynomial> index;
  if (is_subscripted) index = value_of(inside(all, at + 1), at);

  const std::size_t open = at - (is_addressed ? 2 : 1);
  const std::string_view callee = token_at(all, open) == "(" ? token_at(all, open - 1) : "";
  if (callee.starts_with("atom") && is_addressed == is_subscripted) {
    const TokenSpan address = all.subspan(at, find_outside(all, at, {","}) - at);
    return {at, is_one_of(callee, {"atomicAdd", "atomic_add", "atomic_inc"}) ? atomic_add : update,
            index.value_or(value_of(address, at) - Polynomial::atom(all[at]))};
  }
  if (token_at(all, at - 1) == "*" && (at < 2 || ends_operand(all[at - 2]) || all[at - 2] == ")"))
    index = index.value_or(0);
  if (!index || is_addressed) return {at, unknown};

  std::size_t next = is_subscripted ? closing(all, at + 1) + 1 : at + 1;
  if (token_at(all, next) == ".") next += 2;
  const std::string_view after = token_at(all, next);
  if (after == "[" || (!is_subscripted && after == "++")) return {at, unknown};
  const bool updates =
      is_one_of(after, {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--", "<<", ">"}) ||
      is_one_of(token_at(all, at - 1), {"++", "--"});
  return {at, after == "=" ? write : updates ? update : read, index};
}

}  // namespace tunewright::draft
