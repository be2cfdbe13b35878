#include "tuner/compile/fingerprint.h"

#include "tests/support/context.h"
#include "tests/support/project.h"

namespace tunewright {
namespace {

using Fingerprint = Project;

// Were it to change, an upgrade would make every stored entry stale. The spec has every key and
// every kind of expression that counts; never edit it, or the digest.
TEST_F(Fingerprint, OfAGivenSpecIsTheSameInEveryRelease) {
  write("k.cu", "");
  write("spec.yaml", R"yaml(name: k
backend: cuda
source: k.cu
kernel: k
compiler: nvrtc
flags: [--use_fast_math]
template: [T, "Traits<{items}, {items > 1 and not wide or n == 0}>"]
defines: {WIDTH: "2 if items in [1, 2] else -4"}
parameters: {items: [1, 2], wide: [false, true]}
default: {items: 1, wide: false}
workloads: {T: [f32], n: [64]}
derived: {tile: 32 * items}
launch: {block: [32, 1], grid: "ceil_div(n, tile)", shared_bytes: tile << 2}
arguments:
  - {name: y, type: T, size: n, role: out, clear: true, tolerance: {relative: 0.5, absolute: 1e-3}}
  - {name: x, type: T, size: n, role: in, fill: {uniform: [1, 2.5]}, symbol: filter}
  - {name: z, type: i32, size: n, role: in, fill: iota}
  - {name: unused, type: T, pointer: none}
  - {name: n, type: i64, value: n}
baseline: {function: stock}
setup: {function: fill, arguments: [x, items + 1]}
verify: {function: judge}
objective: {minimize: time / items}
)yaml");
  EXPECT_EQ(fingerprint_of(read_test_spec(path("spec.yaml")), {{"k.cu", "00ff"}}),
            "7f4606b31a6a045c638557dcc863f18f");
}

}  // namespace
}  // namespace tunewright
