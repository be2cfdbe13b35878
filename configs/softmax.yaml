# Softmax over each row of a matrix. Rows wait in shared memory between the passes.
name: softmax
backend: cuda
source: ../kernels/shared_memory/softmax.cuh
kernel: tunewright::softmax_kernel
template: [T, block, threads_per_row, streaming]
parameters:
  block: [32, 64, 128, 256, 512, 1024]
  threads_per_row: [8, 16, 32, 64, 128, 256, 512, 1024]
  streaming: [false, true]  # tell the caches to evict the output first
default: {block: 128, threads_per_row: 128, streaming: false}
constraints:
  - threads_per_row <= block
requires:
  - columns <= 2**30
workloads:
  - {T: [f16, bf16, f32], rows: [2**9, 2**19], columns: [2**7]}
  - {T: [f16, bf16, f32], rows: [2**8, 2**16], columns: [2**10]}
  - {T: [f16, bf16, f32], rows: [2**8, 2**14], columns: [2**12]}
  - {T: [f16, bf16, f32], rows: [2**5, 2**11], columns: [2**15]}
launch:
  block: block
  grid: ceil_div(rows, block // threads_per_row)
  # The block's rows, or as much of them as fits beside 256 bytes of static use.
  shared_bytes: >-
    min(block // threads_per_row * round_up(columns * sizeof(T), 16),
    device.max_shared_bytes - 256)
arguments:
  # Outputs are near 1 / columns, so the absolute term is only one step of a subnormal f16.
  - name: y
    type: T
    size: rows * columns
    role: out
    tolerance:
      relative: 2**-10 if T == f16 else 2**-7 if T == bf16 else 1.0e-5
      absolute: 2**-24 if T == f16 else 0
  - {name: x, type: T, size: rows * columns, role: in, fill: {uniform: [-4, 4]}}
  - {name: rows, type: i64, value: rows}
  - {name: columns, type: i64, value: columns}
reference:
  function: tunewright::reference::softmax
  source: ../kernels/shared_memory/reference.h
libraries: [pthread]  # for the reference
metrics:
  bytes: 2 * rows * columns * sizeof(T)
  items: rows * columns
search: {budget: 50}
