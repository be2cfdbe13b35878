#include "bench/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>

#include "tuner/judge/status.h"

namespace tunewright::bench {
namespace {

constexpr std::int64_t kRuns = 64;
constexpr std::int64_t kRunLength = 64;

SortSummary summarize(Operands& operands, std::size_t keys) {
  const std::vector<Buffer>& buffers = operands.problem().buffers;
  SortArrays arrays{static_cast<std::uint64_t>(buffers[keys].count), operands.data(keys),
                    buffers[keys].pattern.encoding};
  if (const std::size_t values = keys + 2; values < buffers.size()) {
    arrays.values = operands.data(values);
    arrays.value_bytes = buffers[values].pattern.encoding.bytes;
  }
  return operands.device().summarize(arrays);
}

[[noreturn]] void fail(const std::string& cause) {
  throw VariantFailure(Status::wrong_result, "wrong output: " + cause);
}

}  // namespace

void check_sample(Operands& operands, std::size_t buffer, Tolerance tolerance,
                  const std::function<double(std::int64_t index)>& expected) {
  const Buffer& output = operands.problem().buffers[buffer];
  const Encoding encoding = output.pattern.encoding;
  const std::int64_t length = std::min(kRunLength, output.count);
  const std::int64_t runs = std::min(kRuns, (output.count + length - 1) / length);
  for (std::int64_t run = 0; run < runs; ++run) {
    const std::int64_t first = (output.count - length) * run / std::max<std::int64_t>(runs - 1, 1);
    std::array<std::byte, kRunLength * sizeof(std::uint64_t)> elements{};
    operands.device().download(elements.data(), operands.data(buffer) + first * encoding.bytes,
                               length * encoding.bytes);
    for (std::int64_t i = 0; i < length; ++i) {
      std::uint64_t actual = 0;
      std::memcpy(&actual, &elements[i * encoding.bytes], encoding.bytes);
      const double wanted = expected(first + i);
      const std::uint64_t wanted_bits = encoding.fraction_bits == 0
                                            ? static_cast<std::uint64_t>(wanted)
                                            : encode_float(wanted, encoding);
      if (element_matches(actual, wanted_bits, encoding, tolerance)) continue;
      fail(fmt::format("element {} is {}, not {}", first + i, decode(actual, encoding), wanted));
    }
  }
}

void check_sorted(Operands& operands) {
  const SortSummary input = summarize(operands, 0), output = summarize(operands, 1);
  if (output.fingerprint != input.fingerprint) fail("it does not hold the input's elements");
  if (output.misordered != 0) fail(fmt::format("{} elements are out of order", output.misordered));
}

std::vector<double> add_up(std::int64_t count, std::size_t size,
                           const std::function<void(std::vector<double>&, std::int64_t)>& add) {
  const std::int64_t threads = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<std::vector<double>>> parts;
  parts.reserve(threads);
  for (std::int64_t thread = 0; thread < threads; ++thread) {
    parts.push_back(std::async(std::launch::async, [&, thread] {
      std::vector<double> totals(size);
      const std::int64_t end = count * (thread + 1) / threads;
      for (std::int64_t i = count * thread / threads; i < end; ++i) add(totals, i);
      return totals;
    }));
  }
  std::vector<double> totals(size);
  for (auto& part : parts) std::ranges::transform(totals, part.get(), totals.begin(), std::plus{});
  return totals;
}

}  // namespace tunewright::bench
