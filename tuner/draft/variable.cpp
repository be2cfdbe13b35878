#include "tuner/draft/variable.h"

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

std::optional<std::string> spec_type(std::string type) {
  // Each of the spec's types is followed by its spellings.
  constexpr std::string_view kSpellings =
      ",:i8,char,int8_t,:i16,short,int16_t,:i32,int,signed,int32_t,:u16,unsigned "
      "short,ushort,uint16_t,"
      ":i64,long,long long,longlong,int64_t,ptrdiff_t,ssize_t,intptr_t,:bool,bool,:f32,float,"
      ":u8,unsigned char,uchar,uint8_t,byte,void,:u32,unsigned,unsigned "
      "int,uint,uint32_t,:f64,double,"
      ":u64,unsigned long,unsigned long long,ulong,ulonglong,uint64_t,size_t,uintptr_t,:u32x3,dim3,"
      ":f16,half,__half,_Float16,:bf16,__nv_bfloat16,nv_bfloat16,:e4m3,__nv_fp8_e4m3,:e5m2,__nv_"
      "fp8_e5m2,"
      ":c64,cuComplex,cuFloatComplex,cufftComplex,complex<float>,thrust::complex<float>,"
      ":c128,cuDoubleComplex,cufftDoubleComplex,complex<double>,thrust::complex<double>,";
  for (const std::string_view filler : {"cuda::", "std::", "signed "}) {
    if (type.starts_with(filler)) type.erase(0, filler.size());
  }
  if (type.ends_with("long int") || type.ends_with("short int")) type.resize(type.size() - 4);
  for (const std::string lanes : {"", "2", "3", "4"}) {
    const std::size_t at =
        type.ends_with(lanes)
            ? kSpellings.find("," + type.substr(0, type.size() - lanes.size()) + ",")
            : std::string::npos;
    if (at == std::string::npos) continue;
    const std::string_view row = kSpellings.substr(kSpellings.rfind(",:", at - 1) + 2);
    return std::string(row.substr(0, row.find(','))).append(lanes.empty() ? "" : "x").append(lanes);
  }
  return std::nullopt;
}

}  // namespace tunewright::draft
