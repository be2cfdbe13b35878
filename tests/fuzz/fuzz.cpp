// libFuzzer's entry points, for the reader that `--target=NAME` names. Any input must be read, or
// be refused with the error that the reader promises: another exception ends the program.
#include <tunewright/cache.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "tests/support/context.h"
#include "tuner/cache/c_kernel.h"
#include "tuner/cache/evaluator.h"
#include "tuner/device/npy.h"
#include "tuner/expression/expression.h"
#include "tuner/interchange/python_source.h"
#include "tuner/interchange/recorded_sweep.h"
#include "tuner/spec/spec.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

fs::path as_file(const std::string& input) {
  static const TemporaryFolder folder("/dev/shm");
  replace_file(folder.path() / "input", input);
  return folder.path() / "input";
}

// The tuner walks an expression's tree, and production runs its steps.
void fuzz_expression(const std::string& text) {
  const std::vector<std::string> names{"a", "b", "x", "T"};
  const Bindings values{std::int64_t{7}, INT64_MIN, -2.5, "f16"};
  const auto resolve = [&](const std::string& name) -> Node {
    const std::size_t slot = std::ranges::find(names, name) - names.begin();
    if (slot == names.size()) throw ExpressionError("unknown name");
    return {.kind = Node::Kind::variable, .name = name, .slot = slot};
  };
  const Value expected = Expression(text, resolve).evaluate(values);
  if (text.find('\0') != std::string::npos) return;  // a cache's texts end there

  KernelDefinition kernel{.derived = {{"result", text}}};
  std::vector<Scalar> inputs(names.size() + 2);
  for (std::size_t i = 0; i < names.size(); ++i) {
    kernel.axes.push_back({names[i]});
    inputs[i] = to_scalar(values[i]);
  }
  const Formulas formulas(kernel, Formulas::Parameters::given);
  Evaluator evaluator(formulas, {}, {.outputs = formulas.derived});
  const Scalar result = evaluator.output(0, evaluator.settle(inputs), {});
  require(result.ok() && to_value(result) == expected, "both evaluators agree");
}

void look_up_around_each_entry(const tw_kernel* kernel, const CachedKernel& decoded) {
  tw_signature signature = TW_SIGNATURE_INIT;
  require(tw_kernel_signature(kernel, &signature) == TW_OK, "an open kernel has a signature");
  std::vector<tw_value> outputs(signature.output_count);
  for (const CacheEntry& entry : decoded.entries) {
    for (const double scale : {1.0, 0.75, 0.0, -1.0, 1e300}) {
      std::vector<tw_value> workload;
      for (const auto& [axis, value] : entry.workload) {
        const auto* name = std::get_if<std::string>(&value);
        workload.push_back(name != nullptr ? tw_name(name->c_str())
                           : scale == 1    ? to_c(to_scalar(value))
                                           : tw_float(to_double(value) * scale));
      }
      tw_choice choice = TW_CHOICE_INIT;
      const tw_status status = tw_lookup(kernel, workload.data(), workload.size(), outputs.data(),
                                         outputs.size(), &choice);
      require(status == TW_OK || status == TW_ERROR_ARGUMENT, "a look-up needs no memory");
    }
  }
}

// The input is a file's sections. They get a true frame, or the checksum would refuse them all.
void fuzz_twc(const std::string& sections) try {
  ByteWriter file;
  file.raw(twc::kMagic);
  file(std::uint32_t{kCacheFormatVersion});
  file.with_length(sections);
  file(crc32(file.bytes()));
  const TuningCache decoded = decode_cache(file.bytes());
  encode_cache(decoded);  // as `cache merge` does

  tw_cache* cache = nullptr;
  require(tw_cache_open_memory(file.bytes().data(), file.bytes().size(), &cache) == TW_OK,
          "what decodes also opens");
  for (const CachedKernel& stored : decoded.kernels) {
    for (const CachedDevice& tuned_on : decoded.devices) {
      tw_device device = TW_DEVICE_INIT;
      device.name = tuned_on.model.name.c_str();
      device.architecture = tuned_on.model.architecture.c_str();
      device.multiprocessors = tuned_on.model.multiprocessors;
      device.memory_bytes = tuned_on.model.memory_bytes;
      tw_kernel* kernel = nullptr;
      const tw_status status =
          tw_kernel_open(cache, stored.definition.name.c_str(), &device, nullptr, &kernel);
      require(status != TW_ERROR_MEMORY, "damage is not taken for a lack of memory");
      if (status == TW_OK) look_up_around_each_entry(kernel, stored);
      tw_kernel_close(kernel);
    }
  }
  tw_cache_close(cache);
} catch (const CacheError&) {  // NOLINT(bugprone-empty-catch)
}

void fuzz_npy(const std::string& input) {
  const fs::path file = as_file(input);
  const ScalarType type = static_cast<ScalarType>(input.size() % kScalarTypes.size());
  require(read_npy(file, type).size() == count_npy_elements(file) * info(type).bytes,
          "every element is read");
}

void fuzz_python(const std::string& text) {
  if (text.starts_with('[')) {
    evaluate_python_list(text);
  } else {
    translate_python(text, {{{"x", {std::int64_t{1}, 2.5}}}, {{"size", {"n", "(m)"}}}});
  }
}

void fuzz_spec(const std::string& input) { read_test_spec(as_file(input)); }

void fuzz_sweep(const std::string& input) {
  for (const RecordedSweep& sweep : read_recorded_file(as_file(input)).sweeps) {
    for (const RecordedSweep::Row& row : sweep.rows) {
      require(row.configuration.size() == sweep.parameters.size(), "a row has every parameter");
      require(row.status == Status::ok ? row.time_ms > 0 : !row.time_ms, "only success has a time");
    }
  }
}

void (*target)(const std::string&) = nullptr;

}  // namespace
}  // namespace tunewright

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  using namespace tunewright;
  const std::map<std::string, decltype(target)> targets{{"--target=expression", fuzz_expression},
                                                        {"--target=twc", fuzz_twc},
                                                        {"--target=npy", fuzz_npy},
                                                        {"--target=python", fuzz_python},
                                                        {"--target=spec", fuzz_spec},
                                                        {"--target=sweep", fuzz_sweep}};
  require(*count > 1 && targets.contains((*words)[1]), "the first word is --target=NAME");
  target = targets.at((*words)[1]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  try {
    tunewright::target({bytes, size});
  } catch (const tunewright::InputError&) {       // NOLINT(bugprone-empty-catch)
  } catch (const tunewright::ExpressionError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
