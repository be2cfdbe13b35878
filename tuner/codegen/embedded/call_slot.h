// How another language calls a launcher, whose types it cannot know.
#ifndef TUNEWRIGHT_CALL_SLOT_H
#define TUNEWRIGHT_CALL_SLOT_H

#include <array>
#include <cstddef>

namespace tunewright {

// A call has one for each of the spec's arguments, and then one for each axis.
struct CallSlot {
  void* address;  // of a buffer, or of the text of an axis
  std::size_t bytes;
  std::array<std::byte, 32> value;  // of a scalar; of an axis, an int64_t or a double
};

// Gives 0, or the launcher's status. With -1, it also sets `reason`.
using CallEntry = int(const CallSlot* slots, int device, void* stream, const char** reason);

}  // namespace tunewright

#endif
