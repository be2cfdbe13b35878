# More `function` variants than the 512 that a worker keeps loaded.
name: many_variants
backend: cuda
source: many_variants.cu
function: add_one
template: [id]
parameters:
  id: {from: 1, to: 560}
arguments:
  - {name: y, type: i32, size: 32, role: inout, fill: iota}
