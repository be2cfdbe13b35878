// What NVRTC is given for <cstdint> and <cstddef>, which it lacks and most kernels include.
// The types are those that CCCL defines under NVRTC, so the two can meet.
#pragma once

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;
using intptr_t = int64_t;
using uintptr_t = uint64_t;
using size_t = unsigned long;
using ptrdiff_t = long;

namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::intptr_t, ::ptrdiff_t, ::size_t, ::uint16_t,
    ::uint32_t, ::uint64_t, ::uint8_t, ::uintptr_t;
}
