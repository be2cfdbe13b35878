// A checked .twc file. Entries are read in place, so that opening costs little more than the
// checksum.
#pragma once

#include <bit>
#include <span>

#include "tuner/cache/twc_layout.h"

namespace tunewright {

class CacheFile {
 public:
  struct Kernel {
    KernelDefinition definition;
    std::size_t row_count = 0;
    std::size_t row_bytes = 0;
    std::size_t tail_offset = 0;
    const char* rows = nullptr;
  };

  class Row {
   public:
    Row(const char* bytes, const Scalar* values) : bytes_(bytes), values_(values) {}

    std::uint32_t word(std::size_t offset) const { return load_u32(bytes_ + offset); }
    bool is(twc::RowFlag flag) const { return (word(twc::kFlagsAt) & flag) != 0; }
    double number(std::size_t offset) const {
      return std::bit_cast<double>(load_u64(bytes_ + offset));
    }
    const char* text(std::size_t offset) const { return values_[word(offset)].text(); }
    // The axes, then the parameters.
    Scalar value(std::size_t i) const { return values_[word(twc::kValuesAt + 4 * i)]; }

   private:
    const char* bytes_;
    const Scalar* values_;
  };

  // Throws CacheError with the cause. A file of an older version is converted in memory.
  explicit CacheFile(std::string bytes);
  CacheFile(const CacheFile&) = delete;
  CacheFile& operator=(const CacheFile&) = delete;

  std::span<const CachedDevice> devices() const { return devices_; }
  std::span<const Kernel> kernels() const { return kernels_; }
  std::span<const twc::StoredRule> rules() const { return rules_; }
  // Throws CacheError, naming those that there are.
  const Kernel& kernel(std::string_view name) const;
  Row row(const Kernel& kernel, std::size_t i) const {
    return {kernel.rows + i * kernel.row_bytes, values_.data()};
  }

  TuningCache decode() const;

 private:
  void read_body(std::string_view body);
  Kernel read_kernel(ByteReader& content) const;
  void read_section(std::string_view tag, std::uint32_t flags, std::string_view bytes);
  bool fits(const Kernel& kernel, Row row) const;
  bool fits(const twc::StoredRule& rule) const;
  CacheEntry decode_head(const KernelDefinition& definition, Row row) const;
  void decode_tail(const Kernel& kernel, Row row, CacheEntry& entry) const;

  std::string bytes_;
  bool has_tails_ = true;
  std::vector<Scalar> values_;
  std::vector<CachedDevice> devices_;
  std::vector<Kernel> kernels_;
  std::vector<NamedValues> alignments_;
  std::vector<twc::StoredRule> rules_;
  std::string_view sources_;
};

}  // namespace tunewright
