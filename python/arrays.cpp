#include "python/arrays.h"

#include <nanobind/ndarray.h>

#include <string_view>

namespace tunewright::python {
namespace {

using Code = nb::dlpack::dtype_code;

// DLPackExchangeAPI, of DLPack 1.3.
struct FunctionTable {
  std::uint32_t major, minor;
  const FunctionTable* older;
  void *allocate, *to_owning_tensor, *from_owning_tensor;
  int (*to_tensor)(void* object, nb::dlpack::dltensor* tensor);
  int (*current_stream)(std::int32_t device_type, std::int32_t device, void** stream);
};

std::optional<ScalarType> scalar_type(Code code, std::size_t bytes) {
  using enum ScalarType;
  using Type = std::optional<ScalarType>;
  const auto by_size = [](std::size_t size, Type one, Type two, Type four, Type eight) {
    return size == 1 ? one : size == 2 ? two : size == 4 ? four : size == 8 ? eight : Type();
  };
  switch (code) {
    case Code::Int: return by_size(bytes, i8, i16, i32, i64);
    case Code::UInt: return by_size(bytes, u8, u16, u32, u64);
    case Code::Float: return by_size(bytes, {}, f16, f32, f64);
    case Code::Complex: return by_size(bytes / 2, {}, f16, f32, f64);
    case Code::Bfloat: return bf16;
    case Code::Bool: return boolean;
    case Code::Float8_E4M3FN: return e4m3;
    case Code::Float8_E5M2: return e5m2;
    default: return std::nullopt;
  }
}

// The formats are those of Python's `struct` module.
std::optional<Code> code_of_format(std::string_view format) {
  if (format.starts_with('<') || format.starts_with('=') || format.starts_with('@'))
    format.remove_prefix(1);
  if (format == "Zf" || format == "Zd") return Code::Complex;
  if (format.size() != 1) return std::nullopt;
  const auto is_among = [&](std::string_view letters) {
    return letters.find(format[0]) != std::string_view::npos;
  };
  if (is_among("efd")) return Code::Float;
  if (is_among("bhilqn")) return Code::Int;
  if (is_among("BHILQN")) return Code::UInt;
  return format == "?" ? std::optional(Code::Bool) : std::nullopt;
}

void read_tensor(const nb::dlpack::dltensor& tensor, ArrayView& view) {
  std::int64_t count = 1;
  for (int i = tensor.ndim - 1; i >= 0; --i) {
    if (tensor.strides != nullptr && tensor.shape[i] > 1 && tensor.strides[i] != count)
      view.is_contiguous = false;
    count *= tensor.shape[i];
  }
  const auto code = static_cast<Code>(tensor.dtype.code);
  view.address = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  view.bytes = count * tensor.dtype.lanes * tensor.dtype.bits / 8;
  view.is_contiguous |= count == 0;
  view.is_complex = code == Code::Complex;
  view.type = scalar_type(code, tensor.dtype.bits / 8);
  // A tensor that only stands for one, as in tracing, has no memory.
  if (tensor.data == nullptr) view.bytes = 0;
  switch (tensor.device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: view.device = ArrayView::kHost; break;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: view.device = tensor.device.device_id; break;
    default: view.device = ArrayView::kOtherDevice;
  }
}

// What an array's type offers, looked up once for a run of arrays of that type.
struct ArrayType {
  nb::object type;  // kept alive, so that no other gets its address
  const FunctionTable* table = nullptr;
  nb::object storage, storage_offset;  // PyTorch's methods, or none
};

const ArrayType& array_type(nb::handle type) {
  static ArrayType& last = *new ArrayType;  // never destroyed, since Python ends first
  if (type.is(last.type)) return last;
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  const auto* table =
      capsule.is_none() ? nullptr
                        : static_cast<const FunctionTable*>(nb::cast<nb::capsule>(capsule).data());
  while (table != nullptr && table->major != nb::dlpack::major_version) table = table->older;
  return last = {nb::borrow(type),
                 table != nullptr && table->to_tensor != nullptr ? table : nullptr,
                 nb::getattr(type, "untyped_storage", nb::none()),
                 nb::getattr(type, "storage_offset", nb::none())};
}

// A PyTorch tensor keeps its shape when its storage is freed or shrunk, and DLPack does not say so.
bool outgrows_its_storage(nb::handle object, const ArrayView& view) {
  const auto call = [&](nb::handle method) {
    nb::object result = nb::steal(PyObject_CallOneArg(method.ptr(), object.ptr()));
    if (!result.is_valid()) throw nb::python_error();
    return result;
  };
  const ArrayType& type = array_type(object.type());
  if (!view.type || view.bytes == 0 || type.storage.is_none()) return false;
  const nb::object storage_offset = type.storage_offset;  // a call may replace `type`
  const std::size_t stored = nb::len(call(type.storage));
  const std::size_t offset = PyLong_AsSize_t(call(storage_offset).ptr());
  if (offset == SIZE_MAX) throw nb::python_error();
  return offset * info(*view.type).bytes * (view.is_complex ? 2 : 1) + view.bytes > stored;
}

}  // namespace

// Clearing all of the buffer would take a tenth of a call's time.
BorrowedArray::BorrowedArray() { buffer_.obj = nullptr; }

BorrowedArray::~BorrowedArray() {
  if (buffer_.obj != nullptr) PyBuffer_Release(&buffer_);
}

// The first two take a tenth of the time of the third, which every library has.
bool BorrowedArray::borrow(nb::handle object) {
  if (borrow_buffer(object)) return true;
  if (!borrow_by_function_table(object) && !borrow_by_capsule(object)) return false;
  lacks_storage = outgrows_its_storage(object, *this);
  return true;
}

bool BorrowedArray::borrow_buffer(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) return false;
  if (PyObject_GetBuffer(object.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) {
    buffer_.obj = nullptr;
    PyErr_Clear();
    return false;
  }
  const std::optional<Code> code = code_of_format(buffer_.format != nullptr ? buffer_.format : "B");
  address = buffer_.buf;
  bytes = buffer_.len;
  type = code ? scalar_type(*code, buffer_.itemsize) : std::nullopt;
  is_complex = code == Code::Complex;
  is_contiguous = PyBuffer_IsContiguous(&buffer_, 'C') != 0;
  is_read_only = buffer_.readonly != 0;
  return true;
}

bool BorrowedArray::borrow_by_function_table(nb::handle object) {
  const FunctionTable* table = array_type(object.type()).table;
  if (table == nullptr) return false;
  nb::dlpack::dltensor tensor;
  if (table->to_tensor(object.ptr(), &tensor) != 0) throw nb::python_error();
  // Only `__dlpack__` refuses a tensor that is marked as conjugated.
  if (static_cast<Code>(tensor.dtype.code) == Code::Complex) return false;
  read_tensor(tensor, *this);
  // DLPack cannot say that PyTorch negates lazily. Such a tensor is the `imag` of a conjugate, and
  // so contiguous only with one element.
  if (bytes * 8 == tensor.dtype.bits && nb::hasattr(object, "is_neg") &&
      nb::cast<bool>(object.attr("is_neg")()))
    is_contiguous = false;
  if (device >= 0 && table->current_stream(tensor.device.device_type, device, &stream) != 0)
    throw nb::python_error();
  return true;
}

bool BorrowedArray::borrow_by_capsule(nb::handle object) {
  if (!nb::hasattr(object, "__dlpack__")) return false;
  const nb::tuple exported =
      nb::borrow<nb::tuple>(nb::module_::import_("tunewright._arrays").attr("export")(object));
  owner_ = exported[0];
  stream = reinterpret_cast<void*>(
      nb::cast<std::uintptr_t>(exported[1]));  // NOLINT(performance-no-int-to-ptr)

  // It keeps its name, so the capsule frees the tensor when it goes.
  const auto capsule = nb::cast<nb::capsule>(owner_);
  if (std::string_view(capsule.name()) == "dltensor") {
    read_tensor(*static_cast<const nb::dlpack::dltensor*>(capsule.data()), *this);
    return true;
  }
  struct VersionedTensor {
    std::uint32_t major, minor;
    void *context, *deleter;
    std::uint64_t flags;
    nb::dlpack::dltensor tensor;
  };
  constexpr std::uint64_t kReadOnly = 1, kIsCopy = 2;
  const auto& versioned = *static_cast<const VersionedTensor*>(capsule.data());
  if (versioned.major != nb::dlpack::major_version) return false;
  read_tensor(versioned.tensor, *this);
  is_read_only = (versioned.flags & (kReadOnly | kIsCopy)) != 0;
  return true;
}

std::string type_name(const ArrayView& array) {
  if (!array.type) return "a type that no spec has";
  return array.is_complex ? "c" + std::to_string(16 * info(*array.type).bytes)
                          : std::string(info(*array.type).name);
}

}  // namespace tunewright::python
