// How public structs cross between a program and a library that may be of different releases.
// To grow one: add fields at its end and to its TW_..._INIT, raise its version, and add to kEnds.
#pragma once

#include <tunewright/cache.h>

#include <array>
#include <cstring>
#include <string>

#include "tuner/cache/tuning_cache.h"

#define TUNEWRIGHT_END_OF(type, field) (offsetof(type, field) + sizeof(type::field))

namespace tunewright {

// kEnds has where each version's last field ends. Its size would include padding, which a later
// field may occupy.
template <class Struct>
struct Versions;

template <>
struct Versions<tw_device> {
  static constexpr const char* kName = "tw_device";
  static constexpr tw_device kDefaults = TW_DEVICE_INIT;
  static constexpr std::array kEnds{TUNEWRIGHT_END_OF(tw_device, attribute_count)};
};

template <>
struct Versions<tw_options> {
  static constexpr const char* kName = "tw_options";
  static constexpr tw_options kDefaults = TW_OPTIONS_INIT;
  static constexpr std::array kEnds{TUNEWRIGHT_END_OF(tw_options, log_file)};
};

template <>
struct Versions<tw_signature> {
  static constexpr const char* kName = "tw_signature";
  static constexpr tw_signature kDefaults = TW_SIGNATURE_INIT;
  static constexpr std::array kEnds{TUNEWRIGHT_END_OF(tw_signature, output_count)};
};

template <>
struct Versions<tw_choice> {
  static constexpr const char* kName = "tw_choice";
  static constexpr tw_choice kDefaults = TW_CHOICE_INIT;
  static constexpr std::array kEnds{TUNEWRIGHT_END_OF(tw_choice, code_hash),
                                    TUNEWRIGHT_END_OF(tw_choice, reason)};
};

static_assert(sizeof(tw_header) == 16 && sizeof(tw_value) == 16);
static_assert(Versions<tw_device>::kEnds[0] == 32 + 5 * sizeof(void*));
static_assert(Versions<tw_options>::kEnds[0] == 16 + 5 * sizeof(void*));
static_assert(Versions<tw_signature>::kEnds[0] == 16 + 5 * sizeof(void*));
static_assert(Versions<tw_choice>::kEnds[0] == 72 + 2 * sizeof(void*));
static_assert(Versions<tw_choice>::kEnds[1] == 72 + 3 * sizeof(void*));

[[noreturn, gnu::noinline]] inline void refuse_struct(const char* type, const tw_header* theirs,
                                                      const tw_header& ours) {
  const std::string name = type;
  if (theirs != nullptr && theirs->magic == ours.magic && theirs->version > ours.version) {
    throw CacheError("the program was built with version " + std::to_string(theirs->version) +
                         " of " + name + ", and this library knows only " +
                         std::to_string(ours.version) + "; update libtunewright_cache",
                     CacheError::Kind::too_new);
  }
  throw CacheError("a " + name + " is null, or was not started from its TW_..._INIT",
                   CacheError::Kind::bad_argument);
}

// How many bytes of the program's struct are fields that both sides know.
template <class Struct>
std::size_t shared_bytes(const Struct* theirs, std::size_t size) {
  using Known = Versions<Struct>;
  constexpr tw_header kOurs = Known::kDefaults.header;
  static_assert(kOurs.version == Known::kEnds.size() &&
                sizeof(Struct) - Known::kEnds.back() < alignof(Struct));
  const tw_header* header =
      theirs != nullptr && size >= sizeof(tw_header) ? &theirs->header : nullptr;
  if (header == nullptr || header->magic != kOurs.magic || header->size != size ||
      header->version == 0 || header->version > kOurs.version ||
      size < Known::kEnds[header->version - 1]) {
    refuse_struct(Known::kName, header, kOurs);
  }
  return Known::kEnds[header->version - 1];
}

template <class Struct>
void copy_fields(Struct* to, const Struct* from, std::size_t end) {
  std::memcpy(reinterpret_cast<char*>(to) + sizeof(tw_header),
              reinterpret_cast<const char*>(from) + sizeof(tw_header), end - sizeof(tw_header));
}

template <class Struct>
Struct read_struct(const Struct* theirs, std::size_t size) {
  Struct ours = Versions<Struct>::kDefaults;
  copy_fields(&ours, theirs, shared_bytes(theirs, size));
  return ours;
}

template <class Struct>
void write_struct(Struct ours, Struct* theirs, std::size_t size) {
  const std::size_t end = shared_bytes(theirs, size);
  if (end != sizeof ours) {
    const Struct in_memory = ours;  // so that `ours` need not be
    return copy_fields(theirs, &in_memory, end);
  }
  // The usual case, in which the compiler writes each field straight to its place.
  ours.header = theirs->header;
  *theirs = ours;
}

}  // namespace tunewright
