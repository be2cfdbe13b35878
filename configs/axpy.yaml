# y = a * x + y.
name: axpy
backend: cuda
source: ../kernels/half/axpy.cuh
kernel: tunewright::axpy_kernel
template: [T, block, width, unroll, streaming]
parameters:
  block: [64, 128, 256, 512, 1024]
  width: [2, 4, 8]  # elements in a packet, which one instruction moves
  unroll: [1, 2, 4, 8]  # packets that a thread loads before it uses any
  streaming: [false, true]  # tell the caches to evict this data first
default: {block: 256, width: 8, unroll: 2, streaming: false}
constraints:
  - block * width * unroll <= 32768  # more would spill registers
workloads:
  T: [f16, bf16]
  n: [2**16, 2**18, 2**20, 2**22, 2**24, 2**26]
launch:
  block: block
  grid: ceil_div(n, block * width * unroll)
arguments:
  - {name: y, type: T, size: n, role: inout, fill: uniform}
  - {name: x, type: T, size: n, role: in, fill: uniform}
  - {name: a, type: T, value: 1.5}
  - {name: n, type: i64, value: n}
reference: {function: "tunewright::reference::axpy", source: ../kernels/half/reference.h}
libraries: [pthread]  # for the reference
rivals:
  thrust:
    function: tunewright::rivals::thrust_axpy
    source: ../kernels/half/rivals.cuh
metrics:
  bytes: 3 * n * sizeof(T)
  items: n
search: {budget: 60}
