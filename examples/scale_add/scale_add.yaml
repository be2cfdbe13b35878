name: scale_add
backend: cuda
source: scale_add.cu
kernel: scale_add
template: [T, items]
parameters:
  block: {from: 32, to: 1024, step: 32}
  items: [1, 2, 4, 8]
default: {block: 256, items: 1}
constraints:
  - block * items <= 4096
workloads:
  T: [f16, f32]
  n: [2**16, 2**24]
launch:
  block: block
  grid: ceil_div(n, block * items)
arguments:
  - {name: y, type: T, size: n, role: inout}
  - {name: x, type: T, size: n, role: in}
  - {name: a, type: T, value: 2}
  - {name: n, type: i64, value: n}
metrics:
  bytes: 3 * n * sizeof(T)
