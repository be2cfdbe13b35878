// The attributes that a spec reads as `device.<name>`, with their numbers, which CUDA's driver and
// runtime share. Generated headers hold a copy.
#ifndef TUNEWRIGHT_CUDA_ATTRIBUTES_H
#define TUNEWRIGHT_CUDA_ATTRIBUTES_H

#define TW_FOR_EACH_CUDA_ATTRIBUTE(X)      \
  X("warp_size", 10)                       \
  X("max_threads_per_block", 1)            \
  X("max_threads_per_multiprocessor", 39)  \
  X("max_blocks_per_multiprocessor", 106)  \
  X("max_shared_bytes", 97)                \
  X("max_static_shared_bytes", 8)          \
  X("shared_bytes_per_multiprocessor", 81) \
  X("registers_per_multiprocessor", 82)    \
  X("constant_bytes", 9)                   \
  X("l2_bytes", 38)                        \
  X("clock_khz", 13)                       \
  X("memory_clock_khz", 36)                \
  X("memory_bus_bits", 37)

#endif
