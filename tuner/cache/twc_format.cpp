#include <algorithm>
#include <tuple>

#include "tuner/cache/bytes.h"
#include "tuner/cache/tuning_cache.h"

namespace tunewright {
namespace {

// As in PNG: a transfer in text mode changes these bytes.
constexpr std::string_view kMagic = "\x89TWC\r\n\x1a\n";
constexpr std::size_t kHeaderBytes = kMagic.size() + 8, kChecksumBytes = 4;
constexpr std::string_view kDeviceSection = "DEVI", kKernelSection = "KERN";
constexpr std::uint32_t kRequired = 1;

// The layout of each record.
auto fields(DeviceModel& x) {
  return std::tie(x.backend, x.name, x.architecture, x.multiprocessors, x.memory_bytes);
}
auto fields(CachedDevice& x) { return std::tie(x.model, x.attributes); }
auto fields(NamedValues::value_type& x) { return std::tie(x.first, x.second); }
auto fields(CachedAxis& x) { return std::tie(x.name, x.match, x.type, x.compiled_in); }
auto fields(CachedExpression& x) { return std::tie(x.name, x.text); }
auto fields(KernelDefinition& x) {
  return std::tie(x.name, x.backend, x.has_baseline, x.parameters, x.axes, x.defaults, x.derived,
                  x.launch, x.requirements, x.constraints);
}
auto fields(CacheEntry& x) {
  return std::tie(x.device, x.workload, x.parameters, x.best_ms, x.default_ms, x.exact_only,
                  x.cold_cache, x.fingerprint, x.code_hash, x.toolkit);
}
auto fields(CachedKernel& x) { return std::tie(x.definition, x.entries); }

template <class Stream, class T>
void transfer(Stream& stream, T& value) {
  if constexpr (requires { fields(value); }) {
    std::apply([&](auto&... field) { (transfer(stream, field), ...); }, fields(value));
  } else if constexpr (requires { value.has_value(); }) {
    bool present = value.has_value();
    stream(present);
    if (present && !value) value.emplace();
    if (present) transfer(stream, *value);
  } else if constexpr (requires { value.emplace_back(); }) {
    auto count = static_cast<std::uint32_t>(value.size());
    stream(count);
    // One at a time, so that a false count runs out of bytes before it runs out of memory.
    for (std::size_t i = 0; i < count; ++i) {
      transfer(stream, i < value.size() ? value[i] : value.emplace_back());
    }
  } else {
    stream(value);
  }
}

template <class Record>
void write_section(ByteWriter& body, std::string_view tag, Record record) {
  ByteWriter content;
  transfer(content, record);
  body.raw(tag);
  body(kRequired);
  body(content.bytes());
}

std::string_view checked_body(std::string_view bytes) {
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
    throw CacheError("this is not a tuning cache, or it was transferred as text");
  }
  if (bytes.size() < kHeaderBytes) throw CacheError("the file is cut short");
  ByteReader header(bytes.substr(kMagic.size()));
  std::uint32_t version = 0, length = 0, checksum = 0;
  header(version);
  header(length);
  const std::size_t covered = kHeaderBytes + length;
  if (bytes.size() != covered + kChecksumBytes) {
    throw CacheError("the file is cut short or damaged: it has " + std::to_string(bytes.size()) +
                     " bytes, and its header says " + std::to_string(covered + kChecksumBytes));
  }
  ByteReader(bytes.substr(covered))(checksum);
  if (checksum != crc32(bytes.substr(0, covered))) {
    throw CacheError("the file is damaged: its checksum does not match");
  }
  if (version > kCacheFormatVersion) {
    throw CacheError("it has format version " + std::to_string(version) +
                     ", which needs a newer Tunewright");
  }
  return bytes.substr(kHeaderBytes, length);
}

bool has_all(const NamedValues& values, const auto& names, auto name_of) {
  return std::ranges::equal(values, names, {}, &NamedValues::value_type::first, name_of);
}

void check_consistent(const TuningCache& cache) {
  for (const auto& [definition, entries] : cache.kernels) {
    for (const CacheEntry& entry : entries) {
      const bool fits =
          std::ranges::count(cache.devices, entry.device, &CachedDevice::model) != 0 &&
          has_all(entry.workload, definition.axes, &CachedAxis::name) &&
          (!entry.parameters || has_all(*entry.parameters, definition.parameters, std::identity()));
      if (!fits) throw CacheError("an entry of '" + definition.name + "' does not fit its kernel");
    }
  }
}

}  // namespace

std::string encode_cache(const TuningCache& cache) {
  ByteWriter body, file;
  for (const CachedDevice& device : cache.devices) write_section(body, kDeviceSection, device);
  for (const CachedKernel& kernel : cache.kernels) write_section(body, kKernelSection, kernel);
  file.raw(kMagic);
  file(kCacheFormatVersion);
  file(body.bytes());
  file(crc32(file.bytes()));
  return file.bytes();
}

TuningCache decode_cache(std::string_view bytes) {
  TuningCache cache;
  for (ByteReader body(checked_body(bytes)); !body.done();) {
    const std::string_view tag = body.raw(4);
    std::uint32_t flags = 0, length = 0;
    body(flags);
    body(length);
    ByteReader content(body.raw(length));
    if (tag == kDeviceSection) {
      transfer(content, cache.devices.emplace_back());
    } else if (tag == kKernelSection) {
      transfer(content, cache.kernels.emplace_back());
    } else if ((flags & kRequired) != 0) {
      throw CacheError("its section '" + std::string(tag) + "' needs a newer Tunewright");
    }
  }
  check_consistent(cache);
  return cache;
}

}  // namespace tunewright
