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
  // Of a value of a workload.
  struct Place {
    std::size_t in_frame;
    tw_type usual_type;  // which needs no check
  };

  [[noreturn]] void refuse_counts(std::size_t axes, std::size_t outputs) const;
  void log(const tunewright::TunedKernel::Choice& choice,
           const tunewright::Evaluator::Frame& frame) const;

  tunewright::tunings::detail::LookUpLog log_;
  std::vector<std::string> outputs_;
  tunewright::TunedKernel kernel_;
  std::size_t axis_count_ = 0;
  std::vector<Place> places_;
  std::vector<const char*> axis_names_, output_names_;
};

namespace tunewright {

[[noreturn]] void refuse_null(const char* what);

// Throws CacheError, which names `what`, if `pointer` is null.
template <class T>
T* required(T* pointer, const char* what) {
  if (pointer == nullptr) refuse_null(what);
  return pointer;
}

}  // namespace tunewright
