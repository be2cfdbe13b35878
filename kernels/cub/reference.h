// The references and setups of the cub_* specs, on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cuda/std/functional>
#include <random>
#include <type_traits>

namespace tunewright::cub_specs {

using Sum = cuda::std::plus<>;
using Less = cuda::std::less<>;

template <class Op, class = void>
inline constexpr bool kHasIdentity = false;
template <class Op>
inline constexpr bool kHasIdentity<Op, std::void_t<decltype(Op::identity())>> = true;

/// What a reduction or a scan starts from while it is tuned.
template <class Item, class Op>
Item initial_value() {
  if constexpr (kHasIdentity<Op>) {
    return Op::identity();
  } else {
    return Item{};
  }
}

/// Makes floats multiples of 1/16, whose sums are exact in any order. Outputs can then be compared
/// exactly, and one lost item among millions shows.
template <class Stored>
void round_floats(Stored* items, int count, std::uint64_t /*seed*/) {
  if constexpr (std::is_floating_point_v<Stored>) {
    for (int i = 0; i < count; ++i) items[i] = std::round(16 * items[i]) / 16;
  } else if constexpr (std::is_class_v<Stored>) {
    using Lane = decltype(Stored::x);
    for (int i = 0; i < count; ++i) round_floats(&items[i].x, sizeof(Stored) / sizeof(Lane), 0);
  }
}

template <class Stored>
void make_runs(std::uint32_t* keys, Stored* values, int count, double mean_length,
               std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::bernoulli_distribution starts_run(1 / mean_length);
  for (int i = 1; i < count; ++i) {
    if (!starts_run(random)) keys[i] = keys[i - 1];
  }
  round_floats(values, count, seed);
}

template <class Item, class Op>
void reference_reduce(const Item* in, Item* out, int count) {
  *out = initial_value<Item, Op>();
  for (int i = 0; i < count; ++i) *out = Op{}(*out, in[i]);
}

template <class Item, class Op>
void reference_scan(const Item* in, Item* out, int count) {
  for (int i = 0; i < count; ++i)
    out[i] = i == 0 ? initial_value<Item, Op>() : Item(Op{}(out[i - 1], in[i - 1]));
}

template <class Item, class Op>
void reference_select(const Item* in, Item* out, int* selected, int count) {
  *selected = static_cast<int>(std::copy_if(in, in + count, out, Op{}) - out);
}

template <class Item, class Op>
void reference_reduce_by_key(const std::uint32_t* keys, std::uint32_t* unique, const Item* values,
                             Item* aggregates, int* runs, int count) {
  *runs = 0;
  for (int i = 0; i < count; ++i) {
    const bool starts_run = i == 0 || keys[i] != keys[i - 1];
    if (starts_run) unique[(*runs)++] = keys[i];
    aggregates[*runs - 1] = starts_run ? values[i] : Item(Op{}(aggregates[*runs - 1], values[i]));
  }
}

template <class Item, class Op>
void reference_merge_sort(const Item* in, Item* out, int count) {
  std::stable_sort(out, std::copy(in, in + count, out), Op{});
}

}  // namespace tunewright::cub_specs
