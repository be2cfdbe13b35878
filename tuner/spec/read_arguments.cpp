#include <algorithm>

#include "tuner/expression/suggest.h"
#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

void check_is_type(const Value& value, const YamlNode& where) {
  if (find_type(to_text(value))) return;
  std::vector<std::string> known{"c64", "c128"};
  for (const ScalarTypeInfo& type : kScalarTypes) known.emplace_back(type.name);
  where.fail(unknown_name("type", to_text(value), known));
}

Expression read_type(const YamlNode& node, Scope& scope, const Spec& spec) {
  for (const auto& [cpp, ours] : {std::pair{"float", "f32"},
                                  {"double", "f64"},
                                  {"int", "i32"},
                                  {"half", "f16"},
                                  {"float2", "f32x2"},
                                  {"float4", "f32x4"},
                                  {"half2", "f16x2"},
                                  {"uint3", "u32x3"},
                                  {"dim3", "u32x3"},
                                  {"unsigned", "u32"}}) {
    if (node.is_text(cpp))
      node.fail("unknown type '" + node.text() + "'; did you mean '" + ours + "'?");
  }
  Expression type = scope.expression(node);
  if (!type.reads(0, spec.parameters.size()) && !spec.reads_device(type)) {
    for (const Workload& workload : spec.workloads) {
      check_is_type(type.evaluate(spec.bind({}, workload, {})), node);
    }
  }
  return type;
}

Fill read_fill(const YamlNode& node, Scope& scope) {
  if (node.is_map() && node.entries().size() != 1) node.fail("'fill' takes exactly one kind");
  const YamlNode& word = node.is_map() ? node.entries()[0].key : node;
  Fill fill{static_cast<FillKind>(word.choice("fill", kFillNames))};
  const auto values = node.is_map() ? node.entries()[0].value.items() : std::span<const YamlNode>();
  const auto require = [&](bool fits, const std::string& form) {
    if (!fits) word.fail("write this fill as `" + form + "`");
  };
  switch (fill.kind) {
    case FillKind::uniform:
      require(values.empty() || values.size() == 2, "{uniform: [low, high]}");
      break;
    case FillKind::constant:
    case FillKind::entropy: require(values.size() == 1, "{" + word.text() + ": number}"); break;
    case FillKind::file:
      require(values.size() == 1, "{file: x.npy}");
      fill.file = existing_file(values[0]);
      return fill;
    default: require(values.empty(), word.text());
  }
  for (const YamlNode& value : values) {
    fill.numbers.push_back(scope.expression(value, Scope::Reads::no_parameters));
  }
  return fill;
}

void read_constant_memory(const YamlNode& node, const Spec& spec, Argument& argument) {
  constexpr std::array<std::string_view, 2> kSpaces{"global", "constant"};
  const YamlNode* memory = node.find("memory");
  if (memory != nullptr && memory->choice("memory space", kSpaces) == 1) {
    argument.symbol = argument.name;
    argument.passed = false;
  }
  if (const YamlNode* symbol = node.find("symbol")) {
    argument.symbol = symbol->text();
    if (!is_identifier(argument.symbol, true)) symbol->fail("'symbol' must be a C++ name");
  }
  if (argument.symbol.empty()) return;
  if (!spec.backend->launches_kernels)
    node.fail("the " + spec.backend->title + " has no constant memory");
  if (argument.role != Role::in) node.fail("a buffer in constant memory must have `role: in`");
}

void read_checks(const YamlNode& node, Scope& scope, Argument& argument) {
  for (const char* key : {"expect", "tolerance"}) {
    if (const YamlNode* found = node.find(key); found != nullptr && !is_output(argument.role)) {
      found->fail(std::string("'") + key + "' needs `role: out` or `role: inout`");
    }
  }
  if (const YamlNode* expect = node.find("expect")) argument.expect = existing_file(*expect);
  const YamlNode* tolerance = node.find("tolerance");
  if (tolerance == nullptr) return;
  tolerance->allow_keys({"relative", "absolute"});
  if (const YamlNode* relative = tolerance->find("relative")) {
    argument.relative_tolerance = scope.expression(*relative);
  }
  if (const YamlNode* absolute = tolerance->find("absolute")) {
    argument.absolute_tolerance = scope.expression(*absolute);
  }
}

void read_alignment(const YamlNode& node, Argument& argument) {
  // As from malloc: a function may keep any type in scratch whose size it chose itself.
  constexpr std::int64_t kOfQueriedScratch = 16, kLargest = 256;
  if (!argument.size) argument.alignment = kOfQueriedScratch;
  const YamlNode* stated = node.find("alignment");
  if (stated == nullptr) return;
  for (std::int64_t bytes = 1; bytes <= kLargest; bytes *= 2) {
    argument.alignment = bytes;
    if (stated->is_text(std::to_string(bytes))) return;
  }
  stated->fail("'alignment' is in bytes, and must be a power of two up to 256");
}

void read_buffer(const YamlNode& node, Scope& scope, Spec& spec, Argument& argument) {
  const YamlNode* role = node.find("role");
  argument.role =
      role != nullptr ? static_cast<Role>(role->choice("role", kBufferRoleNames)) : Role::inout;
  const YamlNode& size = node.at("size");
  if (!size.is_text("query")) {
    argument.size = scope.expression(size);
  } else if (argument.role != Role::scratch || spec.launch ||
             (spec.baseline && spec.baseline->launch)) {
    size.fail("`size: query` is for a buffer with `role: scratch` that is passed to a 'function'");
  }
  const bool untyped =
      !argument.size || (argument.role == Role::scratch && node.find("type") == nullptr);
  argument.type = untyped ? Expression(std::string("u8")) : read_type(node.at("type"), scope, spec);

  const bool has_input = argument.role == Role::in || argument.role == Role::inout;
  if (const YamlNode* fill = node.find("fill")) {
    if (has_input) {
      argument.fill = read_fill(*fill, scope);
    } else {
      spec.warnings.push_back(
          fill->origin() +
          ": this 'fill' has no effect, since outputs and scratch are poisoned; if the kernel "
          "reads the buffer, use `role: inout`, or `clear: true` for zeros");
    }
  }
  if (const YamlNode* clear = node.find("clear")) {
    argument.clear = clear->flag();
    if (argument.clear && has_input) clear->fail("'clear' needs `role: out` or `role: scratch`");
  }
  read_constant_memory(node, spec, argument);
  read_checks(node, scope, argument);
  read_alignment(node, argument);
}

void read_null_pointer(const YamlNode& node, Scope& scope, const Spec& spec, Argument& argument) {
  if (const YamlNode& pointer = node.at("pointer"); !pointer.is_text("none")) {
    pointer.fail("write `pointer: none` for a null pointer, and a 'size' for any other");
  }
  for (const auto& [key, value] : node.entries()) {
    if (key.is_text("role")) {
      value.choice("role", kBufferRoleNames);
    } else if (!key.is_text("name") && !key.is_text("type") && !key.is_text("pointer")) {
      key.fail("'" + argument.name + "' is a null pointer, so it takes no '" + key.text() + "'");
    }
  }
  argument.type = read_type(node.at("type"), scope, spec);
  argument.null_pointer = true;
}

void read_values(const YamlNode& node, Scope& scope, Argument& argument) {
  if (!node.is_list() || node.items().empty()) {
    argument.value = scope.expression(node);
    return;
  }
  argument.value = scope.expression(node.items()[0]);
  for (const YamlNode& item : node.items().subspan(1))
    argument.more_values.push_back(scope.expression(item));
}

Argument read_argument(const YamlNode& node, Scope& scope, Spec& spec) {
  node.allow_keys({"name", "type", "value", "size", "role", "fill", "clear", "memory", "symbol",
                   "expect", "tolerance", "pointer", "alignment"});
  const YamlNode* size = node.find("size");
  const bool nameless = size != nullptr && size->is_text("query") && node.find("name") == nullptr;
  Argument argument{nameless ? "scratch" : node.at("name").text(), node.origin()};
  if (!is_identifier(argument.name)) node.fail("an argument's name must be a C++ name");
  if (node.find("pointer") != nullptr) {
    read_null_pointer(node, scope, spec, argument);
    return argument;
  }
  if ((size != nullptr) == (node.find("value") != nullptr)) {
    node.fail("'" + argument.name +
              "' needs either 'size', as a buffer, or 'value', as a scalar, or `pointer: none`");
  }
  if (size != nullptr) {
    read_buffer(node, scope, spec, argument);
    return argument;
  }
  for (const auto& [key, value] : node.entries()) {
    const bool says_input = key.is_text("role") && value.is_text("in");
    if (!says_input && !key.is_text("name") && !key.is_text("type") && !key.is_text("value")) {
      key.fail("'" + key.text() + "' is for buffers, and '" + argument.name + "' is a scalar");
    }
  }
  argument.type = read_type(node.at("type"), scope, spec);
  read_values(node.at("value"), scope, argument);
  return argument;
}

void add_argument(Argument argument, const YamlNode& where, Spec& spec) {
  if (std::ranges::count(spec.arguments, argument.name, &Argument::name) != 0)
    where.fail("two arguments are named '" + argument.name + "'");
  spec.arguments.push_back(std::move(argument));
}

bool is_struct(const YamlNode& node) {
  return node.find("struct") != nullptr || node.find("fields") != nullptr;
}

std::string struct_name(const YamlNode& node) {
  node.allow_keys({"name", "struct", "fields"});
  if (!is_identifier(node.at("name").text())) node.fail("an argument's name must be a C++ name");
  return node.at("name").text();
}

// Those of a struct inside it count as its own.
void read_fields(const YamlNode& node, const std::string& owner, const std::string& path,
                 Scope& scope, Spec& spec) {
  for (const YamlNode& item : node.at("fields").items()) {
    if (is_struct(item)) {
      read_fields(item, owner, path + "." + struct_name(item), scope, spec);
      continue;
    }
    Argument field = read_argument(item, scope, spec);
    if (!field.symbol.empty() || (field.role == Role::scratch && !field.size))
      item.fail("a field cannot have `size: query`, or be in constant memory");
    field.name = path + "." + field.name;
    field.owner = owner;
    add_argument(std::move(field), item, spec);
  }
}

void read_struct(const YamlNode& node, Scope& scope, Spec& spec) {
  if (spec.backend->source_is_opencl_c)
    node.fail("OpenCL cannot pass a buffer inside a struct; give the kernel its fields one by one");
  const std::string name = struct_name(node);
  const YamlNode& type = node.at("struct");
  if (type.text().find_first_of("\"\\\n;#") != std::string::npos)
    type.fail("'struct' must be a C++ type");
  Argument whole{name, node.origin(), Expression(std::string("u64"))};
  whole.struct_type = read_holes(type.text(), type, scope);
  add_argument(std::move(whole), node, spec);
  read_fields(node, name, name, scope, spec);
}

}  // namespace

void read_arguments(const YamlNode& root, Scope& scope, Spec& spec) {
  for (const YamlNode& item : root.at("arguments").items()) {
    if (is_struct(item)) {
      read_struct(item, scope, spec);
    } else {
      add_argument(read_argument(item, scope, spec), item, spec);
    }
  }
}

}  // namespace tunewright::inline spec
