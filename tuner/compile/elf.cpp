#include "tuner/compile/elf.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"

namespace tunewright::inline compile {
namespace {

template <class Record>
std::vector<Record> copy_records(std::string_view bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  std::copy_n(bytes.begin(), records.size() * sizeof(Record),
              reinterpret_cast<char*>(records.data()));
  return records;
}

std::string_view string_at(std::string_view table, std::size_t offset) {
  table = table.substr(offset);
  return table.substr(0, table.find('\0'));
}

// The value of __cluster_dims__ among a kernel's attributes, or nothing. NVIDIA does not document
// their layout: a byte for the format, one for the attribute, and two for a value or its length.
std::string_view cluster_size_in(std::string_view attributes) {
  constexpr char kHasLength = 4, kBlocksPerCluster = 0x3d;
  constexpr std::size_t kHead = 4;
  while (attributes.size() >= kHead) {
    const std::size_t length =
        attributes[0] == kHasLength ? copy_records<std::uint16_t>(attributes.substr(2, 2))[0] : 0;
    const std::string_view value = attributes.substr(kHead, length);
    if (attributes[1] == kBlocksPerCluster) return value;
    attributes.remove_prefix(kHead + value.size());
  }
  return {};
}

}  // namespace

template <class Record>
std::vector<Record> ElfFile::records(std::size_t section) const {
  return copy_records<Record>(section_bytes(section));
}

ElfFile::ElfFile(const std::filesystem::path& path) : ElfFile(read_file(path), std::in_place) {}

ElfFile::ElfFile(std::string file, std::in_place_t) : bytes_(std::move(file)) {
  if (bytes_.size() < sizeof(Elf64_Ehdr) || !bytes_.starts_with(ELFMAG)) {
    throw EnvironmentError("the compiler wrote no machine code; is -flto among the flags?");
  }
  const std::string_view bytes = bytes_;
  const Elf64_Ehdr header = copy_records<Elf64_Ehdr>(bytes.substr(0, sizeof(Elf64_Ehdr)))[0];
  sections_ =
      copy_records<Elf64_Shdr>(bytes.substr(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  section_names_ = header.e_shstrndx;
  relocations_of_.resize(sections_.size());
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    if (sections_[i].sh_type == SHT_RELA) relocations_of_.at(sections_[i].sh_info) = i;
    if (sections_[i].sh_type == SHT_SYMTAB) {
      symbols_ = records<Elf64_Sym>(i);
      symbol_names_ = sections_[i].sh_link;
    }
  }
}

std::string_view ElfFile::section_name(std::size_t section) const {
  return string_at(section_bytes(section_names_), sections_.at(section).sh_name);
}

std::string_view ElfFile::section_bytes(std::size_t section) const {
  const Elf64_Shdr& header = sections_.at(section);
  if (header.sh_type == SHT_NOBITS) return {};
  return std::string_view(bytes_).substr(header.sh_offset, header.sh_size);
}

std::string_view ElfFile::symbol_name(const Elf64_Sym& symbol) const {
  return string_at(section_bytes(symbol_names_), symbol.st_name);
}

std::map<std::string, std::string> ElfFile::function_hashes() const {
  constexpr std::string_view kText = ".text.", kAttributes = ".nv.info.";
  std::map<std::string_view, std::string_view> cluster_sizes;
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    if (section_name(i).starts_with(kAttributes))
      cluster_sizes[section_name(i).substr(kAttributes.size())] = cluster_size_in(section_bytes(i));
  }
  std::map<std::string, std::string> hashes;
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    if (!section_name(i).starts_with(kText)) continue;
    const std::string_view symbol = section_name(i).substr(kText.size());
    hashes.emplace(symbol, digest(std::string(section_bytes(i)) += cluster_sizes[symbol]));
  }
  return hashes;
}

std::vector<std::string> ElfFile::unique_symbols() const {
  std::vector<std::string> names;
  for (const Elf64_Sym& symbol : symbols_) {
    if (ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE) names.emplace_back(symbol_name(symbol));
  }
  return names;
}

const Elf64_Sym* ElfFile::find_symbol(std::string_view name) const {
  const auto found = std::ranges::find_if(
      symbols_, [&](const Elf64_Sym& symbol) { return symbol_name(symbol) == name; });
  return found != symbols_.end() ? &*found : nullptr;
}

ElfFile::Reach ElfFile::reach_from(std::string_view function) const {
  const Elf64_Sym* start = find_symbol(function);
  return start != nullptr ? follow_links({start->st_shndx}, false) : Reach{};
}

std::string ElfFile::behaviour_hash(std::string_view function) const {
  const Elf64_Sym* start = find_symbol(function);
  if (start == nullptr) return {};
  std::vector<std::size_t> roots{start->st_shndx};
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    if (sections_[i].sh_type != SHT_INIT_ARRAY || relocations_of_[i] == 0) continue;
    for (const Elf64_Rela& link : records<Elf64_Rela>(relocations_of_[i])) {
      const std::size_t section = symbols_.at(ELF64_R_SYM(link.r_info)).st_shndx;
      // That one of nvcc's reaches every kernel in the file.
      if (section_name(section).find("cudaRegisterAll") == std::string_view::npos)
        roots.push_back(section);
    }
  }
  return follow_links(roots, true).hash;
}

std::string ElfFile::device_data_hash(std::span<const std::string> kernels) const {
  std::set<std::string> names, parts;
  for (const std::string& kernel : kernels) names.insert(demangle(kernel));
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    const std::string_view name = section_name(i);
    const bool is_constants = name.starts_with(".nv.constant");
    const std::size_t dot = name.find('.', std::string_view(".nv.constant").size());
    const bool is_of_another = is_constants && dot != std::string_view::npos &&
                               !names.contains(demangle(std::string(name.substr(dot + 1))));
    // Bank 4 holds the addresses of the whole file's variables, which only the loader fills in.
    if (name == ".nv.global.init" || (is_constants && !is_of_another && name != ".nv.constant4"))
      parts.insert(digest(section_bytes(i)));
  }
  return Hasher().add_all(parts).finish();
}

std::optional<std::string_view> ElfFile::pooled_constant(const Elf64_Sym& target,
                                                         std::int64_t addend) const {
  const Elf64_Shdr& pool = sections_[target.st_shndx];
  const std::string_view bytes = section_bytes(target.st_shndx);
  const std::size_t offset =
      ELF64_ST_TYPE(target.st_info) == STT_SECTION ? addend : target.st_value;
  if ((pool.sh_flags & SHF_MERGE) == 0 || offset >= bytes.size()) return std::nullopt;
  if ((pool.sh_flags & SHF_STRINGS) == 0) return bytes.substr(offset, pool.sh_entsize);
  return pool.sh_entsize == 1 ? std::optional(string_at(bytes, offset)) : std::nullopt;
}

ElfFile::Reach ElfFile::follow_links(std::vector<std::size_t> reached, bool splits_pools) const {
  Hasher hasher;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::size_t section = reached[next];
    hasher.add(section_bytes(section)).add(std::to_string(sections_[section].sh_size));
    if (relocations_of_[section] == 0) continue;
    for (const Elf64_Rela& link : records<Elf64_Rela>(relocations_of_[section])) {
      const Elf64_Sym& target = symbols_.at(ELF64_R_SYM(link.r_info));
      const bool is_defined = target.st_shndx != SHN_UNDEF && target.st_shndx < sections_.size();
      if (const auto constant =
              splits_pools && is_defined ? pooled_constant(target, link.r_addend) : std::nullopt) {
        hasher.add(std::to_string(link.r_offset)).add(*constant);
        continue;
      }
      hasher.add(fmt::format("{} {} {}", link.r_offset, link.r_addend, target.st_value));
      if (!is_defined) {
        hasher.add(symbol_name(target));
        continue;
      }
      const std::size_t position = std::ranges::find(reached, target.st_shndx) - reached.begin();
      if (position == reached.size()) reached.push_back(target.st_shndx);
      hasher.add(std::to_string(position));
    }
  }
  return {reached, hasher.finish()};
}

}  // namespace tunewright::inline compile
