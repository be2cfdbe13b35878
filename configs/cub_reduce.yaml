# cub::DeviceReduce::Reduce, as a sum.
# docs/kernels/cub.md says how to extend it for a type and an operator of your own.
name: cub_reduce
backend: cuda
cccl: 3.5
source: ../kernels/cub/reduce.cuh
function: tunewright::cub_specs::reduce
template:
  - "tunewright::ReducePolicy<{threads}, {items}, {vector}, {read_only_loads}>"
  - Item
  - Op
parameters:
  threads: [128, 192, 256, 320, 384, 448, 512, 640, 768, 1024]
  items: {from: 4, to: 24}
  vector: [1, 2, 4]
  read_only_loads: [true, false]
default: {threads: 256, items: 8, vector: 1, read_only_loads: true}
derived:
  Stored: T     # what an item is filled and compared as
  Item: Stored  # its type in C++
  Op: "'tunewright::cub_specs::Sum'"
constraints:
  - items % vector == 0
  - threads * items * sizeof(Stored) <= 128 * 1024  # half of all registers
workloads:
  T: [u32, u64, f32, f64]
  n: [2**16, 2**20, 2**24, 2**28]
arguments:
  - {name: storage, role: scratch, size: query}
  - {name: input, type: Stored, size: n, role: in}
  - {name: output, type: Stored, size: 1, role: out, tolerance: {relative: 0, absolute: 0}}
  - {name: count, type: i32, value: n}
setup: {function: tunewright::cub_specs::round_floats}
reference: {function: tunewright::cub_specs::reference_reduce, template: [Item, Op]}
baseline:
  name: cub
  function: tunewright::cub_specs::reduce
  template: ["'tunewright::StockCub'", Item, Op]
metrics:
  bytes: n * sizeof(Stored)
  items: n
search: {budget: 100}
