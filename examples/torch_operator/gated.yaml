name: gated
backend: cuda
source: gated.cu
kernel: gated
template: [items]
parameters:
  block: [256, 128, 512]
  items: [1, 2, 4, 8]
workloads:
  n: [2**16, 2**22]
launch: {block: block, grid: "ceil_div(n, block * items)"}
arguments:
  - {name: y, type: f32, size: n, role: out}
  - {name: x, type: f32, size: n, role: in}
  - {name: gate, type: f32, size: n, role: in}
  - {name: n, type: i64, value: n}
