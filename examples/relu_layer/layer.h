// y = x * weights, for a row of activations. Inputs that are zero add nothing, and are skipped.
#pragma once

// Takes kFused inputs in each pass over y, and can skip them only if all of them are zero.
template <int kFused>
void layer(float* __restrict y, const float* x, const float* __restrict weights, int inputs,
           int outputs) {
  for (int j = 0; j < outputs; ++j) y[j] = 0;
  int i = 0;
  for (; i + kFused <= inputs; i += kFused) {
    bool has_input = false;
    for (int k = 0; k < kFused; ++k) has_input |= x[i + k] != 0;
    for (int j = 0; has_input && j < outputs; ++j) {
      float sum = y[j];
      for (int k = 0; k < kFused; ++k) sum += x[i + k] * weights[(i + k) * outputs + j];
      y[j] = sum;
    }
  }
  for (; i < inputs; ++i) {
    for (int j = 0; j < outputs; ++j) y[j] += x[i] * weights[i * outputs + j];
  }
}
