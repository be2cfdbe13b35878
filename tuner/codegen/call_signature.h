// A spec's launcher as a caller sees it that learns its types at run time, such as Python.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuner/cache/tuning_cache.h"
#include "tuner/spec/spec.h"

namespace tunewright::inline codegen {

struct CallSignature {
  struct Parameter {
    enum class Kind { buffer, constant_buffer, storage, null_pointer, scalar, supplied };
    std::string name;
    Kind kind;  // `storage` has `size: query`, and the launcher works out what is `supplied`
    bool is_written = false;
  };

  // Where the caller does not name its value, it is that of a scalar, the length of a buffer, or
  // the only one that the spec has.
  struct Axis {
    CachedAxis about;
    std::optional<std::size_t> parameter;
    std::optional<Value> only_value;
  };

  // One combination of the axes that are compiled in.
  struct Overload {
    NamedValues axes;
    // These are by parameter.
    std::vector<DataType> types;
    // The bits of each lane, where it is an integer that follows from no axis. No other value was
    // checked against the buffers' sizes. The launcher checks those that follow from one.
    std::vector<std::vector<std::optional<std::uint64_t>>> fixed_lanes;
    std::vector<std::size_t> constant_bytes;  // that a `constant_buffer` must have
  };

  // Throws InputError for a spec that cannot be called so.
  CallSignature(const Spec& spec, const CachedKernel& kernel);

  std::string name;
  bool is_on_host;
  std::vector<Parameter> parameters;
  std::vector<Axis> axes;
  std::vector<Overload> overloads;
};

// The source of a CallEntry for each overload. It includes the launcher's "tunings.hpp".
std::string call_entries_text(const Spec& spec, const CallSignature& signature);

inline std::string call_entry_symbol(std::size_t overload) {
  return "tunewright_call_" + std::to_string(overload);
}

}  // namespace tunewright::inline codegen
