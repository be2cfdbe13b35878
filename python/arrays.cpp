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
  switch (code) {
    case Code::Bfloat: return ScalarType::bf16;
    case Code::Bool: return ScalarType::boolean;
    case Code::Float8_E4M3FN: return ScalarType::e4m3;
    case Code::Float8_E5M2: return ScalarType::e5m2;
    case Code::Complex: bytes /= 2; break;
    case Code::Int:
    case Code::UInt:
    case Code::Float: break;
    default: return std::nullopt;
  }
  const bool is_float = code == Code::Float || code == Code::Complex;
  for (std::size_t i = 0; i < static_cast<std::size_t>(ScalarType::boolean); ++i) {
    const ScalarTypeInfo& type = kScalarTypes[i];
    if (type.bytes == bytes && type.is_float == is_float && type.is_signed == (code != Code::UInt))
      return static_cast<ScalarType>(i);
  }
  return std::nullopt;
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

const FunctionTable* function_table_of(nb::handle type) {
  // The type is kept alive, so that no other gets its address.
  static nb::handle last_type;
  static const FunctionTable* last_table = nullptr;
  if (type.is(last_type)) return last_table;
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  const auto* table =
      capsule.is_none() ? nullptr
                        : static_cast<const FunctionTable*>(nb::cast<nb::capsule>(capsule).data());
  while (table != nullptr && table->major != nb::dlpack::major_version) table = table->older;
  last_type.dec_ref();
  last_type = type.inc_ref();
  return last_table = table != nullptr && table->to_tensor != nullptr ? table : nullptr;
}

}  // namespace

BorrowedArray::~BorrowedArray() {
  if (buffer_) PyBuffer_Release(&*buffer_);
}

// The first two take a tenth of the time of the third, which every library has.
bool BorrowedArray::borrow(nb::handle object) {
  return borrow_buffer(object) || borrow_by_function_table(object) || borrow_by_capsule(object);
}

bool BorrowedArray::borrow_buffer(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) return false;
  Py_buffer& buffer = buffer_.emplace();
  if (PyObject_GetBuffer(object.ptr(), &buffer, PyBUF_RECORDS_RO) != 0) {
    buffer_.reset();
    PyErr_Clear();
    return false;
  }
  const std::optional<Code> code = code_of_format(buffer.format != nullptr ? buffer.format : "B");
  address = buffer.buf;
  bytes = buffer.len;
  type = code ? scalar_type(*code, buffer.itemsize) : std::nullopt;
  is_complex = code == Code::Complex;
  is_contiguous = PyBuffer_IsContiguous(&buffer, 'C') != 0;
  is_read_only = buffer.readonly != 0;
  return true;
}

bool BorrowedArray::borrow_by_function_table(nb::handle object) {
  const FunctionTable* table = function_table_of(object.type());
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
