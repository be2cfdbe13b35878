// One launch with every expression evaluated: all that a worker needs to know of a spec.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tuner/expression/scalar_type.h"
#include "tuner/judge/element.h"
#include "tuner/spec/vocabulary.h"

namespace tunewright::inline device {

struct Executable {
  enum class Form {
    function,        // a shared object's function that does the work
    kernel_library,  // a shared object's function that gives a kernel
    kernel_image,    // a kernel in a cubin
    plain_copy,      // no code: the device's own copy, from the second argument to the first
    served,          // a reference that another process runs; `file` is its socket
  };

  Form form = Form::function;
  std::filesystem::path file;
  std::string symbol;
  std::vector<std::string> constant_symbols;  // in the order of the arguments that have one
  bool packs_structs = false;                 // of a kernel: its library has pack_symbol(symbol)
  int copy = 0;  // each number but 0 is loaded apart, and so has static data of its own
};

// Of an `int(void** slots, void** parameters)`, which fills a kernel's structs and lists its
// parameters.
inline std::string pack_symbol(const std::string& entry_symbol) { return entry_symbol + "_pack"; }

struct LaunchShape {
  std::array<std::int64_t, 3> grid{1, 1, 1};
  std::array<std::int64_t, 3> block{1, 1, 1};
  std::int64_t shared_bytes = 0;
};

struct BoundArgument {
  std::string name;
  ScalarType type = ScalarType::u8;
  Role role = Role::scalar;
  std::uint64_t bits = 0;              // of a scalar
  std::optional<std::uint64_t> count;  // of a buffer; nothing: ask the function
  bool sized = false;                  // its size in bytes is passed after it
  Pattern content;                     // the fill, or the poison
  std::filesystem::path file;          // in place of `content`
  std::filesystem::path expect;
  std::optional<double> relative_tolerance;
  std::optional<double> absolute_tolerance;
  bool constant = false;
  bool passed = true;
  bool clear = false;
  bool null_pointer = false;  // a scalar whose slot holds a null pointer to `type`
  std::vector<std::pair<std::uint64_t, std::uint64_t>> outliers;  // index and bits, over `content`
  // A buffer of vectors is one of `lanes` times as many scalars, and `count` counts those.
  std::size_t lanes = 1;
  bool is_complex = false;
  std::vector<std::uint64_t> more_bits;  // after `bits`, of a vector or an array
  std::filesystem::path captured;        // in place of `content`, `file` and the setup's work

  DataType data_type() const { return {type, lanes, is_complex}; }

  // Such as "y[3]", or "y[1].z" in a buffer of vectors.
  std::string describe_scalar(std::uint64_t index) const {
    std::string text = name + "[" + std::to_string(index / lanes) + "]";
    if (is_complex) return text + (index % 2 == 0 ? ".real" : ".imag");
    return lanes == 1 ? text : text + "." + "xyzw"[index % lanes];
  }

  bool has_input() const { return role == Role::in || role == Role::inout; }
};

// Where a call's buffers lie. Normally each starts at a multiple of 256, between two guard bands.
struct Layout {
  enum class PageEdge { none, after_inputs, before_inputs };

  // By argument: its address is an odd multiple of this. Empty, or 0, for the normal place.
  std::vector<std::size_t> alignments;
  PageEdge page_edge = PageEdge::none;  // an unmapped page takes the place of a guard band
  int generation = 0;                   // a change moves the buffers to new addresses

  bool operator==(const Layout&) const = default;
};

struct Call {
  Executable code;
  // None for a function. For `block: auto`, one for each whole number of warps.
  std::vector<LaunchShape> shapes;
  std::vector<BoundArgument> arguments;
};

inline auto fields(Encoding& x) { return std::tie(x.bytes, x.fraction_bits, x.is_signed); }
inline auto fields(Pattern& x) {
  return std::tie(x.kind, x.encoding, x.stream, x.first, x.span, x.low, x.high);
}
// Whether the two fill or poison a buffer alike.
inline bool have_same_content(const BoundArgument& left, const BoundArgument& right) {
  const auto rule = [](const Pattern& x) {
    return std::tie(x.kind, x.stream, x.first, x.span, x.low, x.high);
  };
  return rule(left.content) == rule(right.content) && left.outliers == right.outliers &&
         left.captured == right.captured;
}

inline auto fields(Executable& x) {
  return std::tie(x.form, x.file, x.symbol, x.constant_symbols, x.packs_structs, x.copy);
}
inline auto fields(Layout& x) { return std::tie(x.alignments, x.page_edge, x.generation); }
inline auto fields(LaunchShape& x) { return std::tie(x.grid, x.block, x.shared_bytes); }
inline auto fields(BoundArgument& x) {
  return std::tie(x.name, x.type, x.role, x.bits, x.count, x.sized, x.content, x.file, x.expect,
                  x.relative_tolerance, x.absolute_tolerance, x.constant, x.passed, x.clear,
                  x.null_pointer, x.outliers, x.lanes, x.is_complex, x.more_bits, x.captured);
}
inline auto fields(Call& x) { return std::tie(x.code, x.shapes, x.arguments); }

}  // namespace tunewright::inline device
