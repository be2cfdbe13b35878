// Fails to compile unless the portability header decides as EXPECTED_F16 and EXPECTED_BF16 say.
#include "kernels/half/portability.h"

#if defined(EXPECTED_F16) && TUNEWRIGHT_HAS_F16 != EXPECTED_F16
#error "TUNEWRIGHT_HAS_F16 is not as expected"
#endif
#if defined(EXPECTED_BF16) && TUNEWRIGHT_HAS_BF16 != EXPECTED_BF16
#error "TUNEWRIGHT_HAS_BF16 is not as expected"
#endif
