// What a generated CallEntry needs beside the launcher's header.
#ifndef TUNEWRIGHT_SLOT_READERS_H
#define TUNEWRIGHT_SLOT_READERS_H

#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <string>

#include "tuner/cache/embedded/launcher.h"
#include "tuner/codegen/embedded/call_slot.h"

namespace tunewright::tunings::detail {

struct SizedBuffer {
  template <class Element>
  operator Pointer<Element>() const {
    return {slot.address, slot.bytes};
  }

  const CallSlot& slot;
};

template <class T>
T value_in(const CallSlot& slot) {
  T value;
  std::memcpy(static_cast<void*>(&value), slot.value.data(),
              sizeof value < sizeof slot.value ? sizeof value : sizeof slot.value);
  return value;
}

// On the host, aligned as the tuner's was. Null where there is no room.
inline std::shared_ptr<void> temporary_storage(std::size_t bytes) {
  return {std::aligned_alloc(256, (bytes + 255) / 256 * 256), std::free};
}

template <class Call>
int report(const char** reason, Call call) try {
  last_refusal() = "it returned -1";
  const int status = call();
  *reason = unsupported_reason();
  return status;
} catch (const std::exception& error) {
  thread_local std::string text;
  *reason = (text = error.what()).c_str();
  return -1;
}

}  // namespace tunewright::tunings::detail

#endif
