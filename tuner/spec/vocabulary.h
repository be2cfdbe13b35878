// The words that a spec chooses between.
#pragma once

#include <array>
#include <string_view>

namespace tunewright::inline spec {

enum class Match { exact, nearest, scored };
inline constexpr std::array<std::string_view, 3> kMatchNames{"exact", "nearest", "scored"};

enum class Role { in, out, inout, scratch, scalar };
inline constexpr std::array<std::string_view, 4> kBufferRoleNames{"in", "out", "inout", "scratch"};

enum class FillKind { uniform, zero, iota, constant, entropy, file };
inline constexpr std::array<std::string_view, 6> kFillNames{"uniform",  "zero",    "iota",
                                                            "constant", "entropy", "file"};

enum class StrategyKind { automatic, exhaustive, random };
inline constexpr std::array<std::string_view, 3> kStrategyNames{"auto", "exhaustive", "random"};

constexpr std::string_view name_of(Role role) {
  return role == Role::scalar ? "scalar" : kBufferRoleNames[static_cast<std::size_t>(role)];
}

constexpr std::string_view name_of(Match match) {
  return kMatchNames[static_cast<std::size_t>(match)];
}

constexpr bool is_output(Role role) { return role == Role::out || role == Role::inout; }

}  // namespace tunewright::inline spec
