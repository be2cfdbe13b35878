// Finds where a Python array's elements lie, without copying them.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string>

#include "tuner/expression/scalar_type.h"

namespace tunewright::python {

namespace nb = nanobind;

struct ArrayView {
  void* address = nullptr;
  std::size_t bytes = 0;
  std::optional<ScalarType> type;  // of a complex number, that of its parts
  bool is_complex = false;
  bool is_contiguous = true;
  bool is_read_only = false;
  bool lacks_storage = false;  // for some of its elements
  int device = kHost;          // or a CUDA ordinal
  void* stream = nullptr;      // its library's current one

  static constexpr int kHost = -1, kOtherDevice = -2;
};

// Holds an array's memory while it lives.
class BorrowedArray : public ArrayView {
 public:
  BorrowedArray();
  BorrowedArray(const BorrowedArray&) = delete;
  BorrowedArray& operator=(const BorrowedArray&) = delete;
  ~BorrowedArray();

  // Whether it is an array at all.
  bool borrow(nb::handle object);

 private:
  bool borrow_buffer(nb::handle object);
  bool borrow_by_function_table(nb::handle object);
  bool borrow_by_capsule(nb::handle object);

  Py_buffer buffer_;  // held if it has an `obj`
  nb::object owner_;
};

// Such as "f32" or "c64".
std::string type_name(const ArrayView& array);

}  // namespace tunewright::python
