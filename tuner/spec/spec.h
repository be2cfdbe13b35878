// A validated spec. Its expressions read one list of bindings: the parameters, the axes, the block
// size that `block: auto` chose, then the device attributes.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tuner/expression/expression.h"
#include "tuner/expression/scalar_type.h"
#include "tuner/spec/backend_traits.h"
#include "tuner/spec/vocabulary.h"

namespace tunewright::inline spec {

// The value of each parameter, and of each axis, in the spec's order.
using Configuration = std::vector<Value>;
using Workload = std::vector<Value>;

struct Parameter {
  std::string name;
  std::vector<Value> values;
  std::optional<Expression> default_value;
  bool compiled_in = true;  // if not, its values share one variant
};

struct Axis {
  std::string name;
  Match match = Match::exact;
  bool compiled_in = false;
  bool is_range = false;  // `between`: the tuner adds values where the winner changes
};

struct NamedExpression {
  std::string name;
  Expression value;
};

// C++ text with values filled in, such as `Traits<{block}, {T}>`.
using CodePattern = std::vector<std::variant<std::string, Expression>>;

std::vector<Expression> holes_of(const std::vector<CodePattern>& patterns);

// Several flags, as they stand on a command line.
std::vector<std::string> split_flags(std::string_view line);

struct Launch {
  std::vector<Expression> block;  // empty for `auto`
  std::vector<Expression> grid;
  Expression shared_bytes;
};

// A function or kernel in a source file.
struct Callee {
  std::string name;
  std::filesystem::path source;
  std::vector<CodePattern> template_arguments;
};

// Code outside the space that takes the spec's arguments.
struct Alternative : Callee {
  std::optional<Launch> launch;  // present for `kernel:`, absent for `function:`
};

// One that `bench` times beside the kernel.
struct Rival : Alternative {
  std::string entry_name;
  std::optional<Expression> condition;  // on the workload
  // By their positions: an output, and the input whose content it starts with.
  std::vector<std::pair<std::size_t, std::size_t>> in_place;
  bool needs_clearing = true;  // of the buffers that have `clear`
};

// A reference, a setup or a verifier: plain C++ that is given buffers in host memory.
struct HostFunction : Callee {
  // Each is the position of one of the spec's arguments, or a number that the kernel is not given.
  std::vector<std::variant<std::size_t, Expression>> arguments;
  bool lists_arguments = false;  // the spec chose them
  std::filesystem::path socket;  // if set, another process runs it, and it has no source
};

struct Fill {
  FillKind kind = FillKind::uniform;
  std::vector<Expression> numbers;
  std::filesystem::path file;
};

// A struct is an argument with a `struct_type`, followed by one for each of its fields.
struct Argument {
  std::string name;  // of a field, the path to it, such as "params.shape"
  std::string origin;
  Expression type;
  Role role = Role::scalar;
  Expression value;                // of a scalar
  std::optional<Expression> size;  // of a buffer; nothing for `size: query`
  Fill fill;
  std::filesystem::path expect;
  std::optional<Expression> relative_tolerance;
  std::optional<Expression> absolute_tolerance;
  std::string symbol;  // the __constant__ symbol that receives a copy
  bool passed = true;
  bool clear = false;
  bool null_pointer = false;              // `pointer: none`, which is a scalar of the value 0
  std::optional<std::int64_t> alignment;  // of a buffer, in bytes, as its callers promise
  std::vector<Expression> more_values;  // after `value`, of a vector or of a field that is an array
  std::optional<CodePattern> struct_type;
  std::string owner;  // the struct that it is a field of

  std::vector<Expression> values() const;
};

struct Timeouts {
  double run_seconds = 10;
  double compile_seconds = 300;
  double reference_seconds = 600;
};

struct DeviceAttributeUse {
  std::string name;
  std::string origin;
};

// What a spec takes from its project's build.
struct ProjectSettings {
  std::filesystem::path file;  // the compile_commands.json
  std::vector<std::string> flags;
};

struct Spec {
  std::filesystem::path file;
  std::vector<std::filesystem::path> bases;  // the specs that it extends
  std::string name;
  const BackendTraits* backend = nullptr;
  Callee callee;
  std::optional<Launch> launch;  // present for `kernel:`, absent for `function:`
  std::optional<Alternative> baseline;
  std::string baseline_name = "baseline";  // of its entry in `bench`
  std::vector<Rival> rivals;
  std::optional<HostFunction> reference;
  std::optional<HostFunction> setup;
  std::optional<HostFunction> verifier;

  int least_cccl = 0;  // in the form of CUB_VERSION, such as 300500
  bool ships_with_nvrtc = false;
  bool compiles_in_device = false;  // its template arguments or macros read a device attribute
  std::vector<NamedExpression> defines;
  std::vector<std::string> flags;
  std::vector<CodePattern> flag_patterns;  // those with expressions in them
  ProjectSettings project;
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::string> libraries;

  std::vector<Parameter> parameters;
  std::string default_origin;
  std::vector<Expression> constraints;
  std::vector<NamedExpression> derived;

  std::vector<Axis> axes;
  std::vector<Workload> workloads;
  std::vector<Expression> requirements;
  // Checked beside the automatic sizes. Each gives some axes, and takes the rest from the tuned
  // workload.
  std::vector<NamedValues> verify_workloads;
  std::vector<Workload> unselected_workloads;  // listed in the file, but left out by --workload

  std::vector<Argument> arguments;
  // Folders in which a launcher saved a call's arguments, each as NAME.npy.
  std::map<Workload, std::filesystem::path> captures;
  bool deterministic = false;
  std::vector<NamedExpression> metrics;
  std::optional<Expression> time_weight;  // the objective at a `time` of 1
  std::vector<DeviceAttributeUse> device_attributes;

  Timeouts timeouts;
  bool cold_cache = true;
  bool in_graph = false;
  StrategyKind strategy = StrategyKind::automatic;
  std::optional<std::size_t> budget;

  std::vector<std::string> warnings;

  std::size_t axis_slot(std::size_t axis) const { return parameters.size() + axis; }
  std::size_t block_slot() const { return axis_slot(axes.size()); }
  std::size_t device_slot(std::size_t attribute) const { return block_slot() + 1 + attribute; }

  bool has_range() const { return std::ranges::any_of(axes, &Axis::is_range); }
  bool has_structs() const {
    return std::ranges::any_of(arguments,
                               [](const Argument& one) { return one.struct_type.has_value(); });
  }

  // The project's, and then the spec's own.
  std::vector<std::string> compiler_flags() const;

  bool reads_parameters(const Expression& expression) const {
    return expression.reads(0, parameters.size());
  }
  bool reads_workload(const Expression& expression) const;
  bool reads_device(const Expression& expression) const;

  // `device` may be empty where no expression that reads it will be evaluated.
  Bindings bind(const Configuration& configuration, const Workload& workload,
                const NamedValues& device) const;

  // Throws InputError if the spec reads an attribute that `device` lacks.
  void check_attributes(const NamedValues& device) const;

  // The first of `requires` that a workload fails.
  const Expression* unmet_requirement(const Workload& workload, const NamedValues& device) const;

  NamedValues name_configuration(const Configuration& configuration) const;
  NamedValues name_workload(const Workload& workload) const;
};

// Throws InputError or ExpressionError, with file, line and cause. `data_folder` is the tool's
// share/tunewright.
Spec read_spec(const std::filesystem::path& file, KnownBackends backends,
               const std::filesystem::path& data_folder);

}  // namespace tunewright::inline spec
