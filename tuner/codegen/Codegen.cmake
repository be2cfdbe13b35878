tunewright_add_part(codegen USES tunings)

# What generated headers hold a copy of, each file after those that it includes.
tunewright_embed(tunewright_codegen tunewright_header_launcher cache/embedded/launcher.h
  cache/embedded/capture.h)
tunewright_embed(tunewright_codegen tunewright_header_support
  expression/scalar.h expression/scalar_arithmetic.h expression/scalar_type.h
  expression/scalar_functions.h cache/device_model.h cache/rules.h cache/entry_tree.h
  cache/size_rule.h cache/look_up.h cache/lookup_log.h cache/this_host.h
  cache/include/tunewright/cuda_attributes.h
  cache/embedded/this_gpu.h cache/embedded/configuration_types.h cache/embedded/dispatch.h)
tunewright_embed(tunewright_codegen tunewright_header_queries
  cache/include/tunewright/attribute_numbers.h cache/include/tunewright/opencl_model.h
  cache/embedded/numbered_attributes.h)
tunewright_embed(tunewright_codegen tunewright_slot_readers
  codegen/embedded/call_slot.h codegen/embedded/slot_readers.h)
