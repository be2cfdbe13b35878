#include "tuner/device/profiler_range.h"

#if TUNEWRIGHT_HAS_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace tunewright::inline device {

#if TUNEWRIGHT_HAS_CUDA
ProfilerRange::ProfilerRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
ProfilerRange::~ProfilerRange() { nvtxRangePop(); }
#else
ProfilerRange::ProfilerRange(const std::string& /*name*/) {}
ProfilerRange::~ProfilerRange() = default;
#endif

}  // namespace tunewright::inline device
