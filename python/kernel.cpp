#include "python/kernel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <cstring>
#include <forward_list>
#include <memory_resource>

#include "python/arrays.h"
#include "tuner/judge/element.h"
#include "tuner/judge/patterns.h"

namespace tunewright::python {
namespace {

using namespace std::string_view_literals;
using Kind = CallSignature::Parameter::Kind;

bool is_array(Kind kind) { return kind == Kind::buffer || kind == Kind::constant_buffer; }

// NumPy has no bf16 and no 8-bit floats, so their bits may come as unsigned integers.
bool holds(const ArrayView& array, DataType wanted) {
  if (!array.type || (array.is_complex && !wanted.is_complex)) return false;
  if (wanted.scalar == ScalarType::bf16 && array.type == ScalarType::u16) return true;
  return array.type == wanted.scalar ||
         (wanted.scalar >= ScalarType::e4m3 && array.type == ScalarType::u8);
}

std::optional<Value> as_value(nb::handle object, bool as_float) {
  if (as_float) {
    const double number = PyFloat_AsDouble(object.ptr());
    if (number != -1 || PyErr_Occurred() == nullptr) return number;
  } else {
    const std::int64_t number = PyLong_AsLongLong(object.ptr());
    if (number != -1 || PyErr_Occurred() == nullptr) return number;
  }
  PyErr_Clear();
  return std::nullopt;
}

}  // namespace

// One call, from Python's objects to the slots of an entry.
class Kernel::Call {
 public:
  Call(const Kernel& kernel, const nb::tuple& arguments, nb::handle keywords)
      : kernel_(kernel),
        signature_(kernel.loaded_.signature),
        objects_(signature_.parameters.size() + signature_.axes.size(), &memory_),
        arrays_(signature_.parameters.size(), &memory_),
        slots_(objects_.size(), &memory_) {
    if (arguments.size() > kernel.given_.size())
      wrong_type("it takes {} arguments, not {}", kernel.given_.size(), arguments.size());
    std::size_t next = 0;
    for (const nb::handle argument : arguments) objects_[kernel.given_[next++]] = argument;
    if (keywords.is_valid()) {
      for (const auto [name, value] : nb::borrow<nb::dict>(keywords))
        take_keyword(nb::cast<std::string>(name), value);
    }
    for (const std::size_t i : kernel.given_) {
      if (!objects_[i].is_valid()) wrong_type("'{}' is missing", name_of(i));
      if (is_array(signature_.parameters[i].kind)) take_array(i);
    }
  }

  void run() {
    const std::size_t overload = choose_overload();
    overload_ = &signature_.overloads[overload];
    const std::vector<DataType>& types = overload_->types;
    for (const std::size_t i : kernel_.given_) {
      if (signature_.parameters[i].kind == Kind::scalar) take_scalar(i, types[i]);
      if (slots_[i].bytes < overload_->constant_bytes[i])
        wrong_value("'{}' must have {} bytes", name_of(i), overload_->constant_bytes[i]);
    }
    for (std::size_t i = 0; i < signature_.axes.size(); ++i) {
      if (!signature_.axes[i].about.compiled_in) take_axis(i, types);
    }

    const char* reason = "";
    int status = 0;
    {
      const nb::gil_scoped_release others_may_run;
      status = kernel_.loaded_.entries[overload](slots_.data(), device_.value_or(0),
                                                 stream_.value_or(nullptr), &reason);
    }
    if (status == -1) wrong_value("{}", reason);
    if (status != 0)
      throw std::runtime_error(fmt::format("{} failed with {} {}", kernel_.describe(),
                                           signature_.is_on_host ? "status" : "CUDA error",
                                           status));
  }

 private:
  template <class... Parts>
  [[noreturn]] void wrong_type(fmt::format_string<Parts...> text, Parts&&... parts) const {
    throw nb::type_error(
        (kernel_.describe() + ": " + fmt::format(text, std::forward<Parts>(parts)...)).c_str());
  }

  template <class... Parts>
  [[noreturn]] void wrong_value(fmt::format_string<Parts...> text, Parts&&... parts) const {
    throw nb::value_error(
        (kernel_.describe() + ": " + fmt::format(text, std::forward<Parts>(parts)...)).c_str());
  }

  const std::string& name_of(std::size_t slot) const {
    return slot < arrays_.size() ? signature_.parameters[slot].name
                                 : signature_.axes[slot - arrays_.size()].about.name;
  }

  void take_keyword(const std::string& name, nb::handle value) {
    for (std::size_t slot = 0; slot < objects_.size(); ++slot) {
      const bool is_given = slot >= arrays_.size() || std::ranges::count(kernel_.given_, slot) != 0;
      if (!is_given || name_of(slot) != name) continue;
      if (objects_[slot].is_valid()) wrong_type("'{}' is given twice", name);
      objects_[slot] = value;
      return;
    }
    std::uintptr_t stream = 0;
    if (name != "stream" || signature_.is_on_host)
      wrong_type("it has no argument or axis '{}'", name);
    if (!nb::try_cast(value, stream)) wrong_type("'stream' must be a cudaStream_t, as an int");
    stream_ = reinterpret_cast<void*>(stream);  // NOLINT(performance-no-int-to-ptr)
  }

  void take_array(std::size_t i) {
    BorrowedArray& array = arrays_[i];
    if (!array.borrow(objects_[i]))
      wrong_type("'{}' must be an array, not {}", name_of(i), nb::inst_name(objects_[i]).c_str());
    if (!array.is_contiguous) wrong_value("'{}' is not contiguous in row-major order", name_of(i));
    if (array.lacks_storage) wrong_value("the storage of '{}' was freed or shrunk", name_of(i));
    if (array.is_read_only && signature_.parameters[i].is_written)
      wrong_value("'{}' is written to, but is read-only", name_of(i));
    if (array.type &&
        (reinterpret_cast<std::uintptr_t>(array.address) & (info(*array.type).bytes - 1)) != 0)
      wrong_value("'{}' is not aligned to its elements", name_of(i));
    slots_[i].address = array.address;
    slots_[i].bytes = array.bytes;

    const bool may_be_on_host =
        signature_.is_on_host || signature_.parameters[i].kind == Kind::constant_buffer;
    if (array.device == ArrayView::kHost && may_be_on_host) return;
    if (signature_.is_on_host || array.device < 0)
      wrong_value("'{}' must be {}", name_of(i),
                  signature_.is_on_host ? "in host memory" : "on a CUDA device");
    if (device_.value_or(array.device) != array.device)
      wrong_value("'{}' is on device {}, and an earlier array on {}", name_of(i), array.device,
                  *device_);
    device_ = array.device;
    if (!stream_) stream_ = array.stream;
  }

  // Nothing where the call does not say.
  std::optional<Value> value_of_axis(std::size_t i, const std::vector<DataType>& types) const {
    const auto& [about, parameter, only_value] = signature_.axes[i];
    nb::handle given = objects_[arrays_.size() + i];
    if (!given.is_valid() && parameter) {
      if (is_array(signature_.parameters[*parameter].kind))
        return static_cast<std::int64_t>(arrays_[*parameter].bytes / types[*parameter].bytes());
      given = objects_[*parameter];
    }
    if (!given.is_valid()) return only_value;
    if (nb::isinstance<nb::str>(given) && about.type == "name"sv)
      return nb::cast<std::string>(given);
    if (about.type == "bool"sv) return PyObject_IsTrue(given.ptr()) == 1;
    std::optional<Value> value =
        about.type == "name"sv ? std::nullopt : as_value(given, about.type == "float"sv);
    if (!value)
      wrong_type("'{}' must be of the type {}, not {}", about.name,
                 about.type == "name"sv ? "str" : about.type, nb::inst_name(given).c_str());
    return value;
  }

  bool fits(const CallSignature::Overload& overload) const {
    for (const std::size_t i : kernel_.given_) {
      if (is_array(signature_.parameters[i].kind) && !holds(arrays_[i], overload.types[i]))
        return false;
    }
    for (std::size_t i = 0, compiled = 0; i < signature_.axes.size(); ++i) {
      if (!signature_.axes[i].about.compiled_in) continue;
      const Value& own = overload.axes[compiled++].second;
      // The cache may have more values than the spec's only one.
      if (!objects_[arrays_.size() + i].is_valid() && !signature_.axes[i].parameter) continue;
      if (value_of_axis(i, overload.types).value_or(own) != own) return false;
    }
    return true;
  }

  std::size_t choose_overload() const {
    std::optional<std::size_t> chosen;
    for (std::size_t i = 0; i < signature_.overloads.size(); ++i) {
      if (!fits(signature_.overloads[i])) continue;
      if (chosen)
        wrong_type("the arguments fit both {} and {}; choose with a keyword",
                   to_text(signature_.overloads[*chosen].axes),
                   to_text(signature_.overloads[i].axes));
      chosen = i;
    }
    if (!chosen) refuse_types();
    return *chosen;
  }

  [[noreturn]] void refuse_types() const {
    const auto list = [&](const auto& type_at) {
      std::vector<std::string> parts;
      for (const std::size_t i : kernel_.given_) {
        if (is_array(signature_.parameters[i].kind))
          parts.push_back(name_of(i) + ": " + type_at(i));
      }
      return fmt::format("({})", fmt::join(parts, ", "));
    };
    std::vector<std::string> known;
    for (const CallSignature::Overload& overload : signature_.overloads) {
      known.push_back(
          list([&](std::size_t i) { return std::string(info(overload.types[i].scalar).name); }) +
          (overload.axes.empty() ? "" : " for " + to_text(overload.axes)));
    }
    wrong_type("it was given {}, but takes {}",
               list([&](std::size_t i) { return type_name(arrays_[i]); }),
               fmt::join(known, " or "));
  }

  void take_lane(std::size_t i, ScalarType type, std::size_t lane, nb::handle object) try {
    const ScalarTypeInfo& about = info(type);
    const std::optional<Value> value = as_value(object, about.is_float);
    if (!value)
      wrong_type("'{}' must be {}, not {}", name_of(i),
                 about.is_float ? "a number" : "an integer of 64 bits or fewer",
                 nb::inst_name(object).c_str());
    const std::uint64_t bits = about.is_float ? encode_float(to_double(*value), encoding_of(type))
                                              : encode_value(*value, type);
    if (const auto fixed = overload_->fixed_lanes[i][lane]; fixed && bits != *fixed)
      wrong_value(
          "'{}' must be {}, for which the sizes of the buffers were checked. To vary it, make it "
          "an axis of the spec",
          name_of(i), element_text(*fixed, type));
    std::memcpy(&slots_[i].value[lane * about.bytes], &bits, about.bytes);
  } catch (const ExpressionError& error) {
    wrong_value("'{}': {}", name_of(i), error.what());
  }

  void take_scalar(std::size_t i, DataType type) {
    if (type.lanes == 1) return take_lane(i, type.scalar, 0, objects_[i]);
    nb::object lanes = nb::borrow(objects_[i]);
    if (std::complex<double> number; type.is_complex && nb::try_cast(lanes, number))
      lanes = nb::make_tuple(number.real(), number.imag());
    if (!nb::isinstance<nb::sequence>(lanes) || nb::len(lanes) != type.lanes)
      wrong_type("'{}' must be {} numbers", name_of(i), type.lanes);
    for (std::size_t lane = 0; lane < type.lanes; ++lane)
      take_lane(i, type.scalar, lane, lanes[lane]);
  }

  void take_axis(std::size_t i, const std::vector<DataType>& types) {
    const CachedAxis& axis = signature_.axes[i].about;
    const std::optional<Value> value = value_of_axis(i, types);
    if (!value) wrong_type("no argument gives the axis '{0}'; add the keyword {0}=", axis.name);
    CallSlot& slot = slots_[arrays_.size() + i];
    if (axis.type == "name"sv) {
      slot.address = names_.emplace_front(to_text(*value)).data();
      return;
    }
    const auto bits = axis.type == "float"sv ? std::bit_cast<std::int64_t>(to_double(*value))
                                             : to_integer(*value);
    std::memcpy(slot.value.data(), &bits, sizeof bits);
  }

  const Kernel& kernel_;
  const CallSignature& signature_;
  const CallSignature::Overload* overload_ = nullptr;
  std::array<std::byte, 4096> stack_;  // so that a usual call allocates nothing
  std::pmr::monotonic_buffer_resource memory_{stack_.data(), stack_.size()};
  std::pmr::vector<nb::handle> objects_;    // by slot
  std::pmr::vector<BorrowedArray> arrays_;  // by parameter
  std::pmr::vector<CallSlot> slots_;
  std::forward_list<std::string> names_;
  std::optional<int> device_;
  std::optional<void*> stream_;
};

Kernel::Kernel(LoadedKernel loaded) : loaded_(std::move(loaded)) {
  for (std::size_t i = 0; i < loaded_.signature.parameters.size(); ++i) {
    const Kind kind = loaded_.signature.parameters[i].kind;
    if (is_array(kind) || kind == Kind::scalar) given_.push_back(i);
  }
}

PyObject* Kernel::call(PyObject* self, PyObject* arguments, PyObject* keywords) {
  try {
    if (!nb::inst_ready(self)) throw nb::type_error("a Kernel comes from tunewright.load");
    Call(*nb::inst_ptr<Kernel>(self), nb::borrow<nb::tuple>(arguments), keywords).run();
    return nb::none().release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const nb::builtin_exception& error) {
    PyErr_SetString(
        error.type() == nb::exception_type::type_error ? PyExc_TypeError : PyExc_ValueError,
        error.what());
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

std::string Kernel::describe() const {
  std::vector<std::string> names;
  names.reserve(given_.size());
  for (const std::size_t i : given_) names.push_back(loaded_.signature.parameters[i].name);
  return fmt::format("{}({})", loaded_.signature.name, fmt::join(names, ", "));
}

}  // namespace tunewright::python
