#include "tuner/cache/cache_file.h"

#include <algorithm>

#include "tuner/expression/suggest.h"

namespace tunewright {
namespace {

std::string_view checked_body(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = twc::kMagic.size() + 8, kChecksumBytes = 4;
  if (!twc::kMagic.starts_with(bytes.substr(0, twc::kMagic.size()))) {
    throw CacheError("this is not a tuning cache, or it was transferred as text");
  }
  if (bytes.size() < kHeaderBytes) throw CacheError("the file is cut short");
  ByteReader header(bytes.substr(twc::kMagic.size()));
  const std::uint32_t version = header.u32(), length = header.u32();
  const std::size_t covered = kHeaderBytes + length;
  if (bytes.size() != covered + kChecksumBytes) {
    throw CacheError("the file is cut short or damaged: it has " + std::to_string(bytes.size()) +
                     " bytes, and its header says " + std::to_string(covered + kChecksumBytes));
  }
  if (load_u32(bytes.data() + covered) != crc32(bytes.substr(0, covered))) {
    throw CacheError("the file is damaged: its checksum does not match");
  }
  if (version > kCacheFormatVersion) {
    throw CacheError(
        "it has format version " + std::to_string(version) + ", which needs a newer Tunewright",
        CacheError::Kind::too_new);
  }
  return bytes.substr(kHeaderBytes, length);
}

CacheFile::Kernel read_kernel(ByteReader& content) {
  CacheFile::Kernel kernel;
  twc::transfer(content, kernel.definition);
  kernel.entries = content.u32();
  kernel.row_bytes = content.u32();
  kernel.rows = content.raw(kernel.entries * kernel.row_bytes).data();
  const KernelDefinition& definition = kernel.definition;
  if (kernel.row_bytes < twc::row_bytes(definition) ||
      !std::ranges::equal(definition.defaults, definition.parameters, {},
                          &CachedExpression::name)) {
    throw CacheError("the record of '" + definition.name + "' contradicts itself");
  }
  return kernel;
}

}  // namespace

CacheFile::CacheFile(std::string bytes) : bytes_(std::move(bytes)) {
  for (ByteReader body(checked_body(bytes_)); !body.done();) {
    const std::string_view tag = body.raw(4);
    const std::uint32_t flags = body.u32();
    read_section(tag, flags, body.raw(body.u32()));
  }
  for (const Kernel& kernel : kernels_) {
    for (std::size_t i = 0; i < kernel.entries; ++i) {
      if (fits(kernel.definition, row(kernel, i))) continue;
      throw CacheError("an entry of '" + kernel.definition.name + "' does not fit its kernel");
    }
  }
}

// What follows the known part of a section, or of a row, is a later release's.
void CacheFile::read_section(std::string_view tag, std::uint32_t flags, std::string_view bytes) {
  ByteReader content(bytes);
  if (tag == twc::kValues) {
    const std::size_t count = content.u32();
    values_.reserve(std::min(count, bytes.size()));
    for (std::size_t i = 0; i < count; ++i) values_.push_back(content.scalar());
  } else if (tag == twc::kDevice) {
    twc::transfer(content, devices_.emplace_back());
  } else if (tag == twc::kKernel) {
    kernels_.push_back(read_kernel(content));
  } else if (tag == twc::kSources) {
    sources_ = bytes;
  } else if ((flags & twc::kRequired) != 0) {
    throw CacheError("its section '" + std::string(tag) + "' needs a newer Tunewright",
                     CacheError::Kind::too_new);
  }
}

bool CacheFile::fits(const KernelDefinition& definition, Row row) const {
  for (std::size_t offset = twc::kFingerprintAt; offset < twc::row_bytes(definition); offset += 4) {
    const std::uint32_t position = row.word(offset);
    if (position >= values_.size() || (offset < twc::kValuesAt && !values_[position].is_name()))
      return false;
  }
  return row.word(twc::kDeviceAt) < devices_.size() &&
         (definition.has_baseline || !row.is(twc::kBaseline));
}

const CacheFile::Kernel& CacheFile::kernel(std::string_view name) const {
  std::vector<std::string> known;
  for (const Kernel& kernel : kernels_) {
    if (kernel.definition.name == name) return kernel;
    known.push_back(kernel.definition.name);
  }
  throw CacheError(unknown_name("kernel", name, known), CacheError::Kind::not_found);
}

TuningCache CacheFile::decode() const {
  std::vector<std::vector<SourceFile>> sources;
  if (ByteReader content(sources_); !content.done()) twc::transfer(content, sources);
  TuningCache cache{devices_};
  for (const Kernel& kernel : kernels_) {
    const KernelDefinition& definition = kernel.definition;
    std::vector<CacheEntry>& entries = cache.kernels.emplace_back(CachedKernel{definition}).entries;
    for (std::size_t i = 0; i < kernel.entries; ++i) {
      const Row stored = row(kernel, i);
      CacheEntry& entry = entries.emplace_back(
          CacheEntry{.device = devices_[stored.word(twc::kDeviceAt)].model,
                     .best_ms = stored.time(twc::kBestAt),
                     .exact_only = stored.is(twc::kExactOnly),
                     .cold_cache = !stored.is(twc::kWarmCache),
                     .fingerprint = stored.text(twc::kFingerprintAt),
                     .code_hash = stored.text(twc::kCodeHashAt),
                     .toolkit = stored.text(twc::kToolkitAt),
                     .static_shared_bytes = stored.word(twc::kStaticSharedAt)});
      if (!stored.is(twc::kDefaultFailed)) entry.default_ms = stored.time(twc::kDefaultAt);
      if (stored.word(twc::kSourcesAt) < sources.size())
        entry.sources = sources[stored.word(twc::kSourcesAt)];
      std::size_t next = 0;
      for (const CachedAxis& axis : definition.axes)
        entry.workload.emplace_back(axis.name, to_value(stored.value(next++)));
      if (stored.is(twc::kBaseline)) continue;
      entry.parameters.emplace();
      for (const std::string& name : definition.parameters)
        entry.parameters->emplace_back(name, to_value(stored.value(next++)));
    }
  }
  return cache;
}

TuningCache decode_cache(std::string_view bytes) { return CacheFile(std::string(bytes)).decode(); }

}  // namespace tunewright
