# Counts the integers in [0, bins). The occupancy API chooses the block size.
name: histogram
backend: cuda
source: ../kernels/shared_memory/histogram.cuh
kernel: tunewright::histogram_kernel
template: [T, unroll, warps_per_copy, streaming]
parameters:
  unroll: [1, 2, 4]  # packets that a thread loads before it counts any
  warps_per_copy: [1, 2, 4, 8, 16, 32]  # warps that share a copy of the counters
  streaming: [false, true]  # tell the caches to evict the samples first
  blocks_per_sm: [1, 2, 4]  # caps the grid, and so the number of merges
default: {unroll: 2, warps_per_copy: 32, streaming: false, blocks_per_sm: 2}
requires:
  - 4 * bins <= device.max_shared_bytes
workloads:
  - {T: [u8], n: [2**16, 2**20, 2**24, 2**26], bins: [2**8]}
  - {T: [u16, i32], n: [2**16, 2**20, 2**24, 2**26], bins: [2**8, 2**14]}
launch:
  block: auto
  grid: >-
    min(ceil_div(n, block * unroll * (16 // sizeof(T))), device.multiprocessors * blocks_per_sm)
  shared_bytes: ceil_div(block, 32 * warps_per_copy) * bins * 4
arguments:
  - {name: counts, type: u64, size: bins, role: out, clear: true}
  # An eighth more values than bins, where the type has them, so that some samples are dropped.
  - name: samples
    type: T
    size: n
    role: in
    fill: {uniform: [0, "min(bins + bins // 8, 256**sizeof(T))"]}
  - {name: n, type: i64, value: n}
  - {name: bins, type: i32, value: bins}
reference:
  function: tunewright::reference::histogram
  source: ../kernels/shared_memory/reference.h
rivals:
  cub:
    function: tunewright::rivals::cub_histogram
    source: ../kernels/shared_memory/rivals.cuh
    clear: false
metrics:
  bytes: n * sizeof(T)
  items: n
search: {budget: 60}
