// Starts every generated file: whether a buffer may be passed as a pointer to some type. Outputs
// are compared as the spec's type, so an f64 buffer for a float2* would hide every wrong `x` in the
// tolerance. NVRTC has no standard headers.
#define TUNEWRIGHT_PRELUDE

struct __half;           // NOLINT: CUDA's name
struct __nv_bfloat16;    // NOLINT: CUDA's name
struct tunewright_bf16;  // NOLINT(readability-identifier-naming): it stands beside _Float16

struct __nv_fp8_e4m3;  // NOLINT: CUDA's name
struct __nv_fp8_e5m2;  // NOLINT: CUDA's name

// NOLINTBEGIN(readability-identifier-naming): they stand beside the compiler's types
template <int kFractionBits>
struct tunewright_fp8;

// Where the back end has no vector type of its own.
template <class AnyType, int kLanes>
struct tunewright_vector {
  AnyType x, y, z, w;
};
template <class AnyType>
struct tunewright_vector<AnyType, 3> {
  AnyType x, y, z;
};
template <class AnyType>
struct tunewright_vector<AnyType, 2> {
  AnyType x, y;
};
// NOLINTEND(readability-identifier-naming)

namespace tunewright_pointee {

enum class Kind { other, integer, e4m3, e5m2, f16, bf16, f32, f64 };

template <Kind kOf, int kSize = 0, bool kIsVector = false>
struct Is {
  static constexpr Kind kKind = kOf;
  static constexpr int kBytes = kSize;
  static constexpr bool kVector = kIsVector;
};

template <class AnyType>
struct Plain : Is<Kind::other> {};
template <class AnyType>
struct Plain<const AnyType> : Plain<AnyType> {};
template <class AnyType>
struct Plain<volatile AnyType> : Plain<AnyType> {};
template <class AnyType>
struct Plain<const volatile AnyType> : Plain<AnyType> {};

// NOLINTBEGIN(bugprone-macro-parentheses): it names a type
#define TUNEWRIGHT_POINTEE(type, kind, bytes) \
  template <>                                 \
  struct Plain<type> : Is<Kind::kind, bytes> {};
#define TUNEWRIGHT_INTEGERS(type)                        \
  TUNEWRIGHT_POINTEE(signed type, integer, sizeof(type)) \
  TUNEWRIGHT_POINTEE(unsigned type, integer, sizeof(type))
// NOLINTEND(bugprone-macro-parentheses)
TUNEWRIGHT_INTEGERS(char)
TUNEWRIGHT_INTEGERS(short)
TUNEWRIGHT_INTEGERS(int)
TUNEWRIGHT_INTEGERS(long)
TUNEWRIGHT_INTEGERS(long long)
TUNEWRIGHT_POINTEE(char, integer, 1)
TUNEWRIGHT_POINTEE(bool, integer, 1)
TUNEWRIGHT_POINTEE(::__nv_fp8_e4m3, e4m3, 1)
TUNEWRIGHT_POINTEE(::__nv_fp8_e5m2, e5m2, 1)
TUNEWRIGHT_POINTEE(::tunewright_fp8<3>, e4m3, 1)
TUNEWRIGHT_POINTEE(::tunewright_fp8<2>, e5m2, 1)
TUNEWRIGHT_POINTEE(::__half, f16, 2)
TUNEWRIGHT_POINTEE(::__nv_bfloat16, bf16, 2)
TUNEWRIGHT_POINTEE(::tunewright_bf16, bf16, 2)
TUNEWRIGHT_POINTEE(float, f32, 4)
TUNEWRIGHT_POINTEE(double, f64, 8)
#if defined(__FLT16_MAX__) && !defined(__CUDACC__)
TUNEWRIGHT_POINTEE(_Float16, f16, 2)
#endif
#undef TUNEWRIGHT_INTEGERS
#undef TUNEWRIGHT_POINTEE

// A vector such as float2 counts as its `x`, and a complex number as its `value_type`.
template <class AnyType>
Is<Plain<decltype(AnyType::x)>::kKind, 0, true> describe(AnyType* pointer, int first_choice);
template <class AnyType>
Is<Plain<typename AnyType::value_type>::kKind, 0, true> describe(AnyType* pointer,
                                                                 long second_choice);
template <class AnyType>
Plain<AnyType> describe(AnyType* pointer, ...);

// Integers may stand for one another, and for the bits of a narrow float. Bytes may hold a struct
// of any kind, since they are compared exactly.
template <class Element, class Pointee, class Given = Plain<Element>,
          class Taken = decltype(describe(static_cast<Pointee*>(nullptr), 0))>
constexpr bool kFits =
    Taken::kKind == Kind::other ||
    (Taken::kVector && Given::kBytes == 1 && Given::kKind == Kind::integer) ||
    (Taken::kKind == Kind::integer
         ? (Given::kKind == Kind::integer || Given::kBytes <= 2) &&
               (Taken::kVector || Taken::kBytes == Given::kBytes)
         : Taken::kKind == Given::kKind ||
               (Given::kKind == Kind::integer &&
                Given::kBytes == (Taken::kKind < Kind::f16 ? 1 : 2) && Taken::kKind < Kind::f32));

}  // namespace tunewright_pointee
