# A single-threaded y = a * x + y on f16. kernels/host/axpy.h explains each parameter.
name: host_axpy
backend: host
source: ../kernels/host/axpy.h
function: tunewright::host::axpy
template: [T, f16c, unroll, streams, prefetch_bytes]
flags: [-O3]

parameters:
  f16c: [false, true]
  unroll: [1, 2, 4]
  streams: [1, 2, 4, 8]
  prefetch_bytes: [0, 512, 1024, 4096]
default: {f16c: true, unroll: 1, streams: 1, prefetch_bytes: 0}
constraints:
  # The portable path has nothing to tune, so it is one configuration.
  - f16c or (unroll == 1 and streams == 1 and prefetch_bytes == 0)

workloads:
  T: [f16]
  n: [2**16, 2**20, 2**26]

arguments:
  - {name: y, type: T, size: n, role: inout, fill: uniform}
  - {name: x, type: T, size: n, role: in, fill: uniform}
  - {name: a, type: T, value: 0.75}
  - {name: n, type: i64, value: n}
reference: {function: tunewright::host::reference_axpy, source: ../kernels/host/reference.h}
metrics:
  bytes: 3 * n * sizeof(T)     # x and y read, y written
  items: n
