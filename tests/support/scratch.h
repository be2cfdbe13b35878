#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "tuner/support/files.h"

namespace tunewright {

// A folder for one test's files.
class Scratch {
 public:
  fs::path path(const std::string& name = {}) const { return folder_.path() / name; }

  fs::path write(const std::string& name, std::string_view content) const {
    fs::create_directories(path(name).parent_path());
    replace_file(path(name), content);
    return path(name);
  }

  std::string read(const std::string& name) const { return read_file(path(name)); }

 private:
  TemporaryFolder folder_;
};

// `scripts/test --full` sets the variable.
inline int repetitions(int usual, int full) {
  return std::getenv("TUNEWRIGHT_FULL_TESTS") != nullptr ? full : usual;
}

// The message of what `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

// A .npy file of version 1.
template <class Element>
std::string npy_file(const std::string& dtype, const std::string& shape,
                     const std::vector<Element>& elements, bool column_major = false) {
  const std::string header = "{'descr': '" + dtype +
                             "', 'fortran_order': " + (column_major ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(elements.data()),
                     elements.size() * sizeof(Element));
}

}  // namespace tunewright
