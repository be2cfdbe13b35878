# cub::DeviceMergeSort::StableSortKeysCopy, in ascending order.
# docs/kernels/cub.md says how to extend it for a type and an operator of your own.
name: cub_merge_sort
backend: cuda
cccl: 3.5
source: ../kernels/cub/merge_sort.cuh
function: tunewright::cub_specs::merge_sort
template:
  - "tunewright::MergeSortPolicy<{threads}, {items}, {transposes}, {caches_loads}>"
  - Item
  - Op
parameters:
  threads: [64, 128, 256, 512, 1024]
  items: {from: 4, to: 24}
  transposes: [true, false]
  caches_loads: [false, true]
default: {threads: 128, items: 11, transposes: true, caches_loads: false}
derived:
  Stored: T     # what an item is filled and compared as
  Item: Stored  # its type in C++
  Op: "'tunewright::cub_specs::Less'"
constraints:
  - threads * items * sizeof(Stored) <= 45 * 1024  # a tile in shared memory
workloads:
  T: [u32, u64, f32, f64]
  n: [2**16, 2**20, 2**24]
arguments:
  - {name: storage, role: scratch, size: query}
  - {name: input, type: Stored, size: n, role: in}
  - {name: output, type: Stored, size: n, role: out, tolerance: {relative: 0, absolute: 0}}
  - {name: count, type: i32, value: n}
reference: {function: tunewright::cub_specs::reference_merge_sort, template: [Item, Op]}
baseline:
  name: cub
  function: tunewright::cub_specs::merge_sort
  template: ["'tunewright::StockCub'", Item, Op]
metrics:
  bytes: 2 * n * sizeof(Stored)  # read once and written once, however many passes it takes
  items: n
search: {budget: 100}
