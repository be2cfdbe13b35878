// Keeps the values over a threshold, in order: count each tile's, scan the counts, and scatter.
#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

struct Over {
  float threshold;
  __device__ bool operator()(float value) const { return value > threshold; }
};

// With no `out` it stores each tile's count in `ends`; with one, it reads their running sums there.
template <int THREADS, int ITEMS, cub::BlockScanAlgorithm ALGORITHM>
__global__ void compact_tile(float* out, int* ends, const float* in, int n, Over keep) {
  using Scan = cub::BlockScan<int, THREADS, ALGORITHM>;
  __shared__ typename Scan::TempStorage storage;
  const int first = (blockIdx.x * THREADS + threadIdx.x) * ITEMS;
  float values[ITEMS];
  int own = 0, before = 0, total = 0;
  for (int i = 0; i < ITEMS; ++i) {
    values[i] = first + i < n ? in[first + i] : keep.threshold;
    own += keep(values[i]);
  }
  Scan(storage).ExclusiveSum(own, before, total);
  if (out == nullptr) {
    if (threadIdx.x == 0) ends[blockIdx.x] = total;
    return;
  }
  out += ends[blockIdx.x] - total + before;
  for (const float value : values) {
    if (keep(value)) *out++ = value;
  }
}

// As in CUB, a call with no `temp` only sets `temp_bytes`.
template <int THREADS, int ITEMS, cub::BlockScanAlgorithm ALGORITHM>
cudaError_t compact(void* temp, size_t& temp_bytes, const float* in, float* out, int* count, int n,
                    float threshold, cudaStream_t stream) {
  const int tiles = (n - 1) / (THREADS * ITEMS) + 1;
  const size_t ends_bytes = (tiles * sizeof(int) + 255) / 256 * 256;
  int* ends = static_cast<int*>(temp);
  size_t scan_bytes = 0;
  cudaError_t error = cub::DeviceScan::InclusiveSum(nullptr, scan_bytes, ends, tiles, stream);
  if (temp == nullptr) temp_bytes = ends_bytes + scan_bytes;
  if (temp == nullptr || error != cudaSuccess) return error;

  const auto kernel = compact_tile<THREADS, ITEMS, ALGORITHM>;
  kernel<<<tiles, THREADS, 0, stream>>>(nullptr, ends, in, n, {threshold});
  error = cub::DeviceScan::InclusiveSum(static_cast<char*>(temp) + ends_bytes, scan_bytes, ends,
                                        tiles, stream);
  if (error != cudaSuccess) return error;
  kernel<<<tiles, THREADS, 0, stream>>>(out, ends, in, n, {threshold});
  return cudaMemcpyAsync(count, ends + tiles - 1, sizeof(int), cudaMemcpyDeviceToDevice, stream);
}

inline cudaError_t compact_by_cub(void* temp, size_t& temp_bytes, const float* in, float* out,
                                  int* count, int n, float threshold, cudaStream_t stream) {
  return cub::DeviceSelect::If(temp, temp_bytes, in, out, count, n, Over{threshold}, stream);
}
