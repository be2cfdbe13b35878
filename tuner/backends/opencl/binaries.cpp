// For each binary, a line that describes it, a line with its size, and its bytes.
#include <sstream>

#include "tuner/backends/opencl/build_job.h"
#include "tuner/support/codec.h"
#include "tuner/support/files.h"

namespace tunewright::inline opencl_backend {

void write_opencl_binaries(const fs::path& file, const std::vector<OpenclBinary>& binaries) {
  std::ostringstream content;
  for (const OpenclBinary& binary : binaries)
    content << serialize(binary) << '\n' << binary.bytes.size() << '\n' << binary.bytes;
  replace_file(file, content.str());
}

std::vector<OpenclBinary> read_opencl_binaries(const fs::path& file) {
  std::istringstream content(read_file(file));
  std::vector<OpenclBinary> binaries;
  for (std::string line, size; std::getline(content, line) && std::getline(content, size);) {
    std::string& bytes = binaries.emplace_back(deserialize<OpenclBinary>(line)).bytes;
    bytes.resize(std::stoull(size));
    content.read(bytes.data(), std::ssize(bytes));
  }
  return binaries;
}

}  // namespace tunewright::inline opencl_backend
