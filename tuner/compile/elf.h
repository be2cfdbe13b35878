#pragma once

#include <elf.h>

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/support/symbols.h"

namespace tunewright::inline compile {

// An object file or a cubin. A damaged one throws.
class ElfFile {
 public:
  static ElfFile from_bytes(std::string bytes) { return {std::move(bytes), std::in_place}; }
  explicit ElfFile(const std::filesystem::path& path);

  std::string_view section_name(std::size_t section) const;
  std::string_view section_bytes(std::size_t section) const;

  // Of the code of each function that has a section of its own, by its symbol. It includes a
  // kernel's cluster size, which changes how the same instructions run.
  std::map<std::string, std::string> function_hashes() const;

  // Those of which a process has one copy, whatever their visibility: a template's static data.
  std::vector<std::string> unique_symbols() const;

  // What a function can reach through relocations, in a file built with one section for each
  // function and object.
  struct Reach {
    std::vector<std::size_t> sections;
    std::string hash;  // of their bytes and links, but not of their names
  };
  Reach reach_from(std::string_view function) const;

  // Like the hash of its reach, but it also covers what runs when the file is loaded. Of a section
  // that pools the constants of all functions, it covers only those that are used.
  std::string behaviour_hash(std::string_view function) const;

  // Of a cubin's variables, and of the constants of these kernels.
  std::string device_data_hash(std::span<const std::string> kernels) const;

 private:
  ElfFile(std::string file, std::in_place_t);
  template <class Record>
  std::vector<Record> records(std::size_t section) const;
  std::string_view symbol_name(const Elf64_Sym& symbol) const;

  const Elf64_Sym* find_symbol(std::string_view name) const;
  Reach follow_links(std::vector<std::size_t> reached, bool splits_pools) const;
  std::optional<std::string_view> pooled_constant(const Elf64_Sym& target,
                                                  std::int64_t addend) const;

  std::string bytes_;
  std::vector<Elf64_Shdr> sections_;
  std::size_t section_names_ = 0;
  std::vector<Elf64_Sym> symbols_;
  std::size_t symbol_names_ = 0;
  std::vector<std::size_t> relocations_of_;  // by section; 0 for none
};

}  // namespace tunewright::inline compile
