#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tuner/expression/scalar_type.h"

namespace tunewright::inline spec {

// What a spec may ask of its back end. `Backend`, in device/backend.h, adds all the rest.
struct BackendTraits {
  std::string name;                 // as specs and caches give it
  std::string title;                // as messages give it
  bool launches_kernels = false;    // and has constant memory for them
  bool source_is_opencl_c = false;  // and not C++, so that it has no templates or host functions
  bool has_nvrtc = false;
  bool has_graphs = false;
  bool has_cccl = false;
  std::string_view half_type = "_Float16";
  std::string_view bfloat_type = "tunewright_bf16";
  std::string_view e4m3_type = "tunewright_fp8<3>";
  std::string_view e5m2_type = "tunewright_fp8<2>";
  // Of a vector or a complex number. Empty where the back end has no type of its own for it.
  std::string (*own_vector_type)(DataType) = [](DataType) { return std::string(); };

  // The type's name in C++.
  std::string_view spell(ScalarType type) const;
  std::string spell(DataType type) const;
};

using KnownBackends = std::span<const BackendTraits* const>;

}  // namespace tunewright::inline spec
