#pragma once

#include <elf.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tunewright {

// An object file or a cubin, as a compiler has just written it.
class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path);

  std::size_t section_count() const { return sections_.size(); }
  std::string_view section_name(std::size_t section) const;
  std::string_view section_bytes(std::size_t section) const;

  // What a function can reach through relocations, in a file built with one section for each
  // function and object.
  struct Reach {
    std::vector<std::size_t> sections;
    std::string hash;  // of their bytes and links, but not of their names
  };
  Reach reach_from(std::string_view function) const;

 private:
  template <class Record>
  std::vector<Record> records(std::size_t section) const;
  std::string_view symbol_name(const Elf64_Sym& symbol) const;

  std::string bytes_;
  std::vector<Elf64_Shdr> sections_;
  std::size_t section_names_ = 0;
  std::vector<Elf64_Sym> symbols_;
  std::size_t symbol_names_ = 0;
  std::vector<std::size_t> relocations_of_;  // by section; 0 for none
};

}  // namespace tunewright
