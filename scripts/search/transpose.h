// A tiled transpose that includes no header, so that compiling in batches saves little.
#pragma once

template <int rows, int columns, bool along_rows>
void transpose(float* out, const float* in, int n) {
  constexpr int kOuter = along_rows ? rows : columns, kInner = along_rows ? columns : rows;
  for (int top = 0; top < n; top += rows) {
    for (int left = 0; left < n; left += columns) {
      for (int outer = 0; outer < kOuter; ++outer) {
        for (int inner = 0; inner < kInner; ++inner) {
          const int row = top + (along_rows ? outer : inner);
          const int column = left + (along_rows ? inner : outer);
          if (row < n && column < n) out[column * n + row] = in[row * n + column];
        }
      }
    }
  }
}
