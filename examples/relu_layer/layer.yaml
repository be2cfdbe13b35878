name: layer
backend: host
source: layer.h
function: layer
template: [fused]
parameters: {fused: [1, 2, 4, 8]}
default: {fused: 2}
workloads: {inputs: 256, outputs: 256}
measure: {cache: warm}   # the program uses one set of weights again and again
arguments:
  - {name: y, type: f32, size: outputs, role: out}
  - {name: x, type: f32, size: inputs, role: in}
  - {name: weights, type: f32, size: inputs * outputs, role: in}
  - {name: inputs, type: i32, value: inputs}
  - {name: outputs, type: i32, value: outputs}
