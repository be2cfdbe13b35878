# A single-threaded LSD radix sort of keys. kernels/host/radix_sort.h explains each parameter.
name: host_sort
backend: host
source: ../kernels/host/radix_sort.h
function: tunewright::host::radix_sort
template: [T, bits, buffer_bytes, streaming, prefetch_bytes, prefetch_output]
flags: [-O3]

parameters:
  bits: [8, 11]                # the narrowest digits that sort 32 bits in four and in three passes
  buffer_bytes: [0, 64, 128, 256, 512]
  streaming: [false, true]
  prefetch_bytes: [0, 1024]
  prefetch_output: [false, true]
default: {bits: 11, buffer_bytes: 0, streaming: false, prefetch_bytes: 0, prefetch_output: false}
constraints:
  - buffer_bytes > 0 or not streaming          # only whole buffers can be streamed
  - not (streaming and prefetch_output)        # streamed lines are never read
  - 2**bits * buffer_bytes <= 256 * 1024       # the buffers help only while they stay in cache

workloads:
  T: [u32, u64]
  n: [2**16, 2**20, 2**24]

arguments:
  - {name: scratch, role: scratch, size: query}
  - {name: input, type: T, size: n, role: in, fill: uniform}
  - {name: output, type: T, size: n, role: out}
  - {name: n, type: i64, value: n}
reference: {function: tunewright::host::reference_sort, source: ../kernels/host/reference.h}
rivals:
  std_sort:
    function: tunewright::rivals::std_sort
    source: ../kernels/host/rivals.h
    in_place: {output: input}
metrics:
  bytes: 2 * n * sizeof(T)     # each key read and written once, however many passes it takes
  items: n
