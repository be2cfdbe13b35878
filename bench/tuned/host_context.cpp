// Says what the tuned entries were built from, so it is rebuilt whenever they are.
#include "bench/suite.h"

#ifndef TUNEWRIGHT_BENCH_CACHE
#define TUNEWRIGHT_BENCH_CACHE "unnamed"
#endif

namespace tunewright::bench {
namespace {

const Registration registration("host", [](Suite& suite) {
  suite.context.emplace_back("tuning_cache", TUNEWRIGHT_BENCH_CACHE);
  suite.context.emplace_back("host_compiler", __VERSION__);
});

}  // namespace
}  // namespace tunewright::bench
