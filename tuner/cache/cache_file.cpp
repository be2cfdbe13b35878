#include "tuner/cache/cache_file.h"

#include <algorithm>

#include "tuner/cache/version_1.h"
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

}  // namespace

CacheFile::CacheFile(std::string bytes) : bytes_(std::move(bytes)) {
  const std::string_view body = checked_body(bytes_);
  has_tails_ = load_u32(bytes_.data() + twc::kMagic.size()) > 1;
  read_body(body);
  if (has_tails_) return;
  bytes_ = encode_cache(decode());
  has_tails_ = true;
  read_body(checked_body(bytes_));
}

void CacheFile::read_body(std::string_view body) {
  values_.clear();
  devices_.clear();
  kernels_.clear();
  rules_.clear();
  for (ByteReader sections(body); !sections.done();) {
    const std::string_view tag = sections.raw(4);
    const std::uint32_t flags = sections.u32();
    read_section(tag, flags, sections.raw(sections.u32()));
  }
  for (const Kernel& kernel : kernels_) {
    for (std::size_t i = 0; i < kernel.row_count; ++i) {
      if (fits(kernel, row(kernel, i))) continue;
      throw CacheError("an entry of '" + kernel.definition.name + "' does not fit its kernel");
    }
  }
  for (const twc::StoredRule& rule : rules_) {
    if (!fits(rule)) throw CacheError("a rule of '" + rule.kernel + "' does not fit its kernel");
  }
}

CacheFile::Kernel CacheFile::read_kernel(ByteReader& content) const {
  Kernel kernel;
  KernelDefinition& definition = kernel.definition;
  twc::transfer(content, definition);
  kernel.row_count = content.u32();
  kernel.row_bytes = content.u32();
  kernel.tail_offset = twc::tail_offset(definition);
  kernel.rows = content.raw(kernel.row_count * kernel.row_bytes).data();
  if (has_tails_) twc::transfer(content, definition.limits);
  if (kernel.row_bytes < (has_tails_ ? twc::row_bytes(definition) : kernel.tail_offset) ||
      !std::ranges::equal(definition.defaults, definition.parameters, {},
                          &CachedExpression::name)) {
    throw CacheError("the record of '" + definition.name + "' contradicts itself");
  }
  return kernel;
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
  } else if (tag == twc::kAlignments) {
    alignments_.clear();
    twc::transfer(content, alignments_);
  } else if (tag == twc::kRules) {
    rules_.clear();
    twc::transfer(content, rules_);
  } else if (tag == twc::kSources) {
    sources_ = bytes;
  } else if ((flags & twc::kRequired) != 0) {
    throw CacheError("its section '" + std::string(tag) + "' needs a newer Tunewright",
                     CacheError::Kind::too_new);
  }
}

bool CacheFile::fits(const Kernel& kernel, Row row) const {
  const std::size_t tail = kernel.tail_offset, end = has_tails_ ? tail + twc::kAlignmentsAt : tail;
  for (std::size_t offset = twc::kFingerprintAt; offset < end; offset += 4) {
    const std::uint32_t position = row.word(offset);
    const bool is_text = offset < twc::kValuesAt || offset >= tail;
    if (position >= values_.size() || (is_text && !values_[position].is_name())) return false;
  }
  if (has_tails_ && row.word(tail + twc::kAlignmentsAt) >= alignments_.size()) return false;
  const bool is_failure = has_tails_ && row.is(twc::kFailure);
  return row.word(twc::kDeviceAt) < devices_.size() &&
         (kernel.definition.has_baseline || is_failure || !row.is(twc::kBaseline));
}

// A test leads only to later nodes, so every walk ends at a leaf.
bool CacheFile::fits(const twc::StoredRule& rule) const {
  const auto owner = std::ranges::find(kernels_, rule.kernel,
                                       [](const Kernel& one) { return one.definition.name; });
  if (owner == kernels_.end() || rule.nodes.empty() || rule.rows.empty()) return false;
  const std::size_t axes =
      std::ranges::count(owner->definition.axes, "nearest", &CachedAxis::match);
  if (axes > tunings::detail::kMostRuleAxes || std::ranges::max(rule.rows) >= owner->row_count)
    return false;
  for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
    const tunings::detail::RuleNode& node = rule.nodes[i];
    const bool leads_on =
        node.next > i && node.next < rule.nodes.size() - 1 && (node.over | node.under) >> axes == 0;
    if (node.is_leaf() ? node.next >= rule.rows.size() : !leads_on) return false;
  }
  return true;
}

const CacheFile::Kernel& CacheFile::kernel(std::string_view name) const {
  std::vector<std::string> known;
  for (const Kernel& kernel : kernels_) {
    if (kernel.definition.name == name) return kernel;
    known.push_back(kernel.definition.name);
  }
  throw CacheError(unknown_name("kernel", name, known), CacheError::Kind::not_found);
}

CacheEntry CacheFile::decode_head(const KernelDefinition& definition, Row row) const {
  CacheEntry entry{.device = devices_[row.word(twc::kDeviceAt)].model,
                   .best_ms = row.number(twc::kBestAt),
                   .cold_cache = !row.is(twc::kWarmCache),
                   .in_graph = row.is(twc::kInGraph),
                   .fingerprint = row.text(twc::kFingerprintAt),
                   .code_hash = row.text(twc::kCodeHashAt),
                   .toolkit = row.text(twc::kToolkitAt),
                   .static_shared_bytes = row.word(twc::kStaticSharedAt)};
  if (!row.is(twc::kDefaultFailed)) entry.default_ms = row.number(twc::kDefaultAt);
  std::size_t next = 0;
  for (const CachedAxis& axis : definition.axes)
    entry.workload.emplace_back(axis.name, to_value(row.value(next++)));
  if (row.is(twc::kBaseline)) return entry;
  entry.parameters.emplace();
  for (const std::string& name : definition.parameters)
    entry.parameters->emplace_back(name, to_value(row.value(next++)));
  return entry;
}

void CacheFile::decode_tail(const Kernel& kernel, Row row, CacheEntry& entry) const {
  const std::size_t tail = kernel.tail_offset;
  entry.build_hash = row.text(tail + twc::kBuildHashAt);
  entry.alignments = alignments_[row.word(tail + twc::kAlignmentsAt)];
  entry.no_reference = row.is(twc::kNoReference);
  if (row.is(twc::kInDoubt)) entry.doubt = row.text(tail + twc::kReasonAt);
  entry.span.most_growth = row.number(tail + twc::kMostGrowthAt);
  std::size_t offset = tail + twc::kIntervalsAt;
  for (const CachedAxis& axis : kernel.definition.axes) {
    if (axis.match != "nearest") continue;
    const Interval interval{row.number(offset), row.number(offset + 8)};
    if (interval != Interval{}) entry.span.intervals[axis.name] = interval;
    offset += 16;
  }
}

TuningCache CacheFile::decode() const {
  std::vector<std::vector<SourceFile>> sources;
  if (ByteReader content(sources_); !content.done()) twc::transfer(content, sources);
  TuningCache cache{devices_};
  for (const Kernel& kernel : kernels_) {
    CachedKernel& decoded = cache.kernels.emplace_back(CachedKernel{kernel.definition});
    for (std::size_t i = 0; i < kernel.row_count; ++i) {
      const Row stored = row(kernel, i);
      CacheEntry entry = decode_head(kernel.definition, stored);
      if (stored.word(twc::kSourcesAt) < sources.size())
        entry.sources = sources[stored.word(twc::kSourcesAt)];
      if (has_tails_) {
        decode_tail(kernel, stored, entry);
      } else {
        entry.span = span_checked_by_version_1(kernel.definition, entry.workload,
                                               stored.is(twc::kExactOnly));
        if (!entry.default_ms) decoded.failures.push_back(default_failure_of_version_1(entry));
      }
      if (has_tails_ && stored.is(twc::kFailure)) {
        decoded.failures.push_back({std::move(entry),
                                    stored.text(kernel.tail_offset + twc::kReasonAt),
                                    stored.is(twc::kOfDefault), stored.is(twc::kWrongResult)});
      } else {
        decoded.entries.push_back(std::move(entry));
      }
    }
  }
  for (const auto& [name, rows, nodes, slowdown, nearest_slowdown] : rules_) {
    SizeRule& rule =
        cache.rules.emplace_back(SizeRule{name, {}, {}, nodes, slowdown, nearest_slowdown});
    const Kernel& owner = kernel(name);
    for (const std::uint32_t position : rows) {
      const CacheEntry entry = decode_head(owner.definition, row(owner, position));
      rule.device = entry.device;
      rule.members.push_back({entry.workload, entry.parameters});
    }
  }
  return cache;
}

TuningCache decode_cache(std::string_view bytes) { return CacheFile(std::string(bytes)).decode(); }

}  // namespace tunewright
