// Transposes a row-major matrix through tiles in shared memory, so that both the reads and the
// writes run along rows.
#pragma once

#include "../half/packet.cuh"
#include "dynamic_shared.cuh"
#include "launch.h"

namespace tunewright {
namespace detail {

// Shares the indices below Count among the block. The trip count is a constant, so unrolling needs
// no remainder loop.
template <unsigned Count, unsigned Block, int Unroll, typename Visit>
__device__ __forceinline__ void for_each_index(Visit visit) {
#pragma unroll Unroll
  for (unsigned base = 0; base < Count; base += Block) {
    const unsigned index = base + threadIdx.x;
    if (Count % Block == 0 || index < Count) visit(index);
  }
}

// One tile of the input and where it goes. Shared memory holds it transposed, with each row's
// positions permuted by XOR: that spreads a column over the banks as padding would, but keeps
// packets aligned and wastes no space.
template <typename T, int Block, int Rows, int Columns>
struct TransposeTile {
  T* output;
  const T* input;
  long long output_stride;
  long long input_stride;
  int rows;  // Fewer than Rows and Columns at the matrix's edges.
  int columns;

  // Needs every row of both matrices to start on a packet boundary. A thread loads a square of
  // width x width elements and transposes it in registers, so every access is a whole packet.
  template <bool Streaming>
  __device__ __forceinline__ void move_packets() const {
    constexpr int width = full_width<T>;
    constexpr unsigned across = Columns / width;
    constexpr unsigned down = Rows / width;
    T* shared = dynamic_shared<T>();
    const auto position = [](int column, int row) {
      return column * Rows + (row ^ (column & (Rows - width)));
    };

    for_each_index<across * down, Block, 2>([&](unsigned square) {
      const int row = static_cast<int>(square / across * width);
      const int column = static_cast<int>(square % across * width);
      if (row >= rows || column >= columns) return;
      Packet<T, width> loaded[width];
#pragma unroll
      for (int i = 0; i < width; ++i) {
        loaded[i] = load_packet<width, Streaming>(input + (row + i) * input_stride + column);
      }
#pragma unroll
      for (int j = 0; j < width; ++j) {
        Packet<T, width> turned;
#pragma unroll
        for (int i = 0; i < width; ++i) turned.items[i] = loaded[i].items[j];
        store_shared_packet(shared + position(column, row) + j * Rows, turned);
      }
    });
    __syncthreads();

    for_each_index<Columns * down, Block, 4>([&](unsigned packet) {
      const int column = static_cast<int>(packet / down);
      const int row = static_cast<int>(packet % down * width);
      if (row >= rows || column >= columns) return;
      store_packet<Streaming>(output + column * output_stride + row,
                              load_shared_packet(shared + position(column, row)));
    });
  }

  // Takes any shape and alignment.
  __device__ __forceinline__ void move_elements() const {
    constexpr int per_bank = sizeof(T) < 4 ? 4 / static_cast<int>(sizeof(T)) : 1;
    T* shared = dynamic_shared<T>();
    const auto position = [](int column, int row) {
      return column * Rows + (row ^ (column * per_bank & (Rows - 1)));
    };

    for_each_index<Rows * Columns, Block, 8>([&](unsigned element) {
      const int row = static_cast<int>(element / Columns);
      const int column = static_cast<int>(element % Columns);
      if (row >= rows || column >= columns) return;
      shared[position(column, row)] = input[row * input_stride + column];
    });
    __syncthreads();

    for_each_index<Rows * Columns, Block, 8>([&](unsigned element) {
      const int column = static_cast<int>(element / Rows);
      const int row = static_cast<int>(element % Rows);
      if (row >= rows || column >= columns) return;
      output[column * output_stride + row] = shared[position(column, row)];
    });
  }
};

__device__ __forceinline__ int clip_to_tile(long long remaining, int tile) {
  return remaining < tile ? static_cast<int>(remaining) : tile;
}

}  // namespace detail

// Takes a block for each tile, and one tile of dynamic shared memory. Consecutive blocks take
// tiles that are adjacent in the output if `OutputOrder`, and otherwise in the input.
template <typename T, int Block, int TileRows, int TileColumns, bool OutputOrder, bool Streaming>
__global__ void __launch_bounds__(Block)
    transpose_kernel(T* y, const T* x, long long rows, long long columns) {
  using namespace detail;
  constexpr int width = full_width<T>;
  static_assert(TileRows >= width && (TileRows & (TileRows - 1)) == 0,
                "a tile's rows: a power of two, and at least a packet");
  static_assert(TileColumns % width == 0, "a tile's columns: whole packets");
  const auto run = static_cast<unsigned>(OutputOrder ? (rows + TileRows - 1) / TileRows
                                                     : (columns + TileColumns - 1) / TileColumns);
  const long long inner = blockIdx.x % run;
  const long long outer = blockIdx.x / run;
  const long long row = (OutputOrder ? inner : outer) * TileRows;
  const long long column = (OutputOrder ? outer : inner) * TileColumns;

  const TransposeTile<T, Block, TileRows, TileColumns> tile{
      y + column * rows + row,
      x + row * columns + column,
      rows,
      columns,
      clip_to_tile(rows - row, TileRows),
      clip_to_tile(columns - column, TileColumns)};
  if (rows % width == 0 && columns % width == 0 && is_packet_aligned<width>(x) &&
      is_packet_aligned<width>(y)) {
    tile.template move_packets<Streaming>();
  } else {
    tile.move_elements();
  }
}

#ifndef __CUDACC_RTC__
// Writes the rows x columns matrix `x` to the columns x rows matrix `y`; they may not overlap. T is
// a plain type of 1, 2, 4, 8 or 16 bytes. Config has block, tile_rows, tile_columns, output_order
// and streaming. last_launch_refusal() explains a failure.
template <typename Config, typename T>
cudaError_t transpose(T* y, const T* x, std::int64_t rows, std::int64_t columns,
                      cudaStream_t stream) {
  using namespace detail;
  if (!is_valid_shape(rows, columns)) {
    return refuse(cudaErrorInvalidValue, "transpose needs rows, columns >= 0 and a 64-bit size");
  }
  return launch_with_shared_memory(
      transpose_kernel<T, Config::block, Config::tile_rows, Config::tile_columns,
                       Config::output_order, Config::streaming>,
      blocks_to_cover(rows, Config::tile_rows) * blocks_to_cover(columns, Config::tile_columns),
      Config::block, sizeof(T) * Config::tile_rows * Config::tile_columns, stream, y, x, rows,
      columns);
}
#endif

}  // namespace tunewright
