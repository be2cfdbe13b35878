#include "tuner/backends/opencl/kernel_parameters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/compile/call_text.h"
#include "tuner/judge/status.h"

namespace tunewright::inline opencl_backend {
namespace {

[[noreturn]] void reject_kernel(const std::string& cause) {
  throw VariantFailure(Status::compile_failed, cause);
}

AddressSpace address_space_of(cl_kernel kernel, cl_uint parameter) {
  switch (opencl_value<cl_kernel_arg_address_qualifier>(
      opencl().clGetKernelArgInfo, kernel, parameter, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return AddressSpace::global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return AddressSpace::constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return AddressSpace::local;
    default: return AddressSpace::value;
  }
}

bool is_opencl_float(const ScalarTypeInfo& type) {
  return type.is_float && type.bytes > 1 && type.name != "bf16";
}

const ScalarTypeInfo* find_opencl_type(const std::string& spelling) {
  for (const ScalarTypeInfo& type : kScalarTypes) {
    if (spelling == tw_opencl_spelling(std::string(type.name).c_str())) return &type;
  }
  return nullptr;
}

// By the rule of prelude/pointees.h. `pointer` is spelled as in "float4*".
bool can_point_to(const ScalarTypeInfo& given, const std::string& pointer) {
  const std::size_t end = pointer.find_last_not_of("0123456789* ") + 1;
  const ScalarTypeInfo* taken = find_opencl_type(pointer.substr(0, end));
  const bool is_vector = pointer.find_first_of("0123456789", end) != std::string::npos;
  if (taken == nullptr || (is_vector && given.bytes == 1)) return true;
  if (is_opencl_float(*taken))
    return taken->bytes == given.bytes && (given.is_float || given.bytes == 2);
  return (!given.is_float || given.bytes <= 2) && (is_vector || taken->bytes == given.bytes);
}

// A driver copies a scalar as bytes, so a wrong type would go unseen. It gives a typedef's name
// alone, and only its compiler can say what that stands for.
void check_types(cl_kernel kernel, const std::vector<AddressSpace>& spaces,
                 const std::vector<Formal>& formals,
                 const std::function<bool(const std::string&)>& builds_with) {
  std::string probes;
  std::vector<std::string> doubts;
  auto next = formals.begin();
  for (cl_uint i = 0; i < spaces.size(); ++i) {
    if (spaces[i] == AddressSpace::local) continue;
    const Formal& formal = *next++;
    const ScalarTypeInfo& given = info(formal.type);
    const std::string type = type_name_of(kernel, i);
    const std::string cause =
        fmt::format("the spec passes '{}' as {}, but the kernel's parameter {} is {}", formal.name,
                    describe_type(formal), i + 1, type);
    const bool is_image = type.starts_with("image") && type.ends_with("_t");
    if (is_image || formal.is_pointer() == (spaces[i] == AddressSpace::value)) reject_kernel(cause);
    if (formal.is_pointer()) {
      if (formal.role != Role::scratch && !formal.null_pointer && !can_point_to(given, type))
        reject_kernel(cause);
      continue;
    }
    if (formal.lanes > 1) {
      if (!can_point_to(given, type)) reject_kernel(cause);
      doubts.push_back(cause);
      probes += fmt::format("enum {{ tunewright_{} = 1 / (sizeof({}) == {}) }};\n", i, type,
                            given.bytes * formal.lanes);
      continue;
    }
    if (const ScalarTypeInfo* taken = find_opencl_type(type)) {
      if (taken->bytes != given.bytes || is_opencl_float(*taken) != is_opencl_float(given))
        reject_kernel(cause);
      continue;
    }
    doubts.push_back(cause);
    probes += fmt::format(
        "enum {{ tunewright_{0} = 1 / (sizeof({1}) == {2} && (({1})1 / 2 != 0) == {3:d}) }};\n", i,
        type, given.bytes, is_opencl_float(given));
  }
  if (!doubts.empty() && !builds_with(probes))
    reject_kernel(fmt::format("{}", fmt::join(doubts, "; or ")));
}

}  // namespace

std::string type_name_of(cl_kernel kernel, cl_uint parameter) {
  return opencl_text(opencl().clGetKernelArgInfo, kernel, parameter, CL_KERNEL_ARG_TYPE_NAME);
}

std::vector<AddressSpace> checked_parameters(
    cl_kernel kernel, const std::vector<Formal>& formals,
    const std::function<bool(const std::string&)>& builds_with) {
  std::vector<AddressSpace> spaces(
      opencl_value<cl_uint>(opencl().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (cl_uint i = 0; i < spaces.size(); ++i) spaces[i] = address_space_of(kernel, i);
  const std::size_t locals = std::ranges::count(spaces, AddressSpace::local);
  if (locals > 1) {
    reject_kernel(
        "the kernel has several __local parameters, but 'shared_bytes' is one size; take "
        "one, and divide it in the kernel");
  }
  if (spaces.size() - locals != formals.size()) {
    reject_kernel(fmt::format("the spec passes {} arguments, but the kernel takes {}{}",
                              formals.size(), spaces.size() - locals,
                              locals != 0 ? " beside its __local one, which is not listed" : ""));
  }
  check_types(kernel, spaces, formals, builds_with);
  return spaces;
}

}  // namespace tunewright::inline opencl_backend
