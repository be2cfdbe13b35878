// y = x * sigmoid(x) * gate, as in the feed-forward layers of many language models.
template <int kItems>
__global__ void gated(float* y, const float* x, const float* gate, long long n) {
  const long long first = static_cast<long long>(blockIdx.x) * blockDim.x * kItems + threadIdx.x;
#pragma unroll
  for (long long item = 0; item < kItems; ++item) {
    const long long i = first + item * blockDim.x;
    if (i < n) y[i] = x[i] / (1 + expf(-x[i])) * gate[i];
  }
}
