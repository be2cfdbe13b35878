#pragma once

#include <json/value.h>

#include <string>

#include "tuner/cache/tuning_cache.h"
#include "tuner/cluster/job.h"
#include "tuner/report/status_line.h"
#include "tuner/report/units.h"

namespace tunewright::inline cli {

// Results go to standard output, and all else to standard error.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  void print_json(bool json) { json_ = json; }

  bool wants_json() const { return json_; }
  Context& context() { return context_; }
  const Listener& listener() const { return context_.listener; }

  // From here on, the first SIGINT or SIGTERM stops the command in good order, and a later one ends
  // the program at once.
  void catch_interrupts();

  // Prints the form that was asked for. Throws EnvironmentError if it cannot be written.
  void print(const Json::Value& json, const std::string& text);

  std::optional<LedJob> led_job;  // where this process is rank 0 of several

 private:
  bool json_ = false;
  StatusLine status_;
  Context context_;
};

}  // namespace tunewright::inline cli
