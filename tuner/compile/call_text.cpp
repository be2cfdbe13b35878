#include "tuner/compile/call_text.h"

#include <fmt/format.h>

#include "tuner/spec/scope.h"

namespace tunewright::inline compile {
namespace {

struct SlotText {
  std::string slot;
  std::string declaration;  // as the user might write it
  const Formal* formal = nullptr;
};

using SlotList = std::vector<SlotText>;

class CallWriter {
 public:
  CallWriter(const EntryPoint& entry, const BackendTraits& backend, const StreamText& stream)
      : entry_(entry),
        backend_(backend),
        stream_(stream),
        launches_(!stream.type.empty() && entry.kind == EntryPoint::Kind::function),
        formals_(entry.formals) {
    if (entry.kind == EntryPoint::Kind::setup) formals_.push_back({"seed", ScalarType::u64});
    for (const Formal& formal : entry.formals) {
      if (entry.kind == EntryPoint::Kind::verifier && is_output(formal.role))
        formals_.push_back({"expected_" + formal.name, formal.type, Role::in});
    }
  }

  std::string text() const {
    const std::vector<SlotList> lists = accepted_lists();
    std::vector<std::string> values;
    values.reserve(lists.size());
    for (const SlotList& list : lists)
      values.push_back(fmt::format("tunewright_call::List<{}>()", joined(list, &SlotText::slot)));
    return fmt::format(
        "(void** tunewright_slots, {0} tunewright_stream) {{\n"
        "  auto tunewright_function = {1};\n{2}"
        "  const int tunewright_status = tunewright_call::call(\n"
        "      tunewright_function, tunewright_slots, tunewright_stream, {3});\n"
        "  const int tunewright_launch = {4};\n"
        "  return tunewright_status != 0 ? tunewright_status : tunewright_launch;\n}}\n",
        stream_type(), lambda(),
        entry_.is_host_function() ? signature_check(lists.back(), values)
                                  : truncation_checks(lists[0], values[0]),
        fmt::join(values, ",\n      "), launches_ ? stream_.last_error : "0");
  }

 private:
  static std::string joined(const SlotList& list, std::string SlotText::* part) {
    std::string text;
    for (const SlotText& item : list) text += (text.empty() ? "" : ", ") + item.*part;
    return text;
  }

  std::string_view stream_type() const { return launches_ ? stream_.type : "void*"; }

  SlotList slots(bool with_scratch, bool with_unpassed) const {
    SlotList list;
    std::size_t index = 0;
    for (const Formal& formal : formals_) {
      const auto add = [&](const std::string& type, const std::string& declaration) {
        if ((with_scratch || formal.role != Role::scratch) && (with_unpassed || formal.passed))
          list.push_back(
              {fmt::format("tunewright_call::Slot<{}, {}>", type, index), declaration, &formal});
        ++index;
      };
      const std::string type(backend_.spell(formal.type));
      const std::string name = is_identifier(formal.name) ? formal.name : "number";
      if (formal.queried) {
        add("void*", "void* " + name);
        add("size_t", "size_t& bytes");
      } else if (formal.is_pointer()) {
        const bool is_const = formal.role == Role::in && entry_.kind != EntryPoint::Kind::setup;
        add(fmt::format("tunewright_call::{}Buffer<{}>", entry_.is_host_function() ? "Host" : "",
                        type),
            fmt::format("{}{}* {}", is_const ? "const " : "", type, name));
      } else {
        add(type, fmt::format("{} {}", type, name));
      }
    }
    if (launches_) list.push_back({"tunewright_call::StreamSlot"});
    return list;
  }

  // Where none fits, the error is about the last.
  std::vector<SlotList> accepted_lists() const {
    switch (entry_.kind) {
      case EntryPoint::Kind::reference:
        // It has no use for scratch, and may read constant data from its own copy.
        return {slots(true, true), slots(false, true), slots(true, false), slots(false, false),
                slots(false, true)};
      case EntryPoint::Kind::setup: return {slots(true, true)};
      case EntryPoint::Kind::verifier: {
        SlotList own = slots(true, true);
        own.resize(entry_.formals.size());
        return {own, slots(true, true)};
      }
      default: return {slots(true, false)};
    }
  }

  std::string lambda() const {
    const std::string call = entry_.callee + "(tunewright_a...)";
    if (entry_.kind != EntryPoint::Kind::verifier)
      return fmt::format("[](auto&&... tunewright_a) -> decltype({0}) {{ return {0}; }}", call);
    return fmt::format(
        "[=](auto&&... tunewright_a) -> decltype((void){0}) {{\n"
        "    tunewright_call::record_objection([&] {{ return {0}; }}, tunewright_slots[{1}]);\n  "
        "}}",
        call, formals_.size());
  }

  std::string signature_check(const SlotList& wanted, const std::vector<std::string>& lists) const {
    constexpr std::string_view kTakes = "tunewright_call::takes<decltype(tunewright_function)>";
    return fmt::format(
        "  static_assert({0}({1}),\n      \"the spec needs a function {2}({3})\");\n", kTakes,
        fmt::join(lists, fmt::format(") ||\n      {}(", kTakes)), plain_name(),
        joined(wanted, &SlotText::declaration));
  }

  // C++ would silently make 0 of 0.5, for the default too, and wrong variants might then agree.
  std::string truncation_checks(const SlotList& list, const std::string& value) const {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) names.push_back(fmt::format("tunewright_{}", i));
    std::string text;
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Formal* formal = list[i].formal;
      if (formal == nullptr || formal->is_pointer() || !info(formal->type).is_float) continue;
      std::vector<std::string> passed = names;
      passed[i] = fmt::format("{{{}}}", names[i]);
      text += fmt::format(
          "  [[maybe_unused]] auto tunewright_braced_{0} =\n"
          "      []([[maybe_unused]] auto&& {1}) -> decltype((void){2}({3})) {{}};\n"
          "  constexpr bool tunewright_truncates_{0} = tunewright_call::truncates<\n"
          "      decltype(tunewright_function), decltype(tunewright_braced_{0}), {4}>({5}(), "
          "{6});\n"
          "  static_assert(!tunewright_truncates_{0}, \"the spec passes '{7}' as a scalar {8}, but "
          "parameter {9} of {10} is an integer or a bool\");\n",
          i, fmt::join(names, ", [[maybe_unused]] auto&& "), entry_.callee, fmt::join(passed, ", "),
          stream_type(), list[i].slot, value, formal->name, info(formal->type).name, i + 1,
          plain_name());
    }
    return text;
  }

  std::string plain_name() const { return entry_.callee.substr(0, entry_.callee.find('<')); }

  const EntryPoint& entry_;
  const BackendTraits& backend_;
  StreamText stream_;
  bool launches_;
  std::vector<Formal> formals_;  // with those that the tuner adds
};

}  // namespace

std::string call_text(const EntryPoint& entry, const BackendTraits& backend,
                      const StreamText& stream) {
  return CallWriter(entry, backend, stream).text();
}

}  // namespace tunewright::inline compile
