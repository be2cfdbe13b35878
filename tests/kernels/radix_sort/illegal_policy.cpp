// Compiled with TUNEWRIGHT_POLICY set to an illegal policy, to read the compiler's complaint.
#include "kernels/radix_sort/policy.h"

#ifdef TUNEWRIGHT_POLICY
template struct tunewright::TUNEWRIGHT_POLICY;
#endif
