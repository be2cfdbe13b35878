// The source file that instantiates a batch of entries.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tuner/compile/call_text.h"
#include "tuner/compile/flat_source.h"

namespace tunewright::inline compile {

// What a back end puts before the user's source, and after it for each entry point.
struct Dialect {
  std::string prelude;
  std::function<std::string(const EntryPoint& entry, std::size_t index)> entry_text;
};

// For host functions.
Dialect function_dialect(const BackendTraits& backend, const StreamText& stream = {});

inline constexpr std::string_view kExported =
    R"(extern "C" __attribute__((visibility("default"))) int)";

// Unless this is defined, the source sees TUNEWRIGHT_TUNING. A source that would serve production
// well enough, but in which the parameters have no effect, can then refuse to be tuned.
inline constexpr const char* kShippingMacro = "TUNEWRIGHT_SHIPPING";

// An exported function of the file: `int(void** slots, void* stream)`, or for a kernel, and for
// each constant symbol, `int(void** result, size_t* bytes)`. NVRTC has none of these.
std::string entry_symbol(std::size_t entry);
std::string constant_symbol(std::size_t entry, std::size_t argument);

// Of the function that gives a kernel's host address, with which the runtime launches it.
std::string stub_symbol(const std::string& entry_symbol);

// The file name under which compilers report an entry's lines.
std::string entry_location(std::size_t entry);

// Writes `file`, whose folder the compiler runs in. `model` gives the source and macros, also for
// an empty batch.
void write_wrapper(const std::filesystem::path& file, const Dialect& dialect,
                   const EntryPoint& model, std::span<const EntryPoint> entries, const Spec& spec);

// The same for host entries whose macros differ.
void write_copies(const std::filesystem::path& file, const Dialect& dialect,
                  const FlatSource& source, std::span<const EntryPoint> entries);

// Changes whenever the generated text does, so that the compile cache notices.
std::string wrapper_version();

}  // namespace tunewright::inline compile
