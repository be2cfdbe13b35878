// What is behind a tw_kernel: look-ups in the order that the program asked for, and their log.
#pragma once

#include <tunewright/cache.h>

#include "tuner/cache/lookup_log.h"
#include "tuner/cache/tuned_kernel.h"

struct tw_kernel {  // NOLINT(readability-identifier-naming): the C name
 public:
  // These throw CacheError.
  tw_kernel(const std::shared_ptr<const tunewright::CacheFile>& file, const char* name,
            const tw_device& device, const tw_options& options);
  tw_choice look_up(std::span<const tw_value> workload, std::span<tw_value> outputs) const;

  tw_signature signature() const;

 private:
  void log(const tunewright::TunedKernel::Choice& choice,
           const tunewright::Evaluator::Frame& frame) const;

  tunewright::tunings::detail::LookUpLog log_;
  std::vector<std::string> outputs_;
  tunewright::TunedKernel kernel_;
  std::vector<std::size_t> places_;  // in a frame, of each value of a workload
  std::vector<const char*> axis_names_, output_names_;
};

namespace tunewright {

// Throws CacheError, which names `what`, if `pointer` is null.
template <class T>
T* required(T* pointer, const char* what) {
  if (pointer == nullptr)
    throw CacheError(std::string(what) + " is null", CacheError::Kind::bad_argument);
  return pointer;
}

}  // namespace tunewright
