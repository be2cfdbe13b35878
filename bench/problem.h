// A kernel on one workload: the data that its entries share, and what they must make of it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tuner/judge/element.h"

namespace tunewright::bench {

class Operands;

enum class Role { in, out, inout };

struct Buffer {
  Role role = Role::in;
  std::int64_t count = 0;
  Pattern pattern;  // what it holds before a launch: poison, for an output

  std::size_t bytes() const { return count * pattern.encoding.bytes; }
};

// Each kernel reads the ones that its spec names.
struct Scalars {
  std::int64_t n = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  int bins = 0;
  float a = 0;
};

struct Problem {
  std::string name;  // "axpy/f16/n:65536"
  Scalars scalars;
  std::vector<Buffer> buffers;  // in the spec's order
  std::int64_t items = 0;
  std::int64_t bytes = 0;                // read plus written
  std::function<void(Operands&)> check;  // after one launch; throws if the output is wrong
};

}  // namespace tunewright::bench
