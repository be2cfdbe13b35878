#pragma once

#include <json/value.h>

#include <string>

#include "tuner/cache/tuning_cache.h"
#include "tuner/report/status_line.h"
#include "tuner/report/units.h"
#include "tuner/support/progress.h"

namespace tunewright {

// Results go to standard output, and all else to standard error.
class Console {
 public:
  explicit Console(bool json);

  bool wants_json() const { return json_; }
  const Listener& listener() const { return listener_; }

  // Prints the form that was asked for. Throws EnvironmentError if it cannot be written.
  void print(const Json::Value& json, const std::string& text);

 private:
  bool json_;
  StatusLine status_;
  Listener listener_;
};

}  // namespace tunewright
