# Leads from a Python environment's share/cmake/Tunewright to the package that the wheel holds.
file(GLOB _tunewright_configs
  "${CMAKE_CURRENT_LIST_DIR}/../../../lib*/python*/*-packages/tunewright/lib/cmake/Tunewright/TunewrightConfig.cmake")
list(GET _tunewright_configs 0 _tunewright_config)
file(REAL_PATH "${_tunewright_config}" _tunewright_config)
include("${_tunewright_config}")
