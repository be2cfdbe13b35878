# Rounds f32 to 16-bit floats.
name: from_f32
backend: cuda
source: ../kernels/half/convert.cuh
kernel: tunewright::from_f32_kernel
template: [T, block, width, unroll, streaming]
parameters:
  block: [64, 128, 256, 512, 1024]
  width: [2, 4]  # elements in a packet, which one instruction moves
  unroll: [1, 2, 4, 8]  # packets that a thread loads before it uses any
  streaming: [false, true]  # tell the caches to evict this data first
default: {block: 256, width: 4, unroll: 4, streaming: false}
workloads:
  T: [f16, bf16]
  n: [2**16, 2**18, 2**20, 2**22, 2**24, 2**26]
launch:
  block: block
  grid: ceil_div(n, block * width * unroll)
arguments:
  - {name: y, type: T, size: n, role: out, tolerance: {relative: 0, absolute: 0}}
  - {name: x, type: f32, size: n, role: in, fill: uniform}
  - {name: n, type: i64, value: n}
reference: {function: "tunewright::reference::from_f32", source: ../kernels/half/reference.h}
libraries: [pthread]  # for the reference
rivals:
  thrust:
    function: tunewright::rivals::thrust_convert
    source: ../kernels/half/rivals.cuh
metrics:
  bytes: n * (sizeof(T) + 4)
  items: n
search: {budget: 50}
