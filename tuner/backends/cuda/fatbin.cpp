#include "tuner/backends/cuda/fatbin.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "tuner/compile/elf.h"

namespace tunewright::inline cuda_backend {
namespace {

// NVIDIA does not document these layouts. They are those of CUDA 12 and 13.
constexpr std::string_view kFatbinStart("\x50\xed\x55\xba\x01\x00\x10\x00", 8);

struct ImageHeader {
  static constexpr std::uint16_t kCubin = 2;
  static constexpr std::uint64_t kLz4 = 0x2000, kZstd = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t stored_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t unread_a[2];
  std::uint32_t architecture;
  std::uint32_t unread_b[2];
  std::uint64_t flags;
  std::uint64_t unread_c;
  std::uint64_t expanded_bytes;
};

template <class Record>
std::optional<Record> record_at(std::string_view bytes) {
  Record record{};
  if (bytes.size() < sizeof record) return std::nullopt;
  bytes.copy(reinterpret_cast<char*>(&record), sizeof record);
  return record;
}

std::string expand(const ImageHeader& header, std::string_view stored) {
  constexpr std::uint64_t kLargestCubin = 1 << 30;
  if ((header.flags & (ImageHeader::kLz4 | ImageHeader::kZstd)) == 0) return std::string(stored);
  if (header.expanded_bytes > kLargestCubin ||
      header.compressed_bytes > std::min(stored.size(), kLargestCubin))
    return {};
  stored = stored.substr(0, header.compressed_bytes);
  std::string cubin(header.expanded_bytes, '\0');
  const bool expanded =
      (header.flags & ImageHeader::kZstd) != 0
          ? ZSTD_isError(
                ZSTD_decompress(cubin.data(), cubin.size(), stored.data(), stored.size())) == 0
          : LZ4_decompress_safe(stored.data(), cubin.data(), static_cast<int>(stored.size()),
                                static_cast<int>(cubin.size())) >= 0;
  return expanded ? cubin : std::string();
}

void add_images(std::string_view images, std::map<std::string, std::set<std::string>>& code) {
  while (const std::optional<ImageHeader> header = record_at<ImageHeader>(images)) {
    if (header->header_bytes < sizeof *header || header->header_bytes > images.size()) return;
    const std::string_view stored = images.substr(header->header_bytes, header->stored_bytes);
    images.remove_prefix(header->header_bytes + stored.size());
    if (header->kind != ImageHeader::kCubin) continue;
    std::set<std::string>& hashes = code["sm_" + std::to_string(header->architecture)];
    try {
      for (const auto& [symbol, hash] :
           ElfFile::from_bytes(expand(*header, stored)).function_hashes())
        hashes.insert(hash);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): damaged code matches no hash
    }
  }
}

}  // namespace

std::map<std::string, std::set<std::string>> machine_code_in_fatbins(std::string_view binary) {
  std::map<std::string, std::set<std::string>> code;
  for (std::size_t at = 0; (at = binary.find(kFatbinStart, at)) != std::string_view::npos;) {
    at += kFatbinStart.size();
    if (const auto size = record_at<std::uint64_t>(binary.substr(at)))
      add_images(binary.substr(at + sizeof *size, *size), code);
  }
  return code;
}

}  // namespace tunewright::inline cuda_backend
