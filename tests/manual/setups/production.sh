# shellcheck shell=bash
# The example, with one small workload and a few trials.
cp "$REPOSITORY"/examples/scale_add/* .
sed -i -e 's/^  T: .*/  T: f32/' -e 's/^  n: .*/  n: 4096/' scale_add.yaml
echo 'search: {budget: 3}' >>scale_add.yaml

nvcc() { command "${CUDACXX:-nvcc}" "$@"; }
