// y = a * x + y, with `items` elements for each thread.
template <class T, int items>
__global__ void scale_add(T* y, const T* x, T a, long long n) {
  const long long first = static_cast<long long>(blockIdx.x) * blockDim.x * items + threadIdx.x;
  for (int item = 0; item < items; ++item) {
    const long long i = first + static_cast<long long>(item) * blockDim.x;
    if (i < n) y[i] = a * x[i] + y[i];
  }
}
