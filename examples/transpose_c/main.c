#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tunewright/cache.h>

#include "transpose.h"

// Once, when the program starts.
static tw_kernel* open_tunings(const char* path) {
  const char* const axes[] = {"n"};
  const char* const outputs[] = {"tile"};
  tw_options options = TW_OPTIONS_INIT;
  options.axes = axes;
  options.axis_count = 1;
  options.outputs = outputs;
  options.output_count = 1;

  tw_device device = TW_DEVICE_INIT;
  tw_cache* cache = NULL;
  tw_kernel* kernel = NULL;
  if (tw_host_device(&device) != TW_OK || tw_cache_open(path, &cache) != TW_OK ||
      tw_kernel_open(cache, "tiled_transpose", &device, &options, &kernel) != TW_OK) {
    fprintf(stderr, "%s\n", tw_last_error());
  }
  tw_cache_close(cache);
  return kernel;
}

// For every call.
static int tuned_transpose(const tw_kernel* kernel, float* out, const float* in, int64_t n) {
  const tw_value workload = tw_integer(n);
  tw_value tile;
  tw_choice choice = TW_CHOICE_INIT;
  if (tw_lookup(kernel, &workload, 1, &tile, 1, &choice) != TW_OK ||
      choice.match == TW_MATCH_UNSUPPORTED)
    return 0;
  transpose(out, in, n, tile.as.integer);
  printf("launched tile=%" PRId64 "\nmatch %s", tile.as.integer, tw_match_name(choice.match));
  return 1;
}

int main(int argc, char** argv) {
  const int64_t n = argc == 3 ? atoll(argv[2]) : 0;
  if (n < 2) {
    fputs("usage: transpose CACHE.twc SIDE\n", stderr);
    return 2;
  }
  tw_kernel* kernel = open_tunings(argv[1]);
  float* in = calloc((size_t)(2 * n * n), sizeof(float));
  int right = 0;
  if (kernel != NULL && in != NULL) {
    float* out = in + n * n;
    in[1] = 7;
    right = tuned_transpose(kernel, out, in, n) && out[n] == 7;
    printf(", result %s\n", right ? "right" : "wrong");
  }
  free(in);
  tw_kernel_close(kernel);
  return right ? 0 : 1;
}
