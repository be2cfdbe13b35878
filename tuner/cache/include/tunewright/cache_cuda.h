// Opens a kernel for a CUDA device. It is compiled into the program, so the library needs no CUDA.
#ifndef TUNEWRIGHT_CACHE_CUDA_H
#define TUNEWRIGHT_CACHE_CUDA_H

#include <cuda_runtime_api.h>
#include <stdio.h>

#include "cache.h"
#include "cuda_attributes.h"

#define TW_ATTRIBUTE_NAME(name, number) name,
#define TW_ATTRIBUTE_NUMBER(name, number) number,

// As tw_kernel_open. Where CUDA cannot describe the device, no entry matches.
static inline tw_status tw_kernel_open_cuda(const tw_cache* cache, const char* name, int ordinal,
                                            const tw_options* options, tw_kernel** kernel) {
  const char* const names[] = {TW_FOR_EACH_CUDA_ATTRIBUTE(TW_ATTRIBUTE_NAME) "compute_capability"};
  const int numbers[] = {TW_FOR_EACH_CUDA_ATTRIBUTE(TW_ATTRIBUTE_NUMBER)};
  tw_value values[sizeof names / sizeof *names];
  char architecture[16];
  struct cudaDeviceProp properties;
  tw_device device = TW_DEVICE_INIT;
  device.name = device.architecture = "";
  if (cudaGetDeviceProperties(&properties, ordinal) == cudaSuccess) {
    const int capability = 10 * properties.major + properties.minor;
    snprintf(architecture, sizeof architecture, "sm_%d", capability);
    device.name = properties.name;
    device.architecture = architecture;
    device.multiprocessors = properties.multiProcessorCount;
    device.memory_bytes = (int64_t)properties.totalGlobalMem;
    device.attribute_names = names;
    device.attributes = values;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
      int value = 0;
      cudaDeviceGetAttribute(&value, (enum cudaDeviceAttr)numbers[i], ordinal);
      values[device.attribute_count++] = tw_integer(value);
    }
    values[device.attribute_count++] = tw_integer(capability);
  }
  return tw_kernel_open(cache, name, &device, options, kernel);
}

#undef TW_ATTRIBUTE_NAME
#undef TW_ATTRIBUTE_NUMBER

#endif
