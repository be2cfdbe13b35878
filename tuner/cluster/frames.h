// What a rank and its MPI relay say to each other, over a socket.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tunewright::inline cluster {

// The relay starts `tunewright internal-rank DESCRIPTOR tune ...`.
inline constexpr const char* kRankCommand = "internal-rank";
// The relay is told the number of ranks or, if the launcher does not give it, this and its own
// rank.
inline constexpr const char* kAboveRank = "more than ";

struct Frame {
  enum class Kind : std::int32_t {
    greeting,  // the first from a relay: `peer` is its own rank, the payload the number of ranks
    message,   // to or from `peer`
    ended,     // `peer` is no more, and the payload says why
  };

  Kind kind;
  std::int32_t peer;
  std::string payload;
};

// An end that has closed shows in read_frame().
void write_frame(int socket, const Frame& frame);

// Nothing once the other end has closed.
std::optional<Frame> read_frame(int socket);

// Whether read_frame() has something to return, after waiting at most `seconds` for that.
bool has_frame(int socket, double seconds);

}  // namespace tunewright::inline cluster
