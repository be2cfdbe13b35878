#pragma once

#include <set>
#include <string>
#include "tuner/support/progress.h"

namespace tunewright::inline report {

// Progress and warnings on standard error. A terminal gets one line that is redrawn; a log gets
// plain lines, and few of them.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  // A log gets a line at once when the topic changes.
  void show(const std::string& topic, const std::string& text);

  // Says each thing once.
  void warn(const std::string& message);

  void clear();

 private:
  bool is_terminal_;
  bool drawn_ = false;
  std::string topic_;
  double shown_at_ = 0;
  std::set<std::string> warned_;
};

std::string describe_progress(const Progress& progress);

}  // namespace tunewright::inline report
