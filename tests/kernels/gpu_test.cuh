// What every test of a CUDA kernel needs: a visible skip, and memory that notices stray writes.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#define ASSERT_CUDA(call) ASSERT_STREQ(cudaGetErrorName(call), "cudaSuccess")
#define EXPECT_CUDA(call) EXPECT_STREQ(cudaGetErrorName(call), "cudaSuccess")

namespace tunewright::test {

// Skips the test, saying why, where there is no device.
class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    if (status != cudaSuccess || devices == 0) {
      GTEST_SKIP() << "no CUDA device: " << cudaGetErrorString(status);
    }
  }
};

inline void throw_on_error(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string(action) + ": " + cudaGetErrorName(status));
  }
}

// Device memory between two guard zones; the test fails if they have changed when it is freed.
// The data starts `offset` elements past a 256-byte boundary. Guards and fresh data hold 0xFF
// bytes, a NaN in every float type, so a stray read spoils the result as well.
template <typename T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t size, std::size_t offset = 0)
      : size_(size), front_bytes_(guard_bytes + offset * sizeof(T)) {
    const std::size_t total = front_bytes_ + bytes() + guard_bytes;
    unsigned char* memory = nullptr;
    throw_on_error(cudaMalloc(&memory, total), "allocating a buffer");
    memory_.reset(memory);
    throw_on_error(cudaMemset(memory, guard_value, total), "filling a buffer");
    throw_on_error(cudaDeviceSynchronize(), "filling a buffer");
  }

  explicit DeviceBuffer(const std::vector<T>& values, std::size_t offset = 0)
      : DeviceBuffer(values.size(), offset) {
    upload(values);
  }

  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  ~DeviceBuffer() { EXPECT_TRUE(guards_intact()) << "a write landed outside a buffer"; }

  T* data() const { return reinterpret_cast<T*>(memory_.get() + front_bytes_); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  void upload(const std::vector<T>& values) {
    if (values.size() != size_) throw std::invalid_argument("upload: the sizes differ");
    throw_on_error(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice), "upload");
    throw_on_error(cudaDeviceSynchronize(), "upload");
  }

  // Waits for all streams first.
  std::vector<T> download() const {
    throw_on_error(cudaDeviceSynchronize(), "waiting for the device");
    std::vector<T> values(size_);
    throw_on_error(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDeviceToHost), "download");
    return values;
  }

  bool guards_intact() const {
    return cudaDeviceSynchronize() == cudaSuccess && untouched(memory_.get(), front_bytes_) &&
           untouched(memory_.get() + front_bytes_ + bytes(), guard_bytes);
  }

 private:
  static constexpr std::size_t guard_bytes = 256;
  static constexpr unsigned char guard_value = 0xFF;

  struct Free {
    void operator()(unsigned char* memory) const { cudaFree(memory); }
  };

  static bool untouched(const unsigned char* zone, std::size_t length) {
    std::vector<unsigned char> copy(length);
    return cudaMemcpy(copy.data(), zone, length, cudaMemcpyDeviceToHost) == cudaSuccess &&
           std::all_of(copy.begin(), copy.end(), [](auto byte) { return byte == guard_value; });
  }

  std::size_t size_;
  std::size_t front_bytes_;
  std::unique_ptr<unsigned char, Free> memory_;
};

}  // namespace tunewright::test
