# cub::DeviceSelect::If, which keeps half of the items.
# docs/kernels/cub.md says how to extend it for a type and an operator of your own.
name: cub_select
backend: cuda
cccl: 3.5
source: ../kernels/cub/select.cuh
function: tunewright::cub_specs::select
template:
  - "tunewright::SelectPolicy<tunewright::Lookback<{threads}, {items}, {transposes},
    {caches_loads}, tunewright::Backoff::{backoff}, {delay}, {l2_latency}>>"
  - Item
  - Op
parameters:
  threads: [128, 192, 256, 320, 384, 448, 512, 640, 768, 1024]
  items: {from: 7, to: 24}
  transposes: [true, false]
  caches_loads: [false, true]
  backoff: [no_delay, fixed_delay, exponential_backoff, exponential_backon_jitter_window,
            exponential_backon]
  delay: [0, 64, 256, 512, 1024, 2048]  # nanoseconds
  l2_latency: [300, 600, 900, 1200]     # nanoseconds
default: {threads: 128, items: 11, transposes: true, caches_loads: false, backoff: fixed_delay,
          delay: 256, l2_latency: 600}
derived:
  Stored: T     # what an item is filled and compared as
  Item: Stored  # its type in C++
  Op: "'tunewright::cub_specs::SelectsHalf'"
constraints:
  - (backoff == no_delay) == (delay == 0)
  - threads * items * sizeof(Stored) <= 45 * 1024  # a tile in shared memory
workloads:
  T: [u32, u64, f32, f64]
  n: [2**16, 2**20, 2**24, 2**28]
arguments:
  - {name: storage, role: scratch, size: query}
  - {name: input, type: Stored, size: n, role: in}
  - {name: output, type: Stored, size: n, role: out, tolerance: {relative: 0, absolute: 0}}
  - {name: selected, type: i32, size: 1, role: out}
  - {name: count, type: i32, value: n}
reference: {function: tunewright::cub_specs::reference_select, template: [Item, Op]}
baseline:
  name: cub
  function: tunewright::cub_specs::select
  template: ["'tunewright::StockCub'", Item, Op]
metrics:
  bytes: 3 * n * sizeof(Stored) // 2
  items: n
search: {budget: 200}
