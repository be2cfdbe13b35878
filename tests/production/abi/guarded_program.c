// Passes every public struct, with guard bytes after it. It is built against today's header and
// against one whose structs have grown, and run with both libraries.
#include <stdio.h>
#include <string.h>
#include <tunewright/cache.h>

// Only the grown library has it: the sum of the new fields that it was given.
int64_t tw_grown_sum(void) __attribute__((weak));

enum { kGuardBytes = 64, kGuard = 0xa5 };

#define GUARDED(type, name, initial)  \
  struct {                            \
    type value;                       \
    unsigned char guard[kGuardBytes]; \
  }(name) = {initial, {0}};           \
  memset((name).guard, kGuard, kGuardBytes)

static int is_intact(const unsigned char* guard) {
  return guard[0] == kGuard && memcmp(guard, guard + 1, kGuardBytes - 1) == 0;
}

static void report(const char* call, tw_status status) {
  if (status != TW_OK) printf("%s: %d %s\n", call, status, tw_last_error());
}

int main(int argc, char** argv) {
  GUARDED(tw_device, host, TW_DEVICE_INIT);
  GUARDED(tw_device, device, TW_DEVICE_INIT);
  GUARDED(tw_options, options, TW_OPTIONS_INIT);
  GUARDED(tw_signature, signature, TW_SIGNATURE_INIT);
  GUARDED(tw_choice, choice, TW_CHOICE_INIT);
  device.value.name = "Example GPU";
  device.value.architecture = "sm_90";
#ifdef TW_GROWN
  device.value.grown = 100;
#endif
  tw_cache* cache = NULL;
  tw_kernel* kernel = NULL;
  const tw_value workload[] = {tw_name("f16"), tw_integer(4000)};
  tw_value outputs[5];
  report("open", tw_cache_open(argv[argc - 1], &cache));
  report("host", tw_host_device(&host.value));
  report("kernel", tw_kernel_open(cache, "scale", &device.value, &options.value, &kernel));
  if (kernel != NULL) {
    report("signature", tw_kernel_signature(kernel, &signature.value));
    report("look-up", tw_lookup(kernel, workload, 2, outputs, 5, &choice.value));
    printf("outputs=%zu grid=%u hash=%s\n", signature.value.output_count, choice.value.grid[0],
           choice.value.code_hash);
  }
  if (tw_grown_sum != NULL) printf("read=%d\n", (int)tw_grown_sum());
#ifdef TW_GROWN
  printf("written=%d\n", (int)choice.value.grown);
#endif
  tw_kernel_close(kernel);
  tw_cache_close(cache);
  return !(is_intact(host.guard) && is_intact(device.guard) && is_intact(options.guard) &&
           is_intact(signature.guard) && is_intact(choice.guard));
}
