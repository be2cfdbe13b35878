# The dot product of 16-bit vectors, accumulated in f32.
name: dot
backend: cuda
source: ../kernels/half/dot.cuh
kernel: tunewright::dot_kernel
template: [T, block, width, unroll, streaming]
parameters:
  block: [64, 128, 256, 512, 1024]
  width: [2, 4, 8]  # elements in a packet, which one instruction moves
  unroll: [1, 2, 4, 8]  # packets that a thread loads before it uses any
  streaming: [false, true]  # tell the caches to evict this data first
  blocks_per_sm: [1, 2, 4, 8, 16]  # caps the grid, and so the number of atomic additions
default: {block: 256, width: 8, unroll: 2, streaming: false, blocks_per_sm: 4}
constraints:
  - block * width * unroll <= 32768  # more would spill registers
  - 512 <= block * blocks_per_sm <= 4096
workloads:
  T: [f16, bf16]
  n: [2**16, 2**18, 2**20, 2**22, 2**24, 2**26]
launch:
  block: block
  grid: min(ceil_div(n, block * width * unroll), device.multiprocessors * blocks_per_sm)
arguments:
  # Signed terms keep the sum, and so its rounding error, small; x stays away from zero so that
  # most single terms are larger than the tolerance.
  - name: result
    type: f32
    size: 1
    role: out
    clear: true
    tolerance: {relative: 1.0e-5, absolute: 0.03}
  - {name: x, type: T, size: n, role: in, fill: {uniform: [0.5, 1]}}
  - {name: y, type: T, size: n, role: in, fill: uniform}
  - {name: n, type: i64, value: n}
reference: {function: "tunewright::reference::dot", source: ../kernels/half/reference.h}
libraries: [pthread]  # for the reference
rivals:
  cub:
    function: tunewright::rivals::cub_dot
    source: ../kernels/half/rivals.cuh
    clear: false
metrics:
  bytes: 2 * n * sizeof(T)
  items: n
search: {budget: 80}
