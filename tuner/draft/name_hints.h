// What people mostly mean by a name.
#pragma once

#include "tuner/draft/tokens.h"

namespace tunewright::draft {

enum class Hint {
  none,
  threads,     // BLOCK_SIZE, kThreads
  tile,        // TILE_DIM, chunk
  per_thread,  // ITEMS_PER_THREAD, UNROLL, VectorWidth
  option,      // USE_SHARED, PAD
  size,        // n, rows, batch: the problem's, so not to be tuned
  window,      // radius, FILTER_WIDTH: the same, but small
  origin,      // offset, seed
};

Hint hint_of(std::string_view name);

constexpr bool is_tunable(Hint hint) { return hint > Hint::none && hint < Hint::size; }

// Whether one of the words of `name`, split at underscores and capitals, is among these.
bool has_word(std::string_view name, std::initializer_list<std::string_view> words);

// Such a size is an output's alone.
inline bool counts_bins(std::string_view name) {
  return has_word(name, {"bins", "nbins", "buckets"});
}

// 0 to 2 for a name such as BLOCK_X or BLOCK_ROWS.
std::optional<std::size_t> dimension_of(std::string_view name);

}  // namespace tunewright::draft
