#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/interchange/t1_draft.h"
#include "tuner/spec/scope.h"
#include "tuner/support/json_file.h"
#include "tuner/support/lower_case.h"

namespace tunewright::inline interchange {
namespace {

constexpr std::array<const char*, 3> kDimensions{"X", "Y", "Z"};

struct ElementType {
  std::string name;  // empty if we have none like it
  int lanes = 1;
};

ElementType element_type(const Json::Value& argument) {
  static const std::map<std::string, std::string> scalars{
      {"bool", "bool"},  {"int8", "i8"},   {"uint8", "u8"},   {"int16", "i16"},
      {"uint16", "u16"}, {"int32", "i32"}, {"uint32", "u32"}, {"int64", "i64"},
      {"uint64", "u64"}, {"half", "f16"},  {"float", "f32"},  {"double", "f64"}};
  const std::string type = text_member(argument, "Type");
  for (const auto& [theirs, ours] : scalars) {
    if (type == theirs) return {ours};
    for (const int lanes : {2, 4, 8, 16}) {
      if (ours[0] == 'f' && type == theirs + std::to_string(lanes)) return {ours, lanes};
    }
  }
  return {};
}

bool is_opencl(const Json::Value& kernel) {
  return lower_case(text_member(kernel, "Language")) == "opencl";
}

std::string product_of(std::vector<std::string> factors) {
  std::erase(factors, "1");
  for (std::string& factor : factors) {
    const bool is_plain = is_identifier("_" + factor);
    if (factors.size() > 1 && !is_plain) factor = fmt::format("({})", factor);
  }
  return factors.empty() ? "1" : fmt::format("{}", fmt::join(factors, " * "));
}

std::string blocks_for(const std::string& items, const std::string& items_per_block) {
  return items_per_block == "1" ? items : fmt::format("ceil_div({}, {})", items, items_per_block);
}

std::string extent(const Json::Value& kernel, const std::string& key, std::size_t i,
                   T1Draft& draft) {
  const Json::Value& size = member(member(kernel, key), kDimensions[i]);
  return i > 0 && size.isNull()
             ? "1"
             : draft.expression(size, key + "." + kDimensions[i] + " for the launch");
}

// Kernel Tuner divides the problem size and never reads GlobalSize; KTT has only the latter.
std::string grid_extent(const Json::Value& kernel, std::size_t i, const std::string& block,
                        T1Draft& draft) {
  if (const auto sizes = draft.names.subscripts.find("ProblemSize");
      sizes != draft.names.subscripts.end()) {
    if (i >= sizes->second.size()) return "1";
    const std::string key = std::string("GridDiv") + kDimensions[i];
    std::vector<std::string> divisors;
    for (const Json::Value& item : member(kernel, key))
      divisors.push_back(draft.expression(item, key));
    return blocks_for(sizes->second[i], divisors.empty() ? block : product_of(divisors));
  }
  std::string global = extent(kernel, "GlobalSize", i, draft);
  const std::string stated = text_member(kernel, "GlobalSizeType");
  const bool counts_threads =
      (stated.empty() ? text_member(kernel, "Language") : stated) == "OpenCL";
  return counts_threads ? blocks_for(global, block) : global;
}

std::string shared_bytes(const Json::Value& kernel, T1Draft& draft) {
  const Json::Value& stated = member(kernel, "SharedMemory");
  std::vector<std::string> terms;
  if (!stated.isNull() && stated != 0) terms.push_back(draft.expression(stated, "SharedMemory"));
  for (const Json::Value& argument : member(kernel, "Arguments")) {
    if (text_member(argument, "MemoryType") != "Local") continue;
    const auto [type, lanes] = element_type(argument);
    terms.push_back(product_of(
        {draft.expression(argument["Size"], "the size of a Local argument"), std::to_string(lanes),
         type.empty()
             ? draft.expression(argument["TypeSize"], "the TypeSize of a Local argument")
             : std::to_string(info(find_scalar_type(type).value_or(ScalarType::u8)).bytes)}));
  }
  if (terms.size() > 1 && is_opencl(kernel))
    draft.gap(
        "give the kernel one __local parameter for all of `shared_bytes`, and divide it there");
  return fmt::format("{}", fmt::join(terms, " + "));
}

std::string fill_of(const Json::Value& argument, const std::string& name, bool is_float,
                    T1Draft& draft) {
  const std::string kind = text_member(argument, "FillType"),
                    source = text_member(argument, "DataSource");
  const Json::Value& value = member(argument, "FillValue");
  if (kind == "Random") {
    // Kernel Tuner, whose files have a ProblemSize, draws from the standard normal distribution
    // and ignores FillValue. KTT draws from 0 up to FillValue.
    if (is_float && draft.names.subscripts.contains("ProblemSize")) {
      draft.notes.push_back(
          "'" + name + "' is uniform, with the mean and variance of Kernel Tuner's normal data");
      return "{uniform: [-1.732, 1.732]}";
    }
    const double limit = number_in(value).value_or(0);
    if (!is_float) return limit >= 2 ? fmt::format("{{uniform: [0, {:.0f}]}}", limit) : "uniform";
    return limit == 0
               ? "uniform"
               : fmt::format("{{uniform: [{}, {}]}}", std::min(limit, 0.0), std::max(limit, 0.0));
  }
  if (kind == "Generator" && source == "i") return "iota";
  if (kind != "Constant" && !kind.empty()) {
    return draft.gap(
        fmt::format("save the data of '{}' ({} {}) with NumPy, and give it as "
                    "`fill: {{file: {}.npy}}`",
                    name, kind, source, name));
  }
  if (value.isNull() || number_in(value) == 0.0) return "zero";
  return "{constant: " + yaml_text(draft.expression(value, "the fill of '" + name + "'")) + "}";
}

std::string tolerance_of(const Json::Value& kernel, const std::string& name, T1Draft& draft) {
  for (const Json::Value& reference : member(kernel, "ReferenceArguments")) {
    if (text_member(reference, "TargetName") != name) continue;
    draft.notes.push_back(
        fmt::format("'{0}' is compared with the default's output; for the T1 file's reference, "
                    "give it `expect: {0}.npy`",
                    name));
    const Json::Value& threshold = reference["ValidationThreshold"];
    if (!number_in(threshold)) break;
    const bool relative = reference["ValidationMethod"] == "SideBySideRelativeComparison";
    return fmt::format(", tolerance: {{{}: {}}}", relative ? "relative" : "absolute",
                       *number_in(threshold));
  }
  return "";
}

std::string buffer_keys(const Json::Value& kernel, const Json::Value& argument,
                        const std::string& name, T1Draft& draft) {
  const auto [type, lanes] = element_type(argument);
  const bool is_symbol = member(argument, "MemoryType") == "Symbol";
  const bool is_constant = is_symbol || member(argument, "MemType") == "Constant";
  const std::string size =
      is_symbol && !argument.isMember("Size")
          ? "1"
          : draft.expression(member(argument, "Size"), "the size of '" + name + "'");
  std::string keys = "size: " + yaml_text(product_of({size, std::to_string(lanes)}));
  const std::string access = text_member(argument, "AccessType");
  const std::string tolerance = tolerance_of(kernel, name, draft);
  const bool is_read_only =
      access == "ReadOnly" && member(argument, "Output") != 1 && tolerance.empty();
  // Kernels rely on the fill even of a WriteOnly buffer, and `out` would poison it.
  if (access == "WriteOnly" && !argument.isMember("FillType"))
    return keys + ", role: out" + tolerance;
  keys += is_constant || is_read_only ? ", role: in" : ", role: inout";
  keys += ", fill: " + fill_of(argument, name, type.starts_with('f'), draft);
  // An OpenCL kernel's own qualifier makes a buffer constant.
  if (is_constant && is_opencl(kernel)) return keys;
  if (is_constant) return keys + (is_symbol ? ", memory: constant" : ", symbol: " + name);
  return keys + tolerance;
}

}  // namespace

void write_t1_launch(const Json::Value& kernel, T1Draft& draft) {
  std::vector<std::string> block, grid;
  for (std::size_t i = 0; i < kDimensions.size(); ++i) {
    block.push_back(extent(kernel, "LocalSize", i, draft));
    grid.push_back(grid_extent(kernel, i, block[i], draft));
  }
  while (block.size() > 1 && block.back() == "1") block.pop_back();
  while (grid.size() > 1 && grid.back() == "1") grid.pop_back();
  draft.yaml +=
      fmt::format("launch:\n  block: {}\n  grid: {}\n", yaml_list(block), yaml_list(grid));
  const std::string bytes = shared_bytes(kernel, draft);
  if (!bytes.empty()) draft.yaml += "  shared_bytes: " + yaml_text(bytes) + "\n";
}

void write_t1_arguments(const Json::Value& kernel, T1Draft& draft) {
  const Json::Value& arguments = member(kernel, "Arguments");
  draft.yaml +=
      "arguments:" + (arguments.empty() ? " " + draft.gap("list the kernel's arguments") : "") +
      "\n";
  std::set<std::string> names;
  for (const Json::Value& argument : arguments) {
    const std::string memory = text_member(argument, "MemoryType");
    if (memory == "Local") continue;
    std::string name = text_member(argument, "Name");
    if (!is_identifier(name) || names.contains(name))
      name = fmt::format("argument_{}", names.size());
    names.insert(name);
    auto [type, lanes] = element_type(argument);
    if (type.empty() || (memory == "Scalar" && lanes > 1)) {
      type =
          draft.gap(fmt::format("give a type for '{}' in place of '{}'; a struct goes through a "
                                "`function`",
                                name, text_member(argument, "Type")));
    }
    const std::string keys =
        memory == "Scalar"
            ? "value: " +
                  yaml_text(draft.expression(argument["FillValue"], "the value of '" + name + "'"))
            : buffer_keys(kernel, argument, name, draft);
    draft.yaml += fmt::format("  - {{name: {}, type: {}, {}}}\n", yaml_text(name), type, keys);
  }
}

}  // namespace tunewright::inline interchange
