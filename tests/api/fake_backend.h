// A back end that the tuner has never heard of. It compiles nothing, and its clock follows a
// script.
//
// Its one function doubles x into y, and takes the arguments (y, x, n, id, first, later). The first
// 16 launches with an `id` last `first` microseconds, and the rest `later`. A negative time
// crashes. Each reading is off by up to 1%, at random.
#pragma once

#include "tuner/api/api.h"

namespace tunewright {

// With the standard back ends and `fake`. The test program is its helper.
std::unique_ptr<Context> fake_context(const fs::path& compile_cache, Listener listener = {});

// `keys` are further lines of YAML, with at least `parameters: {id: ...}` and `workloads: {n:
// ...}`. The two times are expressions.
std::string fake_spec(const std::string& keys, const std::string& first, const std::string& later);

}  // namespace tunewright
