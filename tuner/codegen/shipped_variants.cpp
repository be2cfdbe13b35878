#include "tuner/codegen/shipped_variants.h"

#include <fmt/format.h>

#include "tuner/codegen/cpp_text.h"
#include "tuner/compile/fingerprint.h"
#include "tuner/device/backend.h"
#include "tuner/support/codec.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/tunings/spec_fit.h"

namespace tunewright::inline codegen {

ShippedKernel::ShippedKernel(const Spec& checked, const KernelCode& code, const std::string& owner)
    : spec(checked) {
  if (spec.ships_with_nvrtc || backend_of(spec).compiles_on_device) {
    throw InputError(fmt::format(
        "{} ships with {}, so it has no launcher; look its winners up with the C library",
        spec.file.string(), spec.ships_with_nvrtc ? "NVRTC" : spec.backend->title));
  }
  if (spec.launch && code.definition.launch.empty()) {
    throw InputError(spec.file.string() +
                     ": its launch reads a scored axis, which a launcher cannot know");
  }
  if (spec.compiles_in_device && code.devices.empty()) {
    throw InputError(spec.file.string() +
                     " compiles a device attribute in, so it must be tuned before it can be built");
  }
  const std::string origin =
      owner + fingerprint_of(spec, {{"", digest(read_file(spec.callee.source))}});
  const NamedValues any_device = code.devices.empty() ? NamedValues() : code.devices[0].attributes;
  for (const Block& block : code.blocks) {
    const NamedValues defaults = code.default_of(block);
    const auto add = [&](const std::optional<NamedValues>& parameters, const NamedValues& device) {
      const Bindings bindings = spec.bind(values_of(parameters.value_or(defaults)),
                                          workload_in_spec(spec, block.compiled_axes), device);
      const EntryPoint entry =
          parameters ? variant_entry(spec, bindings) : baseline_entry(spec, bindings);
      const std::string symbol = fmt::format("tunewright_{}_{}", cpp_identifier(spec.name),
                                             digest(origin + serialize(entry)).substr(0, 16));
      const std::string description =
          fmt::format("{} {}: {}", spec.name, to_text(block.compiled_axes),
                      parameters ? to_text(*parameters) : "the baseline");
      return variants.try_emplace(symbol, ShippedVariant{entry, description}).first;
    };
    std::vector<std::string>& names = symbols.emplace_back(block.variants.size());
    for (const CacheEntry& entry : block.entries) {
      auto& [symbol, variant] = *add(entry.parameters, code.attributes_of(entry.device));
      std::string& name = names[block.variant_of(entry.parameters)];
      if (!name.empty() && name != symbol) {
        throw InputError(spec.file.string() +
                         " compiles in a device attribute that differs between the cache's models; "
                         "export a cache for each");
      }
      name = symbol;
      variant.timed_hash[entry.device.architecture] = entry.code_hash;
    }
    for (const NamedValues& parameters : block.other_defaults) {
      auto& [symbol, variant] = *add(parameters, any_device);
      variant.is_fallback = true;
      names[block.variant_of(parameters)] = symbol;
    }
    auto& [symbol, fallback] =
        *add(spec.baseline ? std::nullopt : std::optional(defaults), any_device);
    fallback.is_fallback = true;
    names.push_back(symbol);
    formals.push_back(fallback.entry.formals);
  }
}

std::string shipped_constant_symbol(const std::string& variant, std::size_t argument) {
  return fmt::format("{}_constant_{}", variant, argument);
}

}  // namespace tunewright::inline codegen
