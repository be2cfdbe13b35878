# nvcc compresses machine code with one or the other.
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(Lz4 REQUIRED IMPORTED_TARGET liblz4)
tunewright_add_part(production USES run LIBRARIES PkgConfig::Zstd PkgConfig::Lz4)

# What generated headers hold a copy of, each file after those that it includes.
tunewright_embed(tunewright_production tunewright_header_launcher_cuda
  production/embedded/cuda_launcher.h)
tunewright_embed(tunewright_production tunewright_header_launcher production/embedded/launcher.h)
tunewright_embed(tunewright_production tunewright_header_support
  expression/scalar.h expression/scalar_arithmetic.h expression/scalar_type.h
  expression/scalar_functions.h cache/device_model.h cache/rules.h cache/entry_tree.h
  cache/look_up.h cache/lookup_log.h cache/this_host.h cache/include/tunewright/cuda_attributes.h
  production/embedded/this_gpu.h production/embedded/configuration_types.h production/embedded/dispatch.h)
tunewright_embed(tunewright_production tunewright_header_queries
  cache/include/tunewright/attribute_numbers.h cache/include/tunewright/opencl_model.h
  production/embedded/numbered_attributes.h)
