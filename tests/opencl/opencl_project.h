#pragma once

#include <string>

#include "tests/opencl/attribute_project.h"

namespace tunewright {

class Opencl : public OnOpencl<AttributeProject> {
 protected:
  void write_kernel(const std::string& source, const std::string& spec) const {
    write("k.cl", source);
    write("spec.yaml", "{name: k, backend: opencl, source: k.cl, kernel: k,\n" + spec + "}");
  }

  // For `k(__global int* y)`.
  static constexpr const char* kOneOutput =
      "launch: {grid: 1, block: 1}, arguments: [{name: y, type: i32, size: 1, role: out}], ";
};

}  // namespace tunewright
