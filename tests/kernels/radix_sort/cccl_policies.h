// CCCL's own onesweep policies, read from the headers that the tests are compiled against.
#pragma once

#include <string>
#include <vector>

namespace tunewright::test {

// The values are those that the kernel runs with, after CUB has rescaled them for the types.
struct CcclPolicy {
  std::string origin;  // such as "stock sm_90" or "tuned sm_100"
  int threads;
  int items;
  int bits;
  std::string rank;
  std::string scan;
  int parts;
  std::string store;
  int histogram_threads;
  int histogram_items;
  int histogram_parts;
};

// For 32-bit offsets. Types have their names in a spec, and keys alone have an empty `value`.
// Gives nothing for types that no shipped spec has.
std::vector<CcclPolicy> cccl_policies(const std::string& key, const std::string& value);

}  // namespace tunewright::test
