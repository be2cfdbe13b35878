# Transposes a row-major matrix through tiles in shared memory.
name: transpose
backend: cuda
source: ../kernels/shared_memory/transpose.cuh
kernel: tunewright::transpose_kernel
template: [T, block, tile_rows, tile_columns, output_order, streaming]
parameters:
  block: [64, 128, 256, 512]
  tile_rows: [32, 64, 128, 256]
  tile_columns: [32, 64, 128, 256]
  output_order: [false, true]  # consecutive blocks follow the output's rows, not the input's
  streaming: [false, true]  # tell the caches to evict this data first
default: {block: 128, tile_rows: 64, tile_columns: 64, output_order: false, streaming: false}
derived:
  tile_bytes: tile_rows * tile_columns * sizeof(T)
constraints:
  - tile_bytes <= device.max_shared_bytes
  - 32 <= tile_bytes // block <= 512  # bytes that a thread moves
workloads:
  - {T: [f16, bf16, f32, f64], rows: [2**8], columns: [2**8]}
  - {T: [f16, bf16, f32, f64], rows: [2**11], columns: [2**11]}
  - {T: [f16, bf16, f32, f64], rows: [2**13], columns: [2**13]}
launch:
  block: block
  grid: ceil_div(rows, tile_rows) * ceil_div(columns, tile_columns)
  shared_bytes: tile_bytes
arguments:
  - {name: y, type: T, size: rows * columns, role: out, tolerance: {relative: 0, absolute: 0}}
  - {name: x, type: T, size: rows * columns, role: in, fill: uniform}
  - {name: rows, type: i64, value: rows}
  - {name: columns, type: i64, value: columns}
reference:
  function: tunewright::reference::transpose
  source: ../kernels/shared_memory/reference.h
libraries: [pthread]  # for the reference
metrics:
  bytes: 2 * rows * columns * sizeof(T)
  items: rows * columns
search: {budget: 80}
