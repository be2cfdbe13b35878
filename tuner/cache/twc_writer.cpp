#include <algorithm>
#include <map>

#include "tuner/cache/twc_layout.h"

namespace tunewright {
namespace {

// Holds each item once, in the order of first use.
template <class Item>
struct Pool {
  std::uint32_t position_of(const Item& item) {
    const auto [known, is_new] = positions.try_emplace(item, items.size());
    if (is_new) items.push_back(item);
    return known->second;
  }

  std::vector<Item> items;
  std::map<Item, std::uint32_t> positions;
};

template <class Record>
ByteWriter bytes_of(Record record) {
  ByteWriter content;
  twc::transfer(content, record);
  return content;
}

void write_section(ByteWriter& body, std::string_view tag, const ByteWriter& content,
                   std::uint32_t flags = twc::kRequired) {
  body.raw(tag);
  body(flags);
  body.with_length(content.bytes());
}

class TwcWriter {
 public:
  explicit TwcWriter(TuningCache cache) : cache_(std::move(cache)) { sort_cache(cache_); }

  std::string write() {
    ByteWriter kernels, body, file;
    for (const CachedKernel& kernel : cache_.kernels) {
      ByteWriter content = bytes_of(kernel.definition);
      content(static_cast<std::uint32_t>(kernel.entries.size() + kernel.failures.size()));
      content(static_cast<std::uint32_t>(twc::row_bytes(kernel.definition)));
      for (const CacheEntry& entry : kernel.entries) {
        write_row(content, kernel.definition, entry, flag(!entry.doubt.empty(), twc::kInDoubt),
                  entry.doubt);
      }
      for (const auto& [record, reason, of_default, is_wrong_result] : kernel.failures) {
        write_row(content, kernel.definition, record,
                  twc::kFailure | flag(of_default, twc::kOfDefault) |
                      flag(is_wrong_result, twc::kWrongResult),
                  reason);
      }
      content.raw(bytes_of(kernel.definition.limits).bytes());
      write_section(kernels, twc::kKernel, content);
    }
    write_section(body, twc::kValues, bytes_of(values_.items));
    for (const CachedDevice& device : cache_.devices)
      write_section(body, twc::kDevice, bytes_of(device));
    body.raw(kernels.bytes());
    write_section(body, twc::kAlignments, bytes_of(alignments_.items));
    write_section(body, twc::kSources, bytes_of(sources_.items), 0);
    if (const auto rules = current_rules(); !rules.empty())
      write_section(body, twc::kRules, bytes_of(rules), 0);

    file.raw(twc::kMagic);
    file(kCacheFormatVersion);
    file.with_length(body.bytes());
    file(crc32(file.bytes()));
    return file.bytes();
  }

 private:
  static std::uint32_t flag(bool is_set, std::uint32_t bit) { return is_set ? bit : 0U; }

  std::vector<twc::StoredRule> current_rules() const {
    std::vector<twc::StoredRule> stored;
    for (const CachedKernel& kernel : cache_.kernels) {
      for (const SizeRule& rule : cache_.rules) {
        const auto rows = rule.kernel == kernel.definition.name ? rule.positions_in(kernel.entries)
                                                                : std::nullopt;
        if (rows)
          stored.push_back({rule.kernel, *rows, rule.nodes, rule.slowdown, rule.nearest_slowdown});
      }
    }
    return stored;
  }

  void write_row(ByteWriter& row, const KernelDefinition& kernel, const CacheEntry& entry,
                 std::uint32_t flags, const std::string& reason) {
    const auto device = std::ranges::find(cache_.devices, entry.device, &CachedDevice::model);
    row(static_cast<std::uint32_t>(device - cache_.devices.begin()));
    row(flags | flag(!entry.parameters, twc::kBaseline) |
        flag(!entry.default_ms, twc::kDefaultFailed) | flag(entry.no_reference, twc::kNoReference) |
        flag(!entry.cold_cache, twc::kWarmCache) | flag(entry.in_graph, twc::kInGraph));
    row(entry.best_ms);
    row(entry.default_ms.value_or(0));
    row(sources_.position_of(entry.sources));
    row(entry.static_shared_bytes);
    for (const std::string& text : {entry.fingerprint, entry.code_hash, entry.toolkit}) {
      row(values_.position_of(text));
    }
    for (const auto& [name, value] : entry.workload) row(values_.position_of(value));
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      row(entry.parameters ? values_.position_of(entry.parameters->at(i).second) : 0U);
    }
    row(values_.position_of(reason));
    row(values_.position_of(entry.build_hash));
    row(alignments_.position_of(entry.alignments));
    row(entry.span.most_growth);
    for (const CachedAxis& axis : kernel.axes) {
      if (axis.match != "nearest") continue;
      const auto found = entry.span.intervals.find(axis.name);
      const auto [low, high] = found != entry.span.intervals.end() ? found->second : Interval{};
      row(low);
      row(high);
    }
  }

  TuningCache cache_;
  Pool<Value> values_;
  Pool<std::vector<SourceFile>> sources_;
  Pool<NamedValues> alignments_;
};

}  // namespace

void sort_cache(TuningCache& cache) {
  std::ranges::sort(cache.devices, std::less(), &CachedDevice::model);
  for (CachedDevice& device : cache.devices) std::ranges::sort(device.attributes);
  std::ranges::sort(cache.kernels, {},
                    [](const CachedKernel& kernel) { return kernel.definition.name; });
  std::ranges::sort(cache.rules, {}, [](const SizeRule& rule) {
    return std::tie(rule.kernel, rule.device, rule.members[0].workload);
  });
  for (CachedKernel& kernel : cache.kernels) {
    std::ranges::sort(kernel.entries, [](const CacheEntry& a, const CacheEntry& b) {
      return std::tie(a.device, a.workload) < std::tie(b.device, b.workload);
    });
    std::ranges::sort(kernel.failures, {}, [](const Failure& failure) {
      const CacheEntry& record = failure.record;
      return std::tie(record.device, record.workload, record.parameters, failure.reason);
    });
  }
}

std::string encode_cache(const TuningCache& cache) { return TwcWriter(cache).write(); }

}  // namespace tunewright
