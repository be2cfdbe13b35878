// What is compiled: one instantiation, with the macros and argument types that go with it.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "tuner/spec/spec.h"

namespace tunewright::inline device {

struct Macro {
  std::string name;
  std::string value;

  bool operator==(const Macro&) const = default;
};

struct Formal {
  std::string name;
  ScalarType type = ScalarType::u8;
  Role role = Role::scalar;
  bool queried = false;
  bool passed = true;
  std::string constant_symbol;
  bool null_pointer = false;  // its role is that of a scalar
  // Of a vector or a struct, as C++ spells it. `type` is then that of a vector's lanes.
  std::string compound_type;
  std::size_t lanes = 1;  // of a vector, or of a field that is an array
  bool is_struct = false;
  std::string owner;  // the struct among the formals that it is a field of

  bool is_pointer() const { return role != Role::scalar || null_pointer; }
};

struct EntryPoint {
  enum class Kind { kernel, function, reference, setup, verifier };

  Kind kind = Kind::function;
  std::filesystem::path source;
  std::vector<Macro> macros;
  std::string callee;  // `scale_add<__half, 4>`
  std::vector<Formal> formals;
  std::vector<std::string> flags;  // beside the toolchain's, which all entries share

  bool has_structs() const { return std::ranges::any_of(formals, &Formal::is_struct); }
  bool is_host_function() const { return kind != Kind::kernel && kind != Kind::function; }
};

// The baseline and the rivals take the default configuration's bindings.
EntryPoint variant_entry(const Spec& spec, const Bindings& bindings);
EntryPoint baseline_entry(const Spec& spec, const Bindings& bindings);
EntryPoint rival_entry(const Spec& spec, const Rival& rival, const Bindings& bindings);
EntryPoint reference_entry(const Spec& spec, const Bindings& bindings);
EntryPoint setup_entry(const Spec& spec, const Bindings& bindings);
EntryPoint verifier_entry(const Spec& spec, const Bindings& bindings);

inline auto fields(Macro& x) { return std::tie(x.name, x.value); }
inline auto fields(Formal& x) {
  return std::tie(x.name, x.type, x.role, x.queried, x.passed, x.constant_symbol, x.null_pointer,
                  x.compound_type, x.lanes, x.is_struct, x.owner);
}
// Without the source's path: its content is what counts.
inline auto fields(EntryPoint& x) {
  return std::tie(x.kind, x.macros, x.callee, x.formals, x.flags);
}

}  // namespace tunewright::inline device
