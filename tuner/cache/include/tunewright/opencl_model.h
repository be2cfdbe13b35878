// How an OpenCL device is named and its kernels' macros are spelled, alike in the tuner and in
// production. It follows <CL/cl.h>. Generated headers hold a copy.
#if defined(CL_SUCCESS) && !defined(TUNEWRIGHT_OPENCL_MODEL_H)
#define TUNEWRIGHT_OPENCL_MODEL_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

// The attributes that a spec reads as `device.<name>`. One that a driver does not know is 0.
#define TW_FOR_EACH_OPENCL_ATTRIBUTE(X) \
  X("max_threads_per_block", 0x1004)    \
  X("max_shared_bytes", 0x1023)         \
  X("constant_bytes", 0x1020)           \
  X("max_allocation_bytes", 0x1010)     \
  X("cache_bytes", 0x101e)              \
  X("cache_line_bytes", 0x101d)         \
  X("clock_mhz", 0x100c)                \
  X("f16_config", 0x1033)               \
  X("f64_config", 0x1032)

// It goes before a kernel's macros, which may name these types.
#define TW_OPENCL_PREAMBLE                                                      \
  "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n" \
  "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C

// clGetDeviceInfo, which the tuner finds only at run time.
typedef cl_int(CL_API_CALL* tw_opencl_info)(cl_device_id, cl_device_info, size_t, void*, size_t*);

typedef struct tw_opencl_model {
  char name[1024];
  char architecture[32];
  int64_t multiprocessors;
  int64_t memory_bytes;
} tw_opencl_model;

// "uint" for "u32". Any other name stays as it is.
static inline const char* tw_opencl_spelling(const char* name) {
  static const char* const types[][2] = {
      {"i8", "char"},    {"i16", "short"},  {"i32", "int"},    {"i64", "long"},  {"u8", "uchar"},
      {"u16", "ushort"}, {"u32", "uint"},   {"u64", "ulong"},  {"f16", "half"},  {"bf16", "ushort"},
      {"f32", "float"},  {"f64", "double"}, {"e4m3", "uchar"}, {"e5m2", "uchar"}};
  for (size_t i = 0; i < sizeof types / sizeof *types; ++i) {
    if (strcmp(name, types[i][0]) == 0) return types[i][1];
  }
  return name;
}

// Whether the device knows the attribute, and it has the size of an integer. If not, `value` is 0.
static inline int tw_opencl_integer(tw_opencl_info info, cl_device_id device, uint32_t number,
                                    int64_t* value) {
  size_t size = 0;
  *value = 0;
  return info(device, number, 0, NULL, &size) == CL_SUCCESS &&
         (size == 1 || size == 2 || size == 4 || size == 8) &&
         info(device, number, size, value, NULL) == CL_SUCCESS;
}

// Whether it is a device. If not, the model is empty.
static inline int tw_describe_opencl(tw_opencl_info info, cl_device_id device,
                                     tw_opencl_model* model) {
  const int64_t gibibyte = 1 << 30, nvidia = 0x10de;
  int64_t type = 0, vendor = 0, major = 0, minor = 0;
  memset(model, 0, sizeof *model);
  if (info(device, CL_DEVICE_NAME, sizeof model->name - 1, model->name, NULL) != CL_SUCCESS)
    return 0;
  tw_opencl_integer(info, device, CL_DEVICE_TYPE, &type);
  tw_opencl_integer(info, device, CL_DEVICE_VENDOR_ID, &vendor);
  tw_opencl_integer(info, device, CL_DEVICE_MAX_COMPUTE_UNITS, &model->multiprocessors);
  tw_opencl_integer(info, device, CL_DEVICE_GLOBAL_MEM_SIZE, &model->memory_bytes);
  // A share of the host's memory differs a little from one boot to the next.
  model->memory_bytes = (model->memory_bytes + gibibyte - 1) / gibibyte * gibibyte;

  // OpenCL has no word for an architecture. AMD's names start with it.
  const size_t room = sizeof model->architecture;
  if (vendor == nvidia && tw_opencl_integer(info, device, 0x4000, &major) &&
      tw_opencl_integer(info, device, 0x4001, &minor)) {
    snprintf(model->architecture, room, "sm_%d", (int)(10 * major + minor));
  } else if (strncmp(model->name, "gfx", 3) == 0) {
    const size_t length = strcspn(model->name, ": ");
    memcpy(model->architecture, model->name, length < room ? length : room - 1);
  } else {
    const char* kind = type & CL_DEVICE_TYPE_CPU   ? "cpu"
                       : type & CL_DEVICE_TYPE_GPU ? "gpu"
                                                   : "other";
    snprintf(model->architecture, room, "%s_%04x", kind, (unsigned)vendor);
  }
  return 1;
}

// NOLINTEND(modernize-*, readability-identifier-naming)

#endif
