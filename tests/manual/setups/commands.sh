# shellcheck shell=bash
cat >kernel.h <<'END'
inline void scale(float* y, long n, long block) {
  for (long first = 0; first < n; first += block)
    for (long i = first; i < first + block && i < n; ++i) y[i] *= 2;
}
END
cat >kernel.yaml <<'END'
name: scale
backend: host
source: kernel.h
function: scale
template: []
parameters: {block: [64, 128]}
workloads: {n: [1024]}
arguments:
  - {name: y, type: f32, size: n, role: inout}
  - {name: n, type: i64, value: n}
  - {name: block, type: i64, value: block}
END
