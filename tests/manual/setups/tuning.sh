# shellcheck shell=bash
cat >kernel.cu <<'END'
__global__ void scale(float* y, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] *= a;
}
END
