#pragma once

#include <map>
#include <span>
#include <string>

#include "tuner/compile/elf.h"
#include "tuner/device/toolchain.h"

namespace tunewright::inline cuda_backend {

// The kernels of a cubin, with what `ptxas -v` said of them.
class Cubin {
 public:
  Cubin(const std::filesystem::path& file, const std::string& ptxas_log);

  // Sets the hash and resources from those of `symbols` that are kernels here.
  void describe(std::span<const std::string> symbols, Compiled& compiled) const;

 private:
  struct Kernel {
    std::string code_hash;
    Resources resources;
  };

  ElfFile file_;
  // By demangled name: a kernel's host stub may differ from it in linkage, and so in mangling.
  std::map<std::string, Kernel> kernels_;
};

}  // namespace tunewright::inline cuda_backend
