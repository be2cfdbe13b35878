name: smooth
backend: cuda
source: smooth.cu
kernel: smooth
parameters:  # with no `template`, each is a macro
  BLOCK: [32, 64, 128, 256, 512]
  ITEMS: [1, 2, 4, 8]
default: {BLOCK: 32, ITEMS: 1}
workloads:
  n: [2**16, 2**24]
launch:
  block: BLOCK
  grid: ceil_div(n, BLOCK * ITEMS)
arguments:
  - {name: y, type: f32, size: n, role: out}
  - {name: x, type: f32, size: n + 8, role: in}
  - {name: filter, type: f32, size: 9, role: in, memory: constant}
  - {name: n, type: i32, value: n}
metrics:
  bytes: 8 * n
