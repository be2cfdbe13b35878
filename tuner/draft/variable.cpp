#include "tuner/draft/variable.h"

#include <map>

#include "tuner/expression/scalar_type.h"

namespace tunewright::draft {
namespace {

bool is_qualifier(std::string_view word) {
  return is_one_of(
      word, {"volatile", "restrict", "__restrict", "__restrict__", "static", "extern", "inline",
             "constexpr", "register", "typedef", "struct", "enum", "__device__", "__shared__",
             "__constant__", "__grid_constant__", "__global", "__private"});
}

bool is_type_keyword(std::string_view word) {
  return is_one_of(word, {"int", "long", "short", "char", "unsigned", "signed", "float", "double"});
}

// OpenCL's address spaces may be written without underscores, where C++ would see a name.
bool note_qualifier(Variable& variable, std::string_view word, bool is_last) {
  const bool is_constant = word == "__constant" || (word == "constant" && !is_last);
  const bool is_local = word == "__local" || (word == "local" && !is_last);
  variable.is_const |= variable.pointers == 0 && (word == "const" || is_constant);
  variable.is_local |= is_local;
  return is_constant || is_local || word == "const" || (word == "global" && !is_last) ||
         is_qualifier(word);
}

// "long int" and "signed long" are "long".
std::string without_filler_words(std::string type) {
  if (type.starts_with("std::")) type.erase(0, 5);
  if (type.starts_with("signed ")) type.erase(0, 7);
  if (type.ends_with("long int") || type.ends_with("short int")) type.resize(type.size() - 4);
  return type;
}

}  // namespace

bool is_attribute(std::string_view word) {
  return is_one_of(word, {"__launch_bounds__", "__attribute__", "__declspec", "__align__",
                          "alignas", "__maxnreg__", "__cluster_dims__", "decltype", "noexcept",
                          "requires", "sizeof", "static_assert"});
}

Variable read_variable(TokenSpan declaration) {
  Variable variable;
  const std::size_t equals = find_outside(declaration, 0, {"="}, Angles::enclose);
  if (equals < declaration.size()) {
    const TokenSpan initial = declaration.subspan(equals + 1);
    variable.initial.assign(initial.begin(), initial.end());
  }
  const TokenSpan tokens = declaration.first(equals);
  Tokens words;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    if (is_attribute(token)) {
      i = closing(tokens, i + 1);
    } else if (token == "[") {
      const TokenSpan extent = inside(tokens, i);
      if (token_at(extent, 0) != "[") variable.extents.emplace_back(extent.begin(), extent.end());
      i = closing(tokens, i);
    } else if (token == "<" && !words.empty()) {
      for (const std::string& part : tokens.subspan(i, inside(tokens, i).size() + 1))
        words.back() += part;
      words.back() += '>';
      i = closing(tokens, i);
    } else if (!words.empty() && (token == "::" || words.back().ends_with("::"))) {
      words.back() += token;
    } else if (is_word(token) && !note_qualifier(variable, token, i + 1 == tokens.size())) {
      words.push_back(token);
    }
    variable.pointers += token == "*" ? 1 : 0;
    variable.is_reference |= token == "&" || token == "&&";
    variable.is_pack |= token == ".";
  }
  if (words.size() > 1 && !is_type_keyword(words.back()) &&
      words.back().find_first_of("<:") == std::string::npos) {
    variable.name = words.back();
    words.pop_back();
  }
  for (const std::string& word : words)
    variable.type.append(variable.type.empty() ? "" : " ").append(word);
  return variable;
}

std::optional<Element> built_in_element(std::string_view type) {
  static const std::map<std::string, std::string> kElements{{"char", "i8"},
                                                            {"int8_t", "i8"},
                                                            {"short", "i16"},
                                                            {"int16_t", "i16"},
                                                            {"int", "i32"},
                                                            {"signed", "i32"},
                                                            {"int32_t", "i32"},
                                                            {"long", "i64"},
                                                            {"long long", "i64"},
                                                            {"longlong", "i64"},
                                                            {"int64_t", "i64"},
                                                            {"ptrdiff_t", "i64"},
                                                            {"ssize_t", "i64"},
                                                            {"intptr_t", "i64"},
                                                            {"unsigned char", "u8"},
                                                            {"uchar", "u8"},
                                                            {"uint8_t", "u8"},
                                                            {"byte", "u8"},
                                                            {"void", "u8"},
                                                            {"unsigned short", "u16"},
                                                            {"ushort", "u16"},
                                                            {"uint16_t", "u16"},
                                                            {"unsigned", "u32"},
                                                            {"unsigned int", "u32"},
                                                            {"uint", "u32"},
                                                            {"uint32_t", "u32"},
                                                            {"unsigned long", "u64"},
                                                            {"unsigned long long", "u64"},
                                                            {"ulong", "u64"},
                                                            {"ulonglong", "u64"},
                                                            {"uint64_t", "u64"},
                                                            {"size_t", "u64"},
                                                            {"uintptr_t", "u64"},
                                                            {"half", "f16"},
                                                            {"__half", "f16"},
                                                            {"_Float16", "f16"},
                                                            {"__nv_bfloat16", "bf16"},
                                                            {"nv_bfloat16", "bf16"},
                                                            {"float", "f32"},
                                                            {"double", "f64"}};
  const std::string name = without_filler_words(std::string(type));
  if (find_scalar_type(name)) return Element{name};
  if (const auto found = kElements.find(name); found != kElements.end())
    return Element{found->second};
  for (const int lanes : {16, 8, 4, 3, 2}) {
    const std::string ending = std::to_string(lanes);
    if (!name.ends_with(ending)) continue;
    const auto found = kElements.find(name.substr(0, name.size() - ending.size()));
    if (found != kElements.end()) return Element{found->second, lanes};
  }
  return std::nullopt;
}

}  // namespace tunewright::draft
