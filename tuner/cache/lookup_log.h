// A line of JSON for each look-up. Generated headers hold a copy, and link no JSON library.
#ifndef TUNEWRIGHT_LOOKUP_LOG_H
#define TUNEWRIGHT_LOOKUP_LOG_H

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "tuner/cache/rules.h"

namespace tunewright::tunings::detail {

class JsonObject {
 public:
  JsonObject& add(const char* key, Scalar value) { return add_json(key, json_of(value)); }
  JsonObject& add(const char* key, const JsonObject& object) {
    return add_json(key, object.json());
  }

  static JsonObject of(const char* const* names, const Scalar* values, std::size_t count) {
    JsonObject object;
    for (std::size_t i = 0; i < count; ++i) object.add(names[i], values[i]);
    return object;
  }

  std::string json() const { return "{" + members_ + "}"; }

 private:
  JsonObject& add_json(const char* key, const std::string& json) {
    // Not with `+`, of which g++ 12 warns falsely at -O3.
    members_.append(members_.empty() ? "" : ",")
        .append(json_of(Scalar::of(key)))
        .append(":")
        .append(json);
    return *this;
  }

  static std::string json_of(Scalar value) {
    char buffer[32];
    if (value.kind() == Scalar::Kind::flag) return value.holds() ? "true" : "false";
    if (value.is_integer()) return std::to_string(value.integer());
    if (value.is_real())
      return {buffer, std::to_chars(buffer, buffer + sizeof buffer, value.real()).ptr};
    if (!value.is_name()) return "null";
    std::string text = "\"";
    for (const char c : std::string_view(value.text())) {
      const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
      text.append(buffer, static_cast<std::size_t>(
                              std::snprintf(buffer, sizeof buffer, plain ? "%c" : "\\u%04x", c)));
    }
    return text + '"';
  }

  std::string members_;
};

// Threads and processes may share the file, since each line is appended by one write.
class LookUpLog {
 public:
  // With no path, or one that cannot be written, it stays closed.
  explicit LookUpLog(const char* path)
      : file_(path != nullptr ? std::fopen(path, "a") : nullptr,
              [](std::FILE* file) { std::fclose(file); }) {
    if (file_) std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  }

  static const char* path_in_environment() {
#ifdef __GLIBC__
    return ::secure_getenv("TUNEWRIGHT_LOOKUP_LOG");  // a privileged program ignores it
#else
    return std::getenv("TUNEWRIGHT_LOOKUP_LOG");
#endif
  }

  bool is_open() const { return file_ != nullptr; }

  void write(const char* kernel, const DeviceModel& device, const JsonObject& workload, Match match,
             const JsonObject& tuned_workload, const JsonObject& parameters) const {
    JsonObject line;
    line.add("kernel", Scalar::of(kernel))
        .add("device", Scalar::of(device.name.c_str()))
        .add("architecture", Scalar::of(device.architecture.c_str()))
        .add("workload", workload)
        .add("match", Scalar::of(match_name(match)))
        .add("tuned_workload", tuned_workload)
        .add("parameters", parameters);
    std::fputs((line.json() + "\n").c_str(), file_.get());
  }

 private:
  std::unique_ptr<std::FILE, void (*)(std::FILE*)> file_;
};

}  // namespace tunewright::tunings::detail

#endif
