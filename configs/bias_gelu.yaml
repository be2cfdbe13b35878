# y[row][column] = gelu(x[row][column] + bias[column]), with the tanh form of GELU.
name: bias_gelu
backend: cuda
source: ../kernels/half/bias_gelu.cuh
kernel: tunewright::bias_gelu_kernel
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
  rows: [2**6, 2**10, 2**14]
  columns: [2**10, 2**12]
launch:
  block: block
  grid: ceil_div(rows * columns, block * width * unroll)
arguments:
  - {name: y, type: T, size: rows * columns, role: out}
  - {name: x, type: T, size: rows * columns, role: in, fill: {uniform: [-4, 4]}}
  - {name: bias, type: T, size: columns, role: in, fill: uniform}
  - {name: rows, type: i64, value: rows}
  - {name: columns, type: i64, value: columns}
reference: {function: "tunewright::reference::bias_gelu", source: ../kernels/half/reference.h}
libraries: [pthread]  # for the reference
metrics:
  bytes: (2 * rows + 1) * columns * sizeof(T)
  items: rows * columns
search: {budget: 60}
