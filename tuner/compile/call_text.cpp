#include "tuner/compile/call_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tuner/spec/scope.h"

namespace tunewright::inline compile {
namespace {

struct SlotText {
  std::string slot;
  std::string declaration;  // as the user might write it
  const Formal* formal = nullptr;
};

using SlotList = std::vector<SlotText>;

// Of a field, without the path to it.
std::string own_name(const Formal& formal) {
  return formal.name.substr(formal.name.rfind('.') + 1);
}

// Fills each struct, and points its slot at it. `extra_slots` follow those of the formals.
std::string struct_statements(const std::vector<Formal>& formals, std::size_t extra_slots,
                              std::string_view storage, const BackendTraits& backend) {
  std::string text, whole;
  std::vector<std::string> slots;
  const auto next_slot = [&] {
    return slots.emplace_back(fmt::format("tunewright_slots[{}]", slots.size()));
  };
  for (const Formal& formal : formals) {
    const std::string slot = next_slot();
    if (formal.queried) next_slot();
    if (formal.is_struct) {
      whole = fmt::format("tunewright_struct_{}", slots.size());
      slots.back() = "&" + whole;
      text +=
          fmt::format("  {0}{1} {2}{{}};\n  if (!tunewright_struct::start({2}, {3})) return -1;\n",
                      storage, formal.compound_type, whole, slot);
    }
    if (formal.owner.empty()) continue;
    const std::string member = whole + formal.name.substr(formal.owner.size());
    const std::string element(backend.spell(formal.type));
    const std::string types =
        fmt::format("decltype({0}), decltype(tunewright_struct::decayed({0}))", member);
    const bool is_untyped = formal.role == Role::scratch || formal.null_pointer;
    text += assertion(formal.is_pointer() ? fmt::format("tunewright_struct::points_to<{}, {}>()",
                                                        is_untyped ? "void" : element, types)
                                          : fmt::format("tunewright_struct::holds<{}, {}, {}>()",
                                                        element, formal.lanes, types),
                      fmt::format("the spec passes '{}' as {}, but that member has another type",
                                  formal.name, describe_type(formal)));
    text += fmt::format("  tunewright_struct::set(&{0}, {1}, sizeof({0}));\n", member, slot);
  }
  if (text.empty()) return text;
  for (std::size_t i = 0; i < extra_slots; ++i) next_slot();
  return text +
         fmt::format(
             "  void* tunewright_filled[] = {{{}}};\n  tunewright_slots = tunewright_filled;\n",
             fmt::join(slots, ", "));
}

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
      if (entry.kind != EntryPoint::Kind::verifier || !is_output(formal.role)) continue;
      formals_.push_back({.name = "expected_" + own_name(formal),
                          .type = formal.type,
                          .role = Role::in,
                          .compound_type = formal.compound_type});
    }
  }

  std::string text() const {
    const std::vector<SlotList> lists = accepted_lists();
    std::vector<std::string> values;
    values.reserve(lists.size());
    for (const SlotList& list : lists)
      values.push_back(fmt::format("tunewright_call::List<{}>()", joined(list, &SlotText::slot)));
    return fmt::format(
        "(void** tunewright_slots, {0} tunewright_stream) {{\n{5}"
        "  auto tunewright_function = {1};\n{2}"
        "  const int tunewright_status = tunewright_call::call(\n"
        "      tunewright_function, tunewright_slots, tunewright_stream, {3});\n"
        "  const int tunewright_launch = {4};\n"
        "  return tunewright_status != 0 ? tunewright_status : tunewright_launch;\n}}\n",
        stream_type(), lambda(),
        signature_check(lists.back(), values) +
            (entry_.is_host_function() ? "" : truncation_checks(lists[0], values[0])),
        fmt::join(values, ",\n      "), launches_ ? stream_.last_error : "0",
        struct_statements(formals_, entry_.kind == EntryPoint::Kind::verifier ? 1 : 0, "",
                          backend_));
  }

 private:
  static std::string joined(const SlotList& list, std::string SlotText::* part) {
    std::string text;
    for (const SlotText& item : list) text += (text.empty() ? "" : ", ") + item.*part;
    return text;
  }

  std::string_view stream_type() const { return launches_ ? stream_.type : "void*"; }

  // Each is the start of a slot's type, and the parameter as a message declares it.
  std::vector<std::pair<std::string, std::string>> slots_of(const Formal& formal) const {
    const std::string element(backend_.spell(formal.type));
    const std::string type = formal.compound_type.empty() ? element : formal.compound_type;
    const std::string name = is_identifier(own_name(formal)) ? own_name(formal) : "number";
    if (formal.queried) return {{"Slot<void*", "void* " + name}, {"Slot<size_t", "size_t& bytes"}};
    if (formal.is_pointer()) {
      const bool is_const = formal.role == Role::in && entry_.kind != EntryPoint::Kind::setup;
      const bool is_narrow = info(formal.type).is_float && info(formal.type).bytes <= 2;
      return {{entry_.is_host_function() && is_narrow && !formal.null_pointer
                   ? fmt::format("WidenedSlot<{}, {}", element, type)
                   : fmt::format("Slot<tunewright_call::{}Buffer<{}, {}>",
                                 entry_.is_host_function() ? "Host" : "", element, type),
               fmt::format("{}{}* {}", is_const ? "const " : "", type, name)}};
    }
    if (formal.lanes > 1 && type == element)
      return {{fmt::format("Slot<const {}[{}]", type, formal.lanes),
               fmt::format("const {}* {}", type, name)}};
    return {{formal.lanes > 1 ? fmt::format("Slot<tunewright_call::Vector<{}, {}>", element, type)
                              : "Slot<" + type,
             fmt::format("{} {}", type, name)}};
  }

  SlotList slots(bool with_scratch, bool with_unpassed) const {
    SlotList list;
    std::size_t index = 0;
    for (const Formal& formal : formals_) {
      const bool is_given = (with_scratch || formal.role != Role::scratch) &&
                            (with_unpassed || formal.passed) && formal.owner.empty();
      for (const auto& [slot, declaration] : slots_of(formal)) {
        if (is_given)
          list.push_back(
              {fmt::format("tunewright_call::{}, {}>", slot, index), declaration, &formal});
        ++index;
      }
    }
    if (launches_)
      list.push_back({"tunewright_call::StreamSlot", fmt::format("{} stream", stream_.type)});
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
        own.resize(std::ranges::count(entry_.formals, "", &Formal::owner));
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
    const std::string takes =
        fmt::format("tunewright_call::takes<decltype(tunewright_function), {}>", stream_type());
    return assertion(
        fmt::format("{0}({1})", takes, fmt::join(lists, fmt::format(") ||\n      {}(", takes))),
        fmt::format(
            "the spec needs a function {}({}){}{}", plain_name(),
            joined(wanted, &SlotText::declaration),
            plain_name() != entry_.callee ? " that fits its 'template'" : "",
            launches_ ? ". It takes the stream last, and launches all its work on that" : ""));
  }

  // C++ would silently make 0 of 0.5, for the default too, and wrong variants might then agree.
  std::string truncation_checks(const SlotList& list, const std::string& value) const {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) names.push_back(fmt::format("tunewright_{}", i));
    std::string text;
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Formal* formal = list[i].formal;
      if (formal == nullptr || formal->is_pointer() || formal->lanes > 1 ||
          !info(formal->type).is_float)
        continue;
      std::vector<std::string> passed = names;
      passed[i] = fmt::format("{{{}}}", names[i]);
      text += fmt::format(
          "  [[maybe_unused]] auto tunewright_braced_{0} =\n"
          "      []([[maybe_unused]] auto&& {1}) -> decltype((void){2}({3})) {{}};\n"
          "  constexpr bool tunewright_truncates_{0} = tunewright_call::truncates<\n"
          "      decltype(tunewright_function), decltype(tunewright_braced_{0}), {4}>({5}(), "
          "{6});\n"
          "  static_assert(!tunewright_truncates_{0}, \"tunewright: the spec passes '{7}' as a "
          "scalar {8}, but "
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

std::string assertion(const std::string& condition, const std::string& message) {
  return fmt::format("  static_assert({}, \"{}{}\");\n", condition, kAssertionMark, message);
}

std::string describe_type(const Formal& formal) {
  const std::string_view name = info(formal.type).name;
  if (formal.is_struct) return "a " + formal.compound_type;
  if (formal.is_pointer()) return fmt::format("a pointer to {}", name);
  return formal.lanes == 1 ? fmt::format("a scalar {}", name)
                           : fmt::format("{} of {}", formal.lanes, name);
}

// The structs outlive the call, since the launch that follows it reads them.
std::string pack_text(const EntryPoint& entry, const BackendTraits& backend) {
  std::string text = "(void** tunewright_slots, void** tunewright_parameters) {\n" +
                     struct_statements(entry.formals, 0, "static thread_local ", backend);
  for (std::size_t i = 0; i < entry.formals.size(); ++i) {
    if (entry.formals[i].passed && entry.formals[i].owner.empty())
      text += fmt::format("  *tunewright_parameters++ = tunewright_slots[{}];\n", i);
  }
  return text + "  return 0;\n}\n";
}

std::string call_text(const EntryPoint& entry, const BackendTraits& backend,
                      const StreamText& stream) {
  return CallWriter(entry, backend, stream).text();
}

}  // namespace tunewright::inline compile
