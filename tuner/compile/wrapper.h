// The source file that instantiates a batch of entries.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tuner/device/entry_point.h"
#include "tuner/compile/flat_source.h"

namespace tunewright {

enum class Dialect { host, nvcc, nvrtc };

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
void write_wrapper(const std::filesystem::path& file, Dialect dialect, const EntryPoint& model,
                   std::span<const EntryPoint> entries, const Spec& spec);

// The same for host entries whose macros differ.
void write_copies(const std::filesystem::path& file, const FlatSource& source,
                  std::span<const EntryPoint> entries);

// `path`, or else a link to it in `folder`: nvcc passes its options through a shell, and `#include`
// has no escapes.
std::filesystem::path harmless_path(const std::filesystem::path& path,
                                    const std::filesystem::path& folder);

// Changes whenever the generated text does, so that the compile cache notices.
std::string wrapper_version();

}  // namespace tunewright
