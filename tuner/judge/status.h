#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tunewright::inline judge {

enum class Status { ok, compile_failed, launch_failed, crashed, timed_out, wrong_result };

inline constexpr std::array<std::string_view, 6> kStatusNames{
    "ok", "compile_failed", "launch_failed", "crashed", "timed_out", "wrong_result"};

constexpr std::string_view name_of(Status status) {
  return kStatusNames[static_cast<std::size_t>(status)];
}

// The fault of the code under test, which costs that code its trial and nothing more.
class VariantFailure : public std::runtime_error {
 public:
  VariantFailure(Status status, const std::string& cause)
      : std::runtime_error(cause), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

// It may have found too little memory. It is tried again when the tuner has left it all that it
// can, and even then its failure is not stored, since the machine may have more room tomorrow.
class VariantOutOfMemory : public VariantFailure {
 public:
  explicit VariantOutOfMemory(const std::string& cause)
      : VariantFailure(Status::launch_failed, cause) {}
};

// The outputs are outside their tolerance, but by so little that rounding may be the cause.
class CloseMismatch : public VariantFailure {
 public:
  explicit CloseMismatch(const std::string& cause) : VariantFailure(Status::wrong_result, cause) {}
};

// The line of a failure's message that says most: the first with an error, or else the first.
inline std::string first_error(const std::string& message) {
  const std::size_t error = message.find("error");
  const std::size_t begin = error == std::string::npos ? 0 : message.rfind('\n', error) + 1;
  return message.substr(begin, message.find('\n', begin) - begin);
}

}  // namespace tunewright::inline judge
