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

[[noreturn]] void refuse_argument(std::string_view cause, std::string_view more = {});

// Throws CacheError, which names `what`, if `pointer` is null.
template <class T>
T* required(T* pointer, const char* what) {
  if (pointer == nullptr) refuse_argument(what, " is null");
  return pointer;
}

inline Scalar from_c(const tw_value& value) {
  if (value.type == TW_INTEGER) return Scalar::of(value.as.integer);
  if (value.type == TW_NAME) return Scalar::of(required(value.as.name, "a name"));
  if (value.type == TW_FLOAT) return Scalar::of(value.as.real);
  if (value.type != TW_BOOL)
    refuse_argument("a tw_value has no type; make it with tw_integer or the like");
  return Scalar::of(value.as.integer != 0);
}

inline tw_value to_c(Scalar value) {
  if (value.is_integer())
    return {value.kind() == Scalar::Kind::flag ? TW_BOOL : TW_INTEGER, {value.integer()}};
  if (value.is_real()) return tw_float(value.real());
  return value.is_name() ? tw_name(value.text()) : tw_value{TW_NONE, {0}};
}

}  // namespace tunewright

inline tw_choice tw_kernel::look_up(std::span<const tw_value> workload,
                                    std::span<tw_value> outputs) const {
  using namespace tunewright;
  if (workload.size() != places_.size() || outputs.size() != output_names_.size())
    refuse_counts(workload.size(), outputs.size());
  Evaluator::Frame frame;
  frame[axis_count_] = tunings::detail::kUnknown;
  for (std::size_t i = 0; i < workload.size(); ++i) {
    const auto& [place, usual_type] = places_[i];
    frame[place] = from_c(workload[i]);
    if (workload[i].type != usual_type && place < axis_count_)
      kernel_.check_axis_value(place, frame[place]);
  }
  const TunedKernel::Choice found = kernel_.look_up(frame);
  for (std::size_t i = 0; i < outputs.size(); ++i)
    outputs[i] = to_c(TunedKernel::output(i, found, frame));
  if (log_.is_open()) log(found, frame);

  const auto& [numbers, known] = found.launch;
  const TunedKernel::StoredEntry& entry = *found.entry;
  return {TW_HEADER(tw_choice, CHOICE),
          static_cast<tw_match>(found.match),
          entry.is_baseline,
          known,
          {numbers[0], numbers[1], numbers[2]},
          {numbers[3], numbers[4], numbers[5]},
          numbers[6],
          entry.best_ms,
          entry.default_ms,
          entry.tuned_on,
          entry.code_hash,
          found.reason};
}
