// Lets the driver's occupancy API call any C++ callable that maps a block size to shared bytes.
// Plain C++: it needs cuda.h, but neither nvcc nor the driver library.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <utility>

namespace tunewright {

// The driver's callback has no user pointer, so the callable is found through a thread-local, for
// as long as this object lives. Scopes nest, and threads do not see each other's.
//
//     OccupancyCallback callback([&](int block) { return block * bytes_per_thread; });
//     cuOccupancyMaxPotentialBlockSize(&grid, &block, function, callback.get(), 0, 0);
//     callback.rethrow_if_failed();
class OccupancyCallback {
 public:
  explicit OccupancyCallback(std::function<std::size_t(int)> shared_bytes)
      : shared_bytes_(std::move(shared_bytes)), outer_(std::exchange(innermost(), this)) {}
  ~OccupancyCallback() { innermost() = outer_; }

  OccupancyCallback(const OccupancyCallback&) = delete;
  OccupancyCallback& operator=(const OccupancyCallback&) = delete;

  // Valid on this thread, while this is the innermost scope.
  CUoccupancyB2DSize get() const { return &call_innermost; }

  // An exception cannot cross the driver. The first one is kept for this call instead, and the
  // block size that raised it is reported as not fitting.
  void rethrow_if_failed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  // Beyond any device, yet small enough for the driver to add to in 32 bits.
  static constexpr std::size_t never_fits = std::size_t{1} << 30;

 private:
  static OccupancyCallback*& innermost() {
    thread_local OccupancyCallback* scope = nullptr;
    return scope;
  }

  // Without the calling convention this compiles everywhere but on 32-bit Windows.
  static std::size_t CUDA_CB call_innermost(int block) noexcept {
    OccupancyCallback& scope = *innermost();
    try {
      const std::size_t bytes = scope.shared_bytes_(block);
      return bytes < never_fits ? bytes : never_fits;
    } catch (...) {
      if (!scope.failure_) scope.failure_ = std::current_exception();
      return never_fits;
    }
  }

  std::function<std::size_t(int)> shared_bytes_;
  OccupancyCallback* outer_;
  std::exception_ptr failure_;
};

}  // namespace tunewright
