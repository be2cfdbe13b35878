# A stable ascending sort of key-value pairs by whole keys, with 32-bit offsets.
name: radix_sort_pairs
backend: cuda
source: ../kernels/radix_sort/radix_sort.cuh
function: tunewright::sort_pairs
template:
  - "tunewright::SortPolicy<{threads}, {items}, {bits}, tunewright::SortRank::{rank},
    tunewright::SortScan::{scan}, {parts}, tunewright::SortStore::{store},
    tunewright::SortHistogram<{histogram_threads}, {histogram_items}, {histogram_parts}>, {blocks}>"
  - T
  - V
parameters:
  threads: [128, 192, 256, 288, 320, 352, 384, 448, 512]
  items: [4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 28, 32]
  blocks: [0, 2, 3, 4, 5, 6]          # on a multiprocessor, which caps registers; 0: no cap
  bits: [8, 10]                       # 9 saves no pass; 11 leaves no room for a second block
  rank: [early_any, early_atomic_or]  # `match` needs half as many registers again
  scan: [raking, raking_memoize, warp_scans]
  parts: [1, 2]
  store: [direct, aligned]
  histogram_threads: [128, 256, 512]
  histogram_items: [8, 16]
  histogram_parts: [1, 2, 4]
default:  # stock CUB's policy on sm_90
  threads: 512 if sizeof(T) < 4 else 384
  items: >-
    12 if min(sizeof(T), sizeof(V)) == 8
    else 15 if max(sizeof(T), sizeof(V)) == 8
    else 17 if sizeof(T) < 4 else 23
  blocks: 0
  bits: 8
  rank: early_any
  scan: raking_memoize
  parts: 1
  store: direct
  histogram_threads: 128
  histogram_items: 16
  histogram_parts: 1
derived:
  warps: threads // 32
  digits: 2**bits
  passes: ceil_div(8 * sizeof(T), bits)
  tile_bytes: threads * items * max(sizeof(T), sizeof(V))
  # A small key fills a register.
  tile_register_bytes: threads * items * max(sizeof(T), sizeof(V), 4)
  scan_bytes: >-
    round_up(5 * warps + 4, 32) if scan == warp_scans
    else 128 * (warps + 1 - warps % 2) + 32
  rank_bytes: 4 * digits * (warps * parts + (warps if rank == early_atomic_or else 1)) + scan_bytes
  shared_bytes: max(tile_bytes, rank_bytes) + 4 * digits
  histogram_bytes: 4 * passes * digits * histogram_parts
  # An estimate, fitted to where ptxas starts to spill for sm_90.
  registers_needed: 20 + items * (7 if max(sizeof(T), sizeof(V)) == 8 else 5) // 2
  registers_allowed: 65536 // round_up(max(blocks, 1) * threads, 128) // 8 * 8
constraints:
  # Illegal.
  - digits % (32 * ceil_div(digits, threads)) == 0
  - histogram_bytes <= 49152
  - blocks * threads <= 2048
  - blocks == 0 or blocks * (shared_bytes + 1024) <= device.max_shared_bytes + 1024
  # Ignored.
  - store == direct or sizeof(T) == 4
  - blocks == 0 or registers_allowed <= registers_needed + 24
  # Hopeless: spills; a lone block on each multiprocessor; wider digits that save no pass or leave
  # only a few keys for each; parts that cost occupancy; small tiles on a large input.
  - registers_allowed >= registers_needed - 4
  - shared_bytes <= (49152 if blocks == 0 else 115712)
  - bits == 8 or (passes < sizeof(T) and threads * items >= 4 * digits)
  - parts == 1 or rank_bytes <= max(tile_bytes, 20480)
  - n < 2**24 or tile_register_bytes >= 15 * 1024
workloads:
  - T: [u32, u64]
    V: [u32, u64]
    n: [2**16, 2**20, 2**24, 2**28]
    entropy: {values: [1.0, 0.544, 0.201], match: scored}
  - T: [f16, f32]
    V: [u32]
    n: [2**16, 2**20, 2**24, 2**28]
    entropy: {values: [1.0, 0.544, 0.201], match: scored}
arguments:
  - {name: scratch, role: scratch, size: query}
  - {name: keys_in, type: T, size: n, role: in, fill: {entropy: entropy}}
  - {name: keys_out, type: T, size: n, role: out, tolerance: {relative: 0, absolute: 0}}
  - {name: values_in, type: V, size: n, role: in, fill: iota}
  - {name: values_out, type: V, size: n, role: out}
  - {name: count, type: u32, value: n}
  - {name: begin_bit, type: i32, value: 0}
  - {name: end_bit, type: i32, value: 8 * sizeof(T)}
baseline: {name: cub, function: "tunewright::sort_pairs"}  # with no policy, stock CUB
reference: {function: "tunewright::reference::sort_pairs", source: ../kernels/radix_sort/reference.h}
libraries: [pthread]  # for the reference
rivals:
  thrust:
    function: tunewright::rivals::thrust_sort_pairs
    source: ../kernels/radix_sort/rivals.cuh
    when: T == u32 and V == u32
    in_place: {keys_out: keys_in, values_out: values_in}
metrics:
  bytes: 2 * n * (sizeof(T) + sizeof(V))  # read once and written once, however many passes it takes
  items: n
search: {budget: 300}
