#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace tunewright::inline device {

// The C++ that a back end adds to generated headers.
struct HeaderText {
  // Where the macro is defined, `dispatch` has an overload that takes `device_parameter` in place
  // of a Device, and describes the device with the expression `device`. Launchers use that too.
  std::string_view macro;
  std::string_view device_parameter;
  std::string_view device;
  bool always_queries_attributes = false;
  // Defines `completed(device)`, which adds the numbered attributes that one kernel reads.
  std::string_view device_completion;

  // The rest is for launchers.
  std::string_view stream_type;  // empty where there are no streams
  std::string_view status_type;
  bool has_narrow_float_types = false;  // for bf16 and the 8-bit floats
  // A statement that zeroes {1} bytes at {0}.
  std::string_view clear = "std::memset({}.address, 0, {});";
  // Starts the call that saves a launch's arguments, as in cache/embedded/capture.h.
  std::string_view capture = "capture(detail::save_host_memory, ";
  // Each header is included if the word occurs in the generated code.
  std::vector<std::pair<std::string_view, std::string_view>> headers_by_word;
  const char* launcher_support = "";
};

}  // namespace tunewright::inline device
