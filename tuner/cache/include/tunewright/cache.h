// Reads a tuning cache (.twc) at run time. C99; docs/c-library.md is the manual.
//
// Every function may be called from any thread, and none lets an exception out. Structs that are
// passed by address begin with size, magic and version, and grow only at the end, so a program
// keeps working with every later library. Start each from its TW_..._INIT.
#ifndef TUNEWRIGHT_CACHE_H
#define TUNEWRIGHT_CACHE_H

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(modernize-use-using, modernize-use-nullptr, readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define TW_API __attribute__((visibility("default")))
#else
#define TW_API
#endif

// Later releases may add values to each of these three.
typedef int32_t tw_status;
enum {
  TW_OK = 0,
  TW_ERROR_ARGUMENT = 1,   // a null pointer, a wrong count, a struct that was not initialised
  TW_ERROR_FILE = 2,       // it cannot be read or written
  TW_ERROR_DAMAGED = 3,    // it is no tuning cache, or is cut or changed
  TW_ERROR_TOO_NEW = 4,    // the file or the program needs a newer library
  TW_ERROR_NOT_FOUND = 5,  // there is no kernel, axis or output of that name
  TW_ERROR_MEMORY = 6
};

typedef int32_t tw_match;
enum {
  TW_MATCH_EXACT = 0,         // tuned on this device model and workload
  TW_MATCH_NEAREST = 1,       // on this model, for another workload
  TW_MATCH_ARCHITECTURE = 2,  // on another model of this architecture
  TW_MATCH_NONE = 3,          // no entry fits: the choice is the baseline or the default
  TW_MATCH_UNSUPPORTED = 4    // nothing is known to work here: do not launch
};

typedef int64_t tw_type;
enum { TW_NONE = 0, TW_BOOL = 1, TW_INTEGER = 2, TW_FLOAT = 3, TW_NAME = 4 };

// An element of arrays, and so the one struct that has no header and never grows.
typedef struct tw_value {
  tw_type type;
  union {
    int64_t integer;  // also of a TW_BOOL
    double real;
    const char* name;
  } as;
} tw_value;

typedef struct tw_header {
  uint64_t size;
  uint32_t magic;
  uint32_t version;
} tw_header;

#define TW_HEADER(type, NAME) {sizeof(type), TW_##NAME##_MAGIC, TW_##NAME##_VERSION}

// As `tunewright devices --json` shows it. See also tw_host_device, cache_cuda.h and
// cache_opencl.h.
typedef struct tw_device {
  tw_header header;
  int64_t multiprocessors;
  int64_t memory_bytes;  // 0 if it is not known
  const char* name;
  const char* architecture;  // "sm_90"
  // Optional: what is left out is taken from the nearest model in the cache.
  const char* const* attribute_names;
  const tw_value* attributes;
  size_t attribute_count;
} tw_device;
#define TW_DEVICE_MAGIC 0x56445754
#define TW_DEVICE_VERSION 1
#define TW_DEVICE_INIT {TW_HEADER(tw_device, DEVICE), 0, 0, NULL, NULL, NULL, NULL, 0}

// Naming the axes and outputs keeps a program right when a later spec reorders or adds to them.
typedef struct tw_options {
  tw_header header;
  const char* const* axes;  // the order of a look-up's workload; NULL for the spec's
  size_t axis_count;
  const char* const* outputs;  // parameters and derived values; NULL for all of both
  size_t output_count;
  const char* log_file;  // gets a line for each look-up; NULL for $TUNEWRIGHT_LOOKUP_LOG, if set
} tw_options;
#define TW_OPTIONS_MAGIC 0x504f5754
#define TW_OPTIONS_VERSION 1
#define TW_OPTIONS_INIT {TW_HEADER(tw_options, OPTIONS), NULL, 0, NULL, 0, NULL}

// What a kernel's look-ups take and give, in order.
typedef struct tw_signature {
  tw_header header;
  const char* backend;
  const char* const* axes;
  size_t axis_count;
  const char* const* outputs;
  size_t output_count;
} tw_signature;
#define TW_SIGNATURE_MAGIC 0x49535754
#define TW_SIGNATURE_VERSION 1
#define TW_SIGNATURE_INIT {TW_HEADER(tw_signature, SIGNATURE), NULL, NULL, 0, NULL, 0}

typedef struct tw_choice {
  tw_header header;
  tw_match match;
  int32_t is_baseline;  // call the spec's baseline; the parameters are TW_NONE
  int32_t has_launch;   // the next three are set
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  // Of the entry, at the workload that it was tuned for. Without one, zero and NULL.
  double best_ms;     // this and the next are the spec's `objective`, where it has one
  double default_ms;  // zero where the default failed
  const char* tuned_on;
  const char* code_hash;
  const char* reason;  // why the workload is unsupported, or else NULL
} tw_choice;
#define TW_CHOICE_MAGIC 0x48435754
#define TW_CHOICE_VERSION 2
#define TW_CHOICE_INIT           \
  {TW_HEADER(tw_choice, CHOICE), \
   TW_MATCH_UNSUPPORTED,         \
   0,                            \
   0,                            \
   {0, 0, 0},                    \
   {0, 0, 0},                    \
   0,                            \
   0,                            \
   0,                            \
   NULL,                         \
   NULL,                         \
   NULL}

typedef struct tw_cache tw_cache;
typedef struct tw_kernel tw_kernel;

// Of the last call on this thread that failed.
TW_API const char* tw_last_error(void);
TW_API const char* tw_library_version(void);
TW_API const char* tw_match_name(tw_match match);

// Both copy the content. Closing NULL does nothing.
TW_API tw_status tw_cache_open(const char* path, tw_cache** cache);
TW_API tw_status tw_cache_open_memory(const void* bytes, size_t size, tw_cache** cache);
TW_API void tw_cache_close(tw_cache* cache);

// NULL past the last.
TW_API const char* tw_cache_kernel_name(const tw_cache* cache, size_t index);

// The device attributes that a kernel's look-ups read. Copies one's name as snprintf does, and
// gives its length: 0 past the last.
TW_API size_t tw_cache_attribute_name(const tw_cache* cache, const char* kernel, size_t index,
                                      char* name, size_t size);

// Text that a kernel has handed out lasts until it is closed. It may outlive its cache.
TW_API void tw_kernel_close(tw_kernel* kernel);

// The functions at the end call these with the sizes that the program was compiled with. Other
// languages call them directly.
TW_API tw_status tw_host_device_sized(tw_device* device, size_t device_size);
TW_API tw_status tw_kernel_open_sized(const tw_cache* cache, const char* name,
                                      const tw_device* device, size_t device_size,
                                      const tw_options* options, size_t options_size,
                                      tw_kernel** kernel);
TW_API tw_status tw_kernel_signature_sized(const tw_kernel* kernel, tw_signature* signature,
                                           size_t signature_size);
TW_API tw_status tw_lookup_sized(const tw_kernel* kernel, const tw_value* workload,
                                 size_t axis_count, tw_value* outputs, size_t output_count,
                                 tw_choice* choice, size_t choice_size);

// This processor, named as the tuner names it.
static inline tw_status tw_host_device(tw_device* device) {
  return tw_host_device_sized(device, sizeof *device);
}

// Does all that look-ups on `device` have in common. `options` may be NULL.
static inline tw_status tw_kernel_open(const tw_cache* cache, const char* name,
                                       const tw_device* device, const tw_options* options,
                                       tw_kernel** kernel) {
  return tw_kernel_open_sized(cache, name, device, sizeof *device, options, sizeof *options,
                              kernel);
}

static inline tw_status tw_kernel_signature(const tw_kernel* kernel, tw_signature* signature) {
  return tw_kernel_signature_sized(kernel, signature, sizeof *signature);
}

// Finds an entry that was checked for the workload: the nearest, or the choice of the cache's rule.
// No match is not an error: see choice->match. Unless it logs or fails, it takes no lock and does
// not allocate.
static inline tw_status tw_lookup(const tw_kernel* kernel, const tw_value* workload,
                                  size_t axis_count, tw_value* outputs, size_t output_count,
                                  tw_choice* choice) {
  return tw_lookup_sized(kernel, workload, axis_count, outputs, output_count, choice,
                         sizeof *choice);
}

static inline tw_value tw_integer(int64_t integer) {
  const tw_value value = {TW_INTEGER, {integer}};
  return value;
}

static inline tw_value tw_bool(int flag) {
  const tw_value value = {TW_BOOL, {flag != 0}};
  return value;
}

static inline tw_value tw_float(double real) {
  tw_value value = {TW_FLOAT, {0}};
  value.as.real = real;
  return value;
}

static inline tw_value tw_name(const char* name) {
  tw_value value = {TW_NAME, {0}};
  value.as.name = name;
  return value;
}

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-use-using, modernize-use-nullptr, readability-identifier-naming)

#endif
