// What a generated launcher calls: the spec's source, compiled once for each winner.
#pragma once

#include <map>
#include <set>

#include "tuner/device/entry_point.h"
#include "tuner/tunings/kernel_code.h"

namespace tunewright::inline codegen {

struct ShippedVariant {
  EntryPoint entry;
  std::string description;
  bool is_fallback = false;                       // it must run on any device
  std::map<std::string, std::string> timed_hash;  // by the architectures that it won on
};

struct ShippedKernel {
  // `owner` keeps the symbols apart from those of a kernel of the same name elsewhere in the
  // program.
  // Throws InputError for a spec that cannot have a launcher.
  ShippedKernel(const Spec& checked, const KernelCode& code, const std::string& owner);

  const Spec& spec;
  std::map<std::string, ShippedVariant> variants;  // by symbol
  std::vector<std::vector<std::string>> symbols;  // for each block: its variants, then its fallback
  std::vector<std::vector<Formal>> formals;       // for each block
};

// Of the function that locates the variant's copy of a constant buffer.
std::string shipped_constant_symbol(const std::string& variant, std::size_t argument);

}  // namespace tunewright::inline codegen
