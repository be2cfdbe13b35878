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

// Whether one of the words of `name`, split at underscores and capitals, is among these.
bool has_word(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace tunewright::draft
