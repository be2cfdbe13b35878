// A one-dimensional convolution, tuned by the macros BLOCK and ITEMS. x has kTaps - 1 more elements
// than y.
constexpr int kTaps = 9;

__constant__ float filter[kTaps];

extern "C" __global__ void smooth(float* y, const float* x, int n) {
  constexpr int kTile = BLOCK * ITEMS;
  __shared__ float tile[kTile + kTaps - 1];
  const int first = static_cast<int>(blockIdx.x) * kTile, thread = static_cast<int>(threadIdx.x);
  for (int i = thread; i < kTile + kTaps - 1 && first + i < n + kTaps - 1; i += BLOCK)
    tile[i] = x[first + i];
  __syncthreads();
  for (int i = thread; i < kTile && first + i < n; i += BLOCK) {
    float sum = 0;
    for (int tap = 0; tap < kTaps; ++tap) sum += filter[tap] * tile[i + tap];
    y[first + i] = sum;
  }
}
