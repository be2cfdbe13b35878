#pragma once

// The build defines VOLUME_WHITE, the largest grey level.
__device__ inline float to_grey(float share) {
  return VOLUME_WHITE * fminf(fmaxf(share, 0.0f), 1.0f);
}
