#include "tuner/draft/name_hints.h"

#include <algorithm>
#include <cctype>

namespace tunewright::draft {
namespace {

Tokens words_in(std::string_view name) {
  Tokens words(1);
  bool after_small = false;
  for (const unsigned char c : name) {
    const bool is_letter = std::isalpha(c) != 0;
    if (!words.back().empty() && (!is_letter || (after_small && std::isupper(c) != 0)))
      words.emplace_back();
    if (is_letter) words.back() += static_cast<char>(std::tolower(c));
    after_small = std::islower(c) != 0;
  }
  return words;
}

}  // namespace

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words_in(name),
                             [&](const auto& word) { return is_one_of(word, words); });
}

Hint hint_of(std::string_view name) {
  if (has_word(name, {"use", "enable", "pad", "padding", "cache", "prefetch"})) return Hint::option;
  if (has_word(name, {"radius", "filter", "taps", "kernel", "mask", "stencil", "halo", "window"}))
    return Hint::window;
  if (has_word(name, {"warps", "nwarps"})) return Hint::per_thread;
  if (has_word(name, {"items", "unroll", "vec", "vector", "thread", "coarsen", "coarsening", "ilp",
                      "wpt", "ept", "vw", "tm", "tn", "factor", "stages", "per"}) &&
      !has_word(name, {"threads", "num", "n"}))
    return Hint::per_thread;
  if (has_word(name, {"block", "blocksize", "blockdim", "threads", "nthreads", "tpb", "bs", "wg",
                      "wgs", "workgroup", "group", "local"}) &&
      !has_word(name, {"m", "n"}))
    return Hint::threads;
  if (has_word(name, {"tile", "tilesize", "chunk", "block", "ts", "bm", "bn", "bk"}))
    return Hint::tile;
  if (has_word(name, {"offset", "begin", "start", "first", "seed"})) return Hint::origin;
  if (has_word(name, {"n",     "m",        "k",     "nx",    "ny",    "nz",      "w",      "h",
                      "d",     "size",     "count", "num",   "numel", "len",     "length", "rows",
                      "cols",  "columns",  "nrows", "ncols", "width", "height",  "depth",  "dim",
                      "batch", "channels", "bins",  "nbins", "nnz",   "elements"}))
    return Hint::size;
  return Hint::none;
}

}  // namespace tunewright::draft
