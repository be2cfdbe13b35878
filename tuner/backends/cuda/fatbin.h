// The GPU code that nvcc has put in a program, a library or an object file.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace tunewright::inline cuda_backend {

// The hash of each kernel's machine code, by architecture ("sm_90"). PTX has no such hash.
std::map<std::string, std::set<std::string>> machine_code_in_fatbins(std::string_view binary);

}  // namespace tunewright::inline cuda_backend
