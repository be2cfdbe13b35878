// The tunings that a program was built with.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "tuner/compile/context.h"

namespace tunewright::inline codegen {

enum class CodeVerdict {
  confirmed,        // it holds the machine code that was timed
  mismatch,         // it has machine code for that architecture, but not that
  no_machine_code,  // it has none for that architecture, so the driver would compile its PTX
  not_compared,     // host code, which the linker changes
  never_timed,      // the default where it won nowhere, or a stand-in that was never confirmed
};
inline constexpr std::array<std::string_view, 5> kCodeVerdictNames{
    "confirmed", "mismatch", "no_machine_code", "not_compared", "never_timed"};

struct HeldTuning {
  std::string kernel;
  NamedValues workload;                   // the axes that are compiled in
  std::optional<NamedValues> parameters;  // nothing: the baseline
  std::string architecture;
  std::string code_hash;
  std::string toolkit;
  CodeVerdict verdict = CodeVerdict::never_timed;
};

// Of a program, a library or an object file. One that is stripped lists only what was timed.
// Throws InputError.
std::vector<HeldTuning> inspect_binary(const std::filesystem::path& file, const Context& context);

}  // namespace tunewright::inline codegen
