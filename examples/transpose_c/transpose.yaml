name: tiled_transpose
backend: host
source: transpose.h
function: transpose
template: []  # nothing is compiled in: the tile is an argument
parameters:
  tile: [1, 4, 8, 16, 32, 64, 128]
default: {tile: 1}
constraints:
  - tile <= n
workloads:
  n: [64, 1024]
arguments:
  - {name: out, type: f32, size: n * n, role: out}
  - {name: in, type: f32, size: n * n, role: in}
  - {name: n, type: i64, value: n}
  - {name: tile, type: i64, value: tile}
metrics:
  bytes: 8 * n * n
