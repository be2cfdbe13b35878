#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace tunewright::inline opencl_backend {

struct IncludedFiles {
  std::set<std::filesystem::path> files;  // the source among them
  bool lacks_any = false;
};

// Every file that a source may include. OpenCL cannot list what its compiler read, and only that
// compiler knows the macros that a driver defines, so all branches of an #if are followed.
// Throws InputError for an #include of a macro.
IncludedFiles find_included_files(const std::filesystem::path& source,
                                  const std::vector<std::filesystem::path>& folders);

}  // namespace tunewright::inline opencl_backend
