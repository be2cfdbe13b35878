// Three ways to give each warp a row.

__global__ void by_grid(float* y, const float* x, int rows, int cols) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = thread / 32;
  if (row >= rows) return;
  for (int c = thread % 32; c < cols; c += 32) y[row * cols + c] = 2 * x[row * cols + c];
}

__global__ void by_block(float* y, const float* x, int rows, int cols) {
  const int row = blockIdx.x * (blockDim.x / warpSize) + threadIdx.x / warpSize;
  if (row >= rows) return;
  for (int c = threadIdx.x % warpSize; c < cols; c += warpSize)
    y[row * cols + c] = 2 * x[row * cols + c];
}

template <int kNumWarps = 4>
__global__ void by_count(float* y, const float* x, int rows, int cols) {
  const int warp = threadIdx.x >> 5, lane = threadIdx.x & 31;
  const int row = blockIdx.x * kNumWarps + warp;
  if (row >= rows) return;
  for (int c = lane; c < cols; c += 32) y[row * cols + c] = 2 * x[row * cols + c];
}

inline void reference(float* y, const float* x, int rows, int cols) {
  for (int i = 0; i < rows * cols; ++i) y[i] = 2 * x[i];
}
