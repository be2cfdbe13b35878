#include "tuner/report/status_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tuner/report/units.h"
#include "tuner/support/clock.h"

namespace tunewright::inline report {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

StatusLine::StatusLine() : is_terminal_(can_redraw()) {}

void StatusLine::show(const std::string& topic, const std::string& text) {
  constexpr double kRedrawSeconds = 0.1, kLogSeconds = 10;
  const double now = now_seconds();
  if (topic == topic_ && now - shown_at_ < (is_terminal_ ? kRedrawSeconds : kLogSeconds)) return;
  topic_ = topic;
  shown_at_ = now;
  drawn_ = is_terminal_;
  print(is_terminal_ ? kEraseLine + text.substr(0, terminal_width() - 1) : text + "\n");
}

void StatusLine::warn(const std::string& message) {
  if (!warned_.insert(message).second) return;
  clear();
  print("warning: " + message + "\n");
}

void StatusLine::clear() {
  if (drawn_) print(kEraseLine);
  drawn_ = false;
}

std::string describe_progress(const Progress& progress) {
  std::string text =
      fmt::format("{}: {} {}/{}", progress.subject, progress.phase, progress.done, progress.total);
  if (progress.seconds_left) text += ", " + format_duration(*progress.seconds_left) + " left";
  if (!progress.best_ms) return text;
  text += ", best " + format_milliseconds(progress.best_ms);
  if (progress.default_ms)
    text += " (" + format_speedup(progress.default_ms, *progress.best_ms) + ")";
  return text + " " + progress.best;
}

}  // namespace tunewright::inline report
